"""Bare HTTP and WebSocket clients, which send exactly the bytes that a test gives them."""

from http import HTTPStatus
from typing import NamedTuple

from twisted.internet import reactor
from twisted.internet.defer import Deferred, DeferredQueue
from twisted.internet.endpoints import SSL4ClientEndpoint, TCP4ClientEndpoint, connectProtocol
from twisted.internet.protocol import Protocol
from twisted.internet.ssl import CertificateOptions
from twisted.internet.task import deferLater
from wsproto.frame_protocol import FrameProtocol, Opcode

PATIENCE = 20
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAECAwQFBgcICQoLDA0ODw==",
}
SPY_ON_SOCKETS = """
window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(url) { super(url); sockets.push(this); }
};
"""


class Response(NamedTuple):
    status: int
    headers: dict
    body: bytes


class Stream(Protocol):
    """One connection to the web server."""

    def __init__(self):
        self.lost = Deferred()
        self._unread = b""
        self._arrivals = DeferredQueue()
        self.frames = FrameProtocol(client=True, extensions=[])

    def dataReceived(self, data):
        self._arrivals.put(data)

    def connectionLost(self, reason):
        self._arrivals.put(b"")
        self.lost.callback(None)

    def ask(self, path, headers=None, method="GET"):
        headers = {"Host": f"127.0.0.1:{self.transport.getPeer().port}", **(headers or {})}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self.transport.write(f"{method} {path} HTTP/1.1\r\n{lines}\r\n".encode())

    async def response(self, has_body=True):
        while b"\r\n\r\n" not in self._unread:
            await self._read()
        head, _, self._unread = self._unread.partition(b"\r\n\r\n")
        first, *lines = head.decode().split("\r\n")
        headers = {name.lower(): value for name, value in (each.split(": ", 1) for each in lines)}
        size = int(headers.get("content-length", 0)) if has_body else 0
        while len(self._unread) < size:
            await self._read()
        body, self._unread = self._unread[:size], self._unread[size:]
        return Response(int(first.split()[1]), headers, body)

    def send(self, message, fin=True):
        self.transport.write(bytes(self.frames.send_data(message, fin)))

    async def receive(self, opcode=Opcode.BINARY):
        """The payload of the next message of a kind."""
        payload = b""
        while True:
            self.frames.receive_bytes(self._unread)
            self._unread = b""
            for frame in self.frames.received_frames():
                if frame.opcode is opcode is Opcode.CLOSE:
                    return frame.payload
                if frame.opcode is opcode:
                    payload += frame.payload
                    if frame.message_finished:
                        return payload
            await self._read()

    async def _read(self):
        if not (data := await self._arrivals.get().addTimeout(PATIENCE, reactor)):
            raise ConnectionError("the server hung up")
        self._unread += data


async def dial(test, daemon, tls=False):
    web = daemon.getServiceNamed("web")
    if tls:
        endpoint = SSL4ClientEndpoint(reactor, "127.0.0.1", web.tls_port, CertificateOptions())
    else:
        endpoint = TCP4ClientEndpoint(reactor, "127.0.0.1", web.port)
    stream = await connectProtocol(endpoint, Stream())
    test.addCleanup(lambda: stream.lost)
    test.addCleanup(lambda: stream.lost.called or stream.transport.abortConnection())
    return stream


async def fetch(test, daemon, path, headers=None, method="GET", tls=False):
    stream = await dial(test, daemon, tls)
    stream.ask(path, headers, method)
    return await stream.response(has_body=method != "HEAD")


async def open_socket(test, daemon, game="linbound", headers=None, tls=False):
    stream = await dial(test, daemon, tls)
    stream.ask(f"/ws/{game}", UPGRADE | (headers or {}))
    test.assertEqual((await stream.response()).status, HTTPStatus.SWITCHING_PROTOCOLS)
    return stream


def forwarded(address, scheme="http"):
    """The headers that a reverse proxy adds."""
    return {"X-Forwarded-For": address, "X-Forwarded-Proto": scheme}


async def eventually(condition):
    deadline = reactor.seconds() + PATIENCE
    while not condition():
        assert reactor.seconds() < deadline, "the condition never held"
        await deferLater(reactor, 0.005)

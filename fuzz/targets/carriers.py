"""DTLS records, TLS framing, WebSocket frames and HTTP headers."""

from contextlib import suppress
from functools import cache
from types import SimpleNamespace
from unittest.mock import Mock

from twisted.internet.task import Clock
from wsproto.frame_protocol import FrameProtocol, Opcode, ParseFailed

from fuzz.target import NEXT, target
from linbound.config import Settings
from linbound.config.web import WebSettings
from linbound.net.addresses import LAN, parse_address
from linbound.net.dtls import records
from linbound.net.dtls.association import Association, AssociationEnded, new_connection
from linbound.net.dtls.server import DTLSServer
from linbound.net.limiter import ConnectionLimiter
from linbound.net.origins import Origin
from linbound.net.tls.framing import FramedStream
from linbound.web.policy import HTTPError, Policy, Visitor
from linbound.web.websocket import WebSocketPeer
from linbound.winter.bridge.invitation import Invitation
from tests.winter.support import MemoryPeer, new_drops

_SECRET = b"sent by the real client"
_HELLO = (
    b"\x16\xfe\xfd" + bytes(8) + b"\0\x3c\1\0\0\x30" + bytes(5) + b"\0\0\x30\xfe\xfd" + bytes(46)
)
_ALERT = b"\x15\xfe\xfd\0\1" + bytes(6) + b"\0\2\2\x28"


@cache
def _contexts():
    invitation = Invitation("127.0.0.1", 1)
    return invitation.host_context(), invitation.guest_context()


@target([_HELLO], [b"", _ALERT], [b"", b"", b"", _HELLO, b"\x17" + _ALERT[1:]])
def dtls(data):
    """Forged datagrams between the flights of a real handshake are never taken for data."""
    host, guest = _contexts()
    clock, path, service, outbox = Clock(), MemoryPeer(), Mock(), []
    drops = new_drops(clock)
    server = DTLSServer(
        clock, lambda: host, service, ConnectionLimiter(clock, drops, 9, 9), drops, 60
    )
    client = Association(new_connection(guest), outbox.append)
    client.connection.set_connect_state()
    client.start()
    for forged in data.split(NEXT)[:8]:
        arriving, outbox[:] = [*outbox, forged], []
        for each in arriving:
            if each[:2] in records.PREFIXES:
                server.datagram_received(path, each, 0)
        with suppress(AssociationEnded):
            path.take(client.receive)
            if client.established:
                client.send(_SECRET)
    assert {call.args[1] for call in service.datagram_received.mock_calls} <= {_SECRET}
    server.stop()
    assert not clock.getDelayedCalls()


class _Frames(FramedStream):
    def __init__(self, reads):
        super().__init__(None)
        self.frames = []
        self.frame_received = self.frames.append
        for each in reads:
            self.dataReceived(each)

    def end(self, cause):
        self.disconnecting = True


@target([b"\0\2hi\0", b"\3a", b"bc\x10\1"])
def tls_framing(data):
    """Where the reads are cut changes nothing."""
    reads = data.split(NEXT)
    cut, whole = _Frames(reads), _Frames([b"".join(reads)])
    assert (cut.frames, cut.disconnecting) == (whole.frames, whole.disconnecting)
    assert b"".join(reads).startswith(b"".join(len(f).to_bytes(2) + f for f in cut.frames))


def _read_websocket(reads):
    """The datagrams that a peer delivers, and the frames that it answers with."""
    delivered, written = [], []
    batches = SimpleNamespace(begin=lambda: 0, deliver=lambda _, each, now: delivered.append(each))
    server = SimpleNamespace(rate=1000, batches_of=lambda _: batches, drops=new_drops(Clock()))
    connection = SimpleNamespace(port=1, heard_at=0, disconnecting=False, write=written.append)
    connection.close = lambda: setattr(connection, "disconnecting", True)
    connection.loseConnection = connection.close
    visitor = Visitor(parse_address("127.0.0.1"), Origin("http", "localhost", 80), False)
    game = SimpleNamespace(receiver=None, idle_timeout=60)
    peer = WebSocketPeer(server, game, SimpleNamespace(connection=connection, visitor=visitor))
    for each in reads:
        peer.dataReceived(each)
    return delivered, written


@target([b"\x82\x82maskhi\x82\xfe\0", b"\x80mask" + bytes(128), b"\x89\x80mask\x02\x81maskx"])
def websocket(data):
    """Where the reads are cut changes nothing, and wsproto reads the same datagrams."""
    reads = data.split(NEXT)
    delivered, written = _read_websocket(reads)
    assert (delivered, written) == _read_websocket([b"".join(reads)])
    reference, messages, message = FrameProtocol(client=False, extensions=[]), [], b""
    reference.receive_bytes(b"".join(reads))
    with suppress(ParseFailed):
        for each in reference.received_frames():
            if each.opcode is Opcode.BINARY:
                message += each.payload
                if each.message_finished:
                    messages, message = [*messages, message], b""
    assert delivered == messages[: len(delivered)]


_HEADERS = "Host", "Origin", "X-Forwarded-For", "X-Forwarded-Proto"
_POLICY = Policy(WebSettings(trusted_proxies="10.0.0.1"), Settings().daemon.plaintext_from, ())


@target("[::1]:6580\nhttp://[::1]:6580", "example.org\nhttps://example.org\n192.0.2.1, ::1\nhttps")
def forwarded_headers(data):
    """A header a line. Only the trusted proxy can change who a visitor is."""
    headers = dict(zip(_HEADERS, data.decode("latin-1").split("\n"), strict=False))
    for host in "10.0.0.1", "10.0.0.2", "192.0.2.7":
        with suppress(HTTPError):
            visitor = _POLICY.identify(parse_address(host), False, headers.get)
            assert host == "10.0.0.1" or (str(visitor.address), visitor.secure) == (host, False)
            assert Origin.parse(str(visitor.site)) == visitor.site
            _POLICY.check_socket(visitor, headers.get("Origin"), LAN)

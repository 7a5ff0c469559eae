"""A bot's end of each carrier."""

import socket
import ssl
from collections.abc import Callable
from functools import cache
from time import monotonic, sleep

from OpenSSL import SSL

from benchmarks import servers
from benchmarks.peers.websocket import CURVE, WebSocket
from benchmarks.swarm import StreamWire, Wire, plain_udp
from linbound.net.contexts import dtls_context
from linbound.net.dtls.association import Association, new_connection

_HANDSHAKE_INTERVAL = 0.0011  # The daemon begins at most 1,000 a second.


@cache
def _contexts() -> tuple[SSL.Context, ssl.SSLContext]:
    """Neither verifies: the daemon is ours, and its cost is the same."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    tls.set_ecdh_curve(CURVE)
    return dtls_context(), tls


class _Wire:
    def __init__(self, connected: socket.socket) -> None:
        self.fileno = connected.fileno
        self.setblocking = connected.setblocking
        self.close = connected.close


def pace_handshakes(started: float, processes: int = 1) -> None:
    sleep(max(0, started + processes * _HANDSHAKE_INTERVAL - monotonic()))


class DTLSWire(_Wire):
    """A `Wire` over DTLS."""

    def __init__(self, server: servers.Server) -> None:
        started, self._udp = monotonic(), plain_udp(server)
        super().__init__(self._udp)
        connection = new_connection(_contexts()[0])
        connection.set_connect_state()
        self._association = Association(connection, self._transmit)
        self._association.start()
        while not self._association.established:
            self._association.receive(self._udp.recv(4096))
        pace_handshakes(started)

    def send(self, datagram: bytes) -> None:
        self._association.send(datagram)

    def recv(self, size: int) -> bytes:
        while not (payloads := self._association.receive(self._udp.recv(size))):
            pass
        return payloads[0]

    def _transmit(self, datagram: bytes) -> None:
        self._udp.send(datagram)


class TLSWire(_Wire, StreamWire):
    """A `Wire` over TLS."""

    def __init__(self, server: servers.Server) -> None:
        started, tcp = monotonic(), socket.create_connection(("127.0.0.1", server.tls_port), 30)
        tcp.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._tls = _contexts()[1].wrap_socket(tcp)
        super().__init__(self._tls)
        self._buffer = b""
        pace_handshakes(started)

    def send(self, datagram: bytes) -> None:
        self._tls.sendall(len(datagram).to_bytes(2) + datagram)

    def recv(self, size: int) -> bytes:
        while len(self._buffer) < (end := 2 + int.from_bytes(self._buffer[:2])):
            try:
                if not (more := self._tls.recv(65536)):
                    raise ConnectionResetError
            except ssl.SSLWantReadError:
                raise BlockingIOError from None
            self._buffer += more
        datagram, self._buffer = self._buffer[2:end], self._buffer[end:]
        return datagram


class WebSocketWire(_Wire, StreamWire):
    """A `Wire` over a WebSocket, as a browser's is, by default on HTTPS."""

    def __init__(self, server: servers.Server, tls: bool = True) -> None:
        started, scheme = monotonic(), "HTTPS" if tls else "HTTP"
        port = server.logged_port(f"web listens on {scheme}")
        self._socket = WebSocket(
            port, "/ws/linbound", _contexts()[1] if tls else None, server.source
        )
        super().__init__(self._socket.stream)
        self._unread: list[bytes] = []
        pace_handshakes(started)

    def send(self, datagram: bytes) -> None:
        self._socket.queue(datagram)
        self._socket.flush()

    def recv(self, size: int) -> bytes:
        while not self._unread:
            self._unread = self._socket.read()
            if not (self._unread or self._socket.stream.getblocking()):
                raise BlockingIOError
        return self._unread.pop(0)


CARRIERS: dict[str, Callable[[servers.Server], Wire]] = {
    "UDP": plain_udp,
    "DTLS": DTLSWire,
    "TLS": TLSWire,
    "WebSocket": WebSocketWire,
}

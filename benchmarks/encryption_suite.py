"""What DTLS and TLS cost: handshakes, memory, and each datagram."""

import socket
import ssl
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import cache
from time import monotonic, sleep

from OpenSSL import SSL

from benchmarks import servers
from benchmarks.report import Row, median_cost
from benchmarks.swarm import PingSwarm, plain_udp
from benchmarks.workloads import closed_loop, kib_per_unit
from linbound.net.contexts import dtls_context
from linbound.net.dtls.association import Association, new_connection

CLIENTS = 200
ASSOCIATIONS = 2000
_HANDSHAKE_INTERVAL = 0.0011  # The daemon begins at most 1,000 a second.


@cache
def _contexts() -> tuple[SSL.Context, ssl.SSLContext]:
    """Neither verifies: the daemon is ours, and its cost is the same."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    return dtls_context(), tls


class _Wire:
    def __init__(self, connected: socket.socket) -> None:
        self.fileno = connected.fileno
        self.setblocking = connected.setblocking
        self.close = connected.close


def _pace(started: float) -> None:
    sleep(max(0, started + _HANDSHAKE_INTERVAL - monotonic()))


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
        _pace(started)

    def send(self, datagram: bytes) -> None:
        self._association.send(datagram)

    def recv(self, size: int) -> bytes:
        while not (payloads := self._association.receive(self._udp.recv(size))):
            pass
        return payloads[0]

    def _transmit(self, datagram: bytes) -> None:
        self._udp.send(datagram)


class TLSWire(_Wire):
    """A `Wire` over TLS."""

    def __init__(self, server: servers.Server) -> None:
        started, tcp = monotonic(), socket.create_connection(("127.0.0.1", server.tls_port), 30)
        tcp.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._tls = _contexts()[1].wrap_socket(tcp)
        super().__init__(self._tls)
        self._buffer = b""
        _pace(started)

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


def encryption(seconds: float) -> Iterator[Row]:
    plain = 0.0
    for name, dial in ("UDP", plain_udp), ("DTLS", DTLSWire), ("TLS", TLSWire):
        with servers.daemon() as server, PingSwarm(server, dial) as swarm:
            swarm.log_in(CLIENTS)
            cost = median_cost(lambda: closed_loop(server, swarm, seconds, 1))
        yield cost.row(f"ping over {name}")
        if plain:
            yield Row(f"added by {name}", f"{(cost.amount - plain) / 2:.1f} µs a datagram")
        plain = plain or cost.amount
    yield from _handshakes("DTLS", DTLSWire)
    yield from _handshakes("TLS", TLSWire)


def _handshakes(name: str, dial: type[DTLSWire | TLSWire]) -> Iterator[Row]:
    with servers.daemon() as server, ExitStack() as wires:
        made, cpu = 0, server.cpu_seconds()

        def add(count: int) -> None:
            nonlocal made
            for _ in range(count):
                wires.enter_context(closing(dial(server)))
            made += count

        kib = kib_per_unit(server, add, ASSOCIATIONS)
        yield Row(f"{name} handshakes", f"{made / (server.cpu_seconds() - cpu):,.0f} a CPU-second")
        yield Row(f"memory for {name}", f"{kib:.1f} KiB each", f"{ASSOCIATIONS} peers")

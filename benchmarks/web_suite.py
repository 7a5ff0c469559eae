"""Pings and relayed chat over WebSocket."""

import socket
import ssl
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from wsproto.frame_protocol import FrameProtocol

from benchmarks import servers
from benchmarks.comparison import Contender, compare
from benchmarks.crowd import Crowd
from benchmarks.linbound_suite import CLIENTS, IN_FLIGHT, WARM_UP_SECONDS
from benchmarks.peers.colyseus import server as colyseus
from benchmarks.peers.websocket import WebSocket
from benchmarks.report import Result, Row, cost_row, median_cost
from benchmarks.servers import Server
from benchmarks.swarm import PingSwarm, Swarm
from benchmarks.workloads import closed_loop, steady_chat

_ANY_PORT = "127.0.0.1", 0


class WebSocketWire:
    """A `Wire` over WebSocket. It verifies nothing: the daemon is ours."""

    def __init__(self, server: Server, tls: bool) -> None:
        trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        trust.check_hostname, trust.verify_mode = False, ssl.CERT_NONE
        port = server.tls_port if tls else server.port
        self._socket = WebSocket(port, "/ws/linbound", trust if tls else None)
        self._frames = FrameProtocol(client=True, extensions=[])
        self._inbox: deque[bytes] = deque()
        stream = self._socket.stream
        self.fileno, self.setblocking, self.close = stream.fileno, stream.setblocking, stream.close

    def send(self, datagram: bytes) -> None:
        self._socket.stream.sendall(self._frames.send_data(datagram))

    def recv(self, size: int) -> bytes:
        if not self._inbox:
            self._inbox += self._socket.read()
        if not self._inbox:
            raise BlockingIOError
        return self._inbox.popleft()


@contextmanager
def _start(kind: type[Swarm], tls: bool) -> Iterator[tuple[Server, Swarm]]:
    with socket.create_server(_ANY_PORT) as http, socket.create_server(_ANY_PORT) as https:
        port, tls_port = http.getsockname()[1], https.getsockname()[1]
    with servers.daemon(f"web.port={port}", f"web.tls_port={tls_port}") as daemon:
        server = Server(daemon.pid, port, tls_port)
        with kind(server, partial(WebSocketWire, tls=tls)) as swarm:
            yield server, swarm


def web(seconds: float) -> Iterator[Row]:
    def relay(server: Server, crowd: Crowd[Any]) -> dict[str, Result]:
        crowd.seat(CLIENTS)
        closed_loop(server, crowd, WARM_UP_SECONDS, IN_FLIGHT)
        return {
            "relay, saturated": median_cost(lambda: closed_loop(server, crowd, seconds, IN_FLIGHT)),
            "relay, light": median_cost(lambda: steady_chat(server, crowd, seconds, 1)),
        }

    for tls in False, True:
        secured = " over TLS" if tls else ""
        with _start(PingSwarm, tls) as (server, swarm):
            swarm.log_in(CLIENTS)
            pings = partial(closed_loop, server, swarm, seconds, 1)
            yield cost_row(f"ping on WebSocket{secured}", pings)
        peers = [
            Contender(f"Colyseus {version}{secured}", partial(colyseus.start, version, tls))
            for version in colyseus.VERSIONS
        ]
        ours = Contender(f"LinBound on WebSocket{secured}", partial(_start, Swarm, tls))
        yield from compare(ours, peers, relay)

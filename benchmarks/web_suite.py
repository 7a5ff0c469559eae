"""Pings and relayed chat over WebSocket."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from benchmarks import servers
from benchmarks.comparison import OURS, Contender, compare
from benchmarks.crowd import Crowd
from benchmarks.linbound_suite import CLIENTS, IN_FLIGHT, WARM_UP_SECONDS
from benchmarks.peers.colyseus import server as colyseus
from benchmarks.report import Result, Row, median_cost
from benchmarks.saturation import saturated_cost
from benchmarks.servers import Server
from benchmarks.swarm import PingSwarm, Swarm
from benchmarks.wires import WebSocketWire
from benchmarks.workloads import closed_loop, steady_chat


@contextmanager
def _start(kind: type[Swarm], tls: bool) -> Iterator[tuple[Server, Swarm]]:
    with servers.daemon() as server, kind(server, partial(WebSocketWire, tls=tls)) as swarm:
        yield server, swarm


def web(seconds: float) -> Iterator[Row]:
    def relay(server: Server, crowd: Crowd[Any]) -> dict[str, Result]:
        flood = partial(closed_loop, server, crowd, in_flight=IN_FLIGHT)
        crowd.seat(CLIENTS)
        flood(min(seconds, WARM_UP_SECONDS))
        return {
            "relay, saturated": saturated_cost(server, flood, seconds),
            "relay, light": median_cost(lambda: steady_chat(server, crowd, seconds, 1)),
        }

    for carrier, tls in ("WebSocket", False), ("WebSocket with TLS", True):
        with _start(PingSwarm, tls) as (server, swarm):
            swarm.log_in(CLIENTS)
            pings = partial(closed_loop, server, swarm, in_flight=1)
            yield saturated_cost(server, pings, seconds).row(f"ping over {carrier}")
        peers = [
            Contender("Colyseus", partial(colyseus.start, version, tls), version, carrier)
            for version in colyseus.VERSIONS
        ]
        ours = Contender(OURS, partial(_start, Swarm, tls), carrier=carrier)
        yield from compare([ours, *peers], relay)

"""Pings, relayed chat and memory on LinBound connections."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from benchmarks import servers
from benchmarks.comparison import Contender, compare
from benchmarks.crowd import Crowd
from benchmarks.encryption_suite import DTLSWire
from benchmarks.peers.colyseus import server as colyseus
from benchmarks.report import Result, Row, cost_row, median_cost
from benchmarks.servers import Server
from benchmarks.swarm import PingSwarm, Swarm, Wire, plain_udp
from benchmarks.workloads import closed_loop, echoes, kib_per_unit, steady_chat

CLIENTS = 200
LOBBY_CLIENTS = 2000
IDLE_PLAYERS = 4800
IN_FLIGHT = 4
WARM_UP_SECONDS = 3


def _linbound(name: str, dial: Callable[[Server], Wire]) -> Contender:
    @contextmanager
    def start() -> Iterator[tuple[Server, Swarm]]:
        with servers.daemon() as server, Swarm(server, dial) as swarm:
            yield server, swarm

    return Contender(name, start)


def _colyseus(tls: bool) -> list[Contender]:
    carrier = " over TLS" if tls else ""
    return [
        Contender(f"Colyseus {version}{carrier}", partial(colyseus.start, version, tls))
        for version in colyseus.VERSIONS
    ]


# Ours on each carrier, and the peers it is held against.
PAIRINGS = [
    (_linbound("LinBound", plain_udp), _colyseus(tls=False)),
    (_linbound("LinBound over DTLS", DTLSWire), _colyseus(tls=True)),
]


def ping(seconds: float) -> Iterator[Row]:
    with servers.twisted_echo() as server:
        yield cost_row("bare echo on stock Twisted", partial(echoes, server, CLIENTS, seconds))
    with servers.daemon() as server, PingSwarm(server) as swarm:
        swarm.log_in(CLIENTS)
        yield cost_row("ping with an ID", lambda: closed_loop(server, swarm, seconds, 1))


def relay(seconds: float) -> Iterator[Row]:
    def measure(server: Server, crowd: Crowd[Any]) -> dict[str, Result]:
        crowd.seat(CLIENTS)
        closed_loop(server, crowd, WARM_UP_SECONDS, IN_FLIGHT)  # Lets a JIT compiler finish.
        saturated = median_cost(lambda: closed_loop(server, crowd, seconds, IN_FLIGHT))
        light = median_cost(lambda: steady_chat(server, crowd, seconds, 1))
        crowd.seat(LOBBY_CLIENTS - CLIENTS)
        lobby = median_cost(lambda: steady_chat(server, crowd, seconds, 2))
        return {"relay, saturated": saturated, "relay, light": light, "relay, lobby": lobby}

    for ours, peers in PAIRINGS:
        yield from compare(ours, peers, measure)


def memory(seconds: float) -> Iterator[Row]:
    def measure(server: Server, crowd: Crowd[Any]) -> dict[str, Result]:
        return {"memory, in a room": _growth(server, crowd.seat)}

    with servers.daemon() as server, Swarm(server) as swarm:
        yield _growth(server, swarm.log_in).row("memory, logged in")
    for ours, peers in PAIRINGS:
        yield from compare(ours, peers, measure)


def _growth(server: Server, add: Callable[[int], None]) -> Result:
    kib = kib_per_unit(server, add, IDLE_PLAYERS)
    return Result(kib, f"{kib:.1f} KiB a player", f"{IDLE_PLAYERS} players")

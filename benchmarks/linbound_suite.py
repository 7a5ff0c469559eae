"""Pings, relayed chat and memory, beside other servers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from benchmarks import servers
from benchmarks.comparison import OURS, Contender, Measure, compare
from benchmarks.crowd import Crowd
from benchmarks.options import OPTIONS
from benchmarks.peers.colyseus import server as colyseus
from benchmarks.peers.enet import client as enet
from benchmarks.peers.socketio import client as socketio
from benchmarks.report import Result, Row, median_cost, ratio
from benchmarks.saturation import saturated_cost
from benchmarks.servers import Server
from benchmarks.swarm import Dial, PingSwarm, Swarm, plain_udp
from benchmarks.wires import DTLSWire
from benchmarks.workloads import Cost, closed_loop, echoes, kib_per_unit, steady_chat

CLIENTS = 200
LOBBY_CLIENTS = 2000
IDLE_PLAYERS = 3200  # An ENet host has at most 4,095 peers.
IN_FLIGHT = 4
WARM_UP_SECONDS = 3


@contextmanager
def _linbound(dial: Dial) -> Iterator[tuple[Server, Swarm]]:
    with servers.daemon() as server, Swarm(server, dial) as swarm:
        yield server, swarm


def _colyseus(carrier: str) -> list[Contender]:
    return [
        Contender("Colyseus", partial(colyseus.start, version, bool(carrier)), version, carrier)
        for version in colyseus.VERSIONS
    ]


def _compare(measure: Measure, players: int) -> Iterator[Row]:
    """Ours on each carrier, and the peers it is held against."""
    fields = {
        "UDP": [
            Contender(OURS, partial(_linbound, plain_udp)),
            *_colyseus(""),
            Contender("python-socketio", socketio.start),
            Contender("ENet", partial(enet.start, players)),
        ],
        "DTLS": [Contender(OURS, partial(_linbound, DTLSWire), carrier="DTLS"), *_colyseus("TLS")],
    }
    products = OPTIONS.choose({each.product: None for each in fields["UDP"]})
    for field in OPTIONS.choose(fields).values():
        yield from compare([each for each in field if each.product in products], measure)


def ping(seconds: float) -> Iterator[Row]:
    with servers.twisted_echo() as server:
        echo = saturated_cost(server, partial(echoes, server, CLIENTS), seconds)
    yield echo.row("bare echo on stock Twisted")
    with servers.daemon() as server, PingSwarm(server) as swarm:
        swarm.log_in(CLIENTS)
        ours = saturated_cost(server, partial(closed_loop, server, swarm, in_flight=1), seconds)
    yield ours.row("ping with an ID")
    yield Row("ping: bare echo ÷ LinBound", ratio(echo, ours))


def relay(seconds: float) -> Iterator[Row]:
    wanted = OPTIONS.choose(dict.fromkeys(["saturated", "light", "lobby"]))

    def warm_up(server: Server, crowd: Crowd[Any]) -> Callable[[float], Cost]:
        flood = partial(closed_loop, server, crowd, in_flight=IN_FLIGHT)
        crowd.seat(CLIENTS)
        if not OPTIONS.profile:
            flood(min(seconds, WARM_UP_SECONDS))  # Lets a JIT compiler finish.
        return flood

    def few(server: Server, crowd: Crowd[Any]) -> dict[str, Result]:
        flood, results = warm_up(server, crowd), {}
        if "saturated" in wanted:
            results["relay, saturated"] = saturated_cost(server, flood, seconds)
        if "light" in wanted:
            results["relay, light"] = median_cost(lambda: steady_chat(server, crowd, seconds, 1))
        return results

    def many(server: Server, crowd: Crowd[Any]) -> dict[str, Result]:
        warm_up(server, crowd)
        crowd.seat(LOBBY_CLIENTS - CLIENTS)
        return {"relay, lobby": median_cost(lambda: steady_chat(server, crowd, seconds, 2))}

    if wanted.keys() - {"lobby"}:
        yield from _compare(few, CLIENTS)
    if "lobby" in wanted:
        yield from _compare(many, LOBBY_CLIENTS)


def memory(seconds: float) -> Iterator[Row]:
    def measure(server: Server, crowd: Crowd[Any]) -> dict[str, Result]:
        return {"memory, in a room": _growth(server, crowd.seat)}

    with servers.daemon() as server, Swarm(server) as swarm:
        yield _growth(server, swarm.log_in).row("memory, logged in")
    yield from _compare(measure, IDLE_PLAYERS + IDLE_PLAYERS // 10)


def _growth(server: Server, add: Callable[[int], None]) -> Result:
    kib = kib_per_unit(server, add, IDLE_PLAYERS)
    notes = f"{IDLE_PLAYERS:,} more players; {server.resident_bytes() / 2**20:.0f} MiB in all"
    return Result(kib, f"{kib:.1f} KiB a player", notes)

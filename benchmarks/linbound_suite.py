"""Pings, relayed chat and memory on LinBound connections."""

from collections.abc import Iterator
from functools import partial

from benchmarks import servers
from benchmarks.report import Row, cost_row
from benchmarks.swarm import Swarm
from benchmarks.workloads import ROOM_SIZE, closed_loop, echoes, kib_per_unit, steady_chat

CLIENTS = 200
LOBBY_CLIENTS = 2000
IDLE_PLAYERS = 5000


def ping(seconds: float) -> Iterator[Row]:
    with servers.twisted_echo() as server:
        yield cost_row("bare echo on stock Twisted", partial(echoes, server, CLIENTS, seconds))
    with servers.daemon() as server, Swarm(server.port) as swarm:
        swarm.log_in(CLIENTS)
        yield cost_row("ping with an ID", partial(closed_loop, server, swarm, seconds, 1, False))


def relay(seconds: float) -> Iterator[Row]:
    with servers.daemon() as server, Swarm(server.port) as swarm:
        swarm.log_in(CLIENTS)
        swarm.fill_rooms(ROOM_SIZE)
        yield cost_row("relay, saturated", partial(closed_loop, server, swarm, seconds, 4, True))
        yield cost_row("relay, light", partial(steady_chat, server, swarm, seconds, 1))
    with servers.daemon() as server, Swarm(server.port) as swarm:
        swarm.log_in(LOBBY_CLIENTS)
        swarm.fill_rooms(ROOM_SIZE)
        yield cost_row("relay, lobby", partial(steady_chat, server, swarm, seconds, 2))


def memory(seconds: float) -> Iterator[Row]:
    with servers.daemon() as server, Swarm(server.port) as swarm:
        kib = kib_per_unit(server, swarm.log_in, IDLE_PLAYERS)
        yield Row("memory", f"{kib:.1f} KiB a player", f"{IDLE_PLAYERS} players")

"""Relayed chat and memory, beside other servers."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from benchmarks import servers
from benchmarks.comparison import OURS, Contender, colyseus_on_each_runtime, compare
from benchmarks.crowd import Crowd
from benchmarks.options import OPTIONS
from benchmarks.peers.enet import client as enet
from benchmarks.report import Result, Row, median_cost
from benchmarks.saturation import saturated_cost
from benchmarks.servers import Server
from benchmarks.swarm import Dial, Swarm
from benchmarks.wires import CARRIERS
from benchmarks.workloads import closed_loop, kib_per_unit, steady_chat, warm_up

CLIENTS = 200
LOBBY_CLIENTS = 2000
IN_FLIGHT = 4
# How many clients there are, and the seconds from one line of each to its next.
_STEADY = {"light": (CLIENTS, 1), "lobby": (LOBBY_CLIENTS, 2), "busy": (LOBBY_CLIENTS, 0.4)}
_WORKLOADS = dict.fromkeys(["saturated", *_STEADY])


def relay(seconds: float) -> Iterator[Row]:
    """The carriers of the internet, against peers on WebSocket with TLS."""
    contenders = [*_ours("WebSocket", "DTLS"), *colyseus_on_each_runtime("chat")]
    return compare(contenders, partial(_chat, seconds, [*OPTIONS.choose(_WORKLOADS)]))


def carriers(seconds: float) -> Iterator[Row]:
    """The other two carriers. ENet is the peer of plain UDP."""
    works = {"UDP": ["saturated", "light"], "TLS": ["light"]}
    for name, workloads in OPTIONS.choose(works).items():
        peers = [Contender("ENet", partial(enet.start, CLIENTS))] if name == "UDP" else []
        chosen = [*OPTIONS.choose(dict.fromkeys(workloads))]
        yield from compare([*_ours(name), *peers], partial(_chat, seconds, chosen))


def memory(seconds: float) -> Iterator[Row]:
    def measure(server: Server, crowd: Crowd[Any]) -> dict[str, Result]:
        mib = server.resident_bytes() / 2**20
        kib = kib_per_unit(server, crowd.seat, LOBBY_CLIENTS)
        return {
            "memory, empty": Result(mib, f"{mib:.0f} MiB", ""),
            "memory, a player": Result(kib, f"{kib:.1f} KiB", f"{LOBBY_CLIENTS:,} more, in rooms"),
        }

    return compare([*_ours("WebSocket", "DTLS", "UDP"), *colyseus_on_each_runtime("chat")], measure)


def _ours(*names: str) -> list[Contender]:
    dials = OPTIONS.choose({name: CARRIERS[name] for name in names})
    return [Contender(OURS, partial(_start, dial), f"over {name}") for name, dial in dials.items()]


@contextmanager
def _start(dial: Dial) -> Iterator[tuple[Server, Swarm]]:
    with servers.daemon() as server, Swarm(server, dial) as swarm:
        yield server, swarm


def _chat(
    seconds: float, workloads: list[str], server: Server, crowd: Crowd[Any]
) -> dict[str, Result]:
    flood, results = partial(closed_loop, server, crowd, in_flight=IN_FLIGHT), {}
    crowd.seat(CLIENTS)
    warm_up(flood, seconds)
    for name in workloads:
        if name in _STEADY:
            clients, interval = _STEADY[name]
            if clients > len(crowd.bots):
                crowd.seat(clients - len(crowd.bots))
            result = median_cost(partial(steady_chat, server, crowd, seconds, interval))
        else:
            result = saturated_cost(server, flood, seconds)
        results[f"relay, {name}"] = result
    return results

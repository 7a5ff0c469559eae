"""A full daemon through some minutes, with every player on an encrypted connection of its own.

One process may not open so many sockets, so several generators share the players.
"""

import gc
import resource
import traceback
from collections.abc import Callable, Iterator, MutableSequence
from dataclasses import replace
from functools import partial
from math import ceil
from multiprocessing import get_context
from time import monotonic, process_time
from typing import NamedTuple

from benchmarks.evening import Evening
from benchmarks.options import OPTIONS
from benchmarks.players import Players
from benchmarks.population import populate
from benchmarks.report import Row
from benchmarks.servers import Server
from benchmarks.swarm import Dial, Wire
from benchmarks.wires import DTLSWire, WebSocketWire, pace_handshakes
from benchmarks.workloads import Cost, Meter, p50_and_p99_ms
from linbound.runtime.capacity import SPARE_DESCRIPTORS
from linbound.server.social.channels import CHANNEL_SIZE
from linbound.wire.codes import Code

MOST_PLAYERS = 40_000
PLAYERS_PER_MATCH = 20
_MOST_PER_GENERATOR = 14_000  # Linux is slow to find more ports than this for one address.
_PROBE_SECONDS = 0.005
_LOOK_SECONDS = 0.1
_WARM_UP_SECONDS = 2
_SETTING_UP_SECONDS = 600
_FAILED = "failed"


class _Tally(NamedTuple):
    round_trips: list[float]
    said: int
    heard: int
    cpu_seconds: float


class _Meeting(NamedTuple):
    """Lets the generators and the probe wait for each other while they serve their sockets."""

    arrivals: MutableSequence[str]
    generators: int

    def attend(self, stage: str, meanwhile: Callable[[float], object]) -> None:
        self.arrivals.append(stage)
        give_up_at = monotonic() + _SETTING_UP_SECONDS
        while self.arrivals.count(stage) <= self.generators:
            if monotonic() > give_up_at or _FAILED in self.arrivals:
                raise RuntimeError(f"not every generator has {stage}")
            meanwhile(_LOOK_SECONDS)


def by_websocket(seconds: float) -> Iterator[Row]:
    yield _capacity("WebSocket", WebSocketWire, min(_most_sockets(), MOST_PLAYERS))


def by_dtls(seconds: float) -> Iterator[Row]:
    yield _capacity("DTLS", DTLSWire, MOST_PLAYERS)


def _most_sockets() -> int:
    """One is left for the probe."""
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0] - SPARE_DESCRIPTORS - 1


def _capacity(carrier: str, dial: Dial, most: int) -> Row:
    share = max(OPTIONS.choose({"whole": 1, "tenth": 0.1}).values())
    size, seconds = int(most * share) // CHANNEL_SIZE * CHANNEL_SIZE, OPTIONS.capacity_seconds
    generators = ceil(most / min(_most_sockets(), _MOST_PER_GENERATOR))
    processes = get_context("spawn")
    with (
        populate(size + 1) as population,
        # A generator that has fallen behind must not lose its turns too.
        population.daemon("battle.turn_seconds=120") as server,
        processes.Manager() as manager,
        processes.Pool(generators) as pool,
        Players(server, dial) as probe,
    ):
        server.logged_port("web listens on HTTPS")  # The generators get a copy of the log.
        meeting = _Meeting(manager.list(), generators)
        generate = partial(_generate, meeting, dial, population.ticket, seconds)
        shares = [
            (replace(server, source=f"127.0.0.{1 + first}"), range(first, size + 1, generators))
            for first in range(1, generators + 1)
        ]
        running = pool.starmap_async(generate, shares, chunksize=1)
        meeting.attend("logged in", probe.pump)
        probe.enter(range(size + 1, size + 2), population.ticket)  # In a channel of its own.
        meeting.attend("warmed up", probe.pump)
        cost, longest = _watch(server, probe, seconds)
        meeting.attend("finished", probe.pump)
        tallies = running.get(_SETTING_UP_SECONDS)
    heard = sum(each.heard for each in tallies)
    if heard != (due := sum(each.said for each in tallies) * (CHANNEL_SIZE - 1)):
        raise RuntimeError(f"{heard:,} of {due:,} lines arrived")
    round_trips = [trip for each in tallies for trip in each.round_trips]
    p50, p99 = p50_and_p99_ms(round_trips)
    return Row(
        f"capacity by {carrier}, {size:,} players, {seconds:g} s",
        f"{p99:.1f} ms",
        f"that is the p99 round trip; p50 {p50:.1f} ms; longest pause {longest * 1e3:.0f} ms;"
        f" {cost.utilisation:.0%} of a core, {cost.resident_mib:,.0f} MiB; each second"
        f" {len(round_trips) / seconds:,.0f} requests and {heard / seconds:,.0f} lines delivered;"
        f" the generators took {sum(each.cpu_seconds for each in tallies) / seconds:.0%} of a core",
    )


def _watch(server: Server, probe: Players, seconds: float) -> tuple[Cost, float]:
    """Ping so often that the longest round trip is the daemon's longest pause."""
    meter = Meter(server)
    while monotonic() < meter.started + seconds:
        probe.request(probe.bots[0], Code.PING, then=lambda _, trip: meter.delays.append(trip))
        probe.finish()
        probe.pump(_PROBE_SECONDS)
    return meter.cost(), max(meter.delays)


def _generate(
    meeting: _Meeting, dial: Dial, ticket: str, seconds: float, server: Server, accounts: range
) -> _Tally:
    def dial_in_turn(server: Server) -> Wire:
        started, wire = monotonic(), dial(server)
        pace_handshakes(started, meeting.generators)
        return wire

    gc.disable()  # A pause of the generator's would count against the daemon.
    try:
        with Players(server, dial_in_turn) as players:
            players.enter(accounts, ticket)
            evening = Evening(players, len(accounts) // PLAYERS_PER_MATCH)
            meeting.attend("logged in", players.pump)
            evening.begin()
            evening.play(_WARM_UP_SECONDS)
            meeting.attend("warmed up", evening.play)
            evening.round_trips.clear()
            began = process_time()
            evening.play(seconds)
            round_trips, cpu_seconds = evening.round_trips[:], process_time() - began
            evening.end()
            meeting.attend("finished", evening.play)
            evening.play(_WARM_UP_SECONDS)  # For the last lines of the other generators.
            return _Tally(round_trips, evening.said, evening.heard, cpu_seconds)
    except Exception:
        traceback.print_exc()
        meeting.arrivals.append(_FAILED)
        raise

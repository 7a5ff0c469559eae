"""How soon matches go on after `kill -9`, and what saving them costs."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from random import Random
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import monotonic
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.crowd import run_until
from benchmarks.options import OPTIONS
from benchmarks.players import Players
from benchmarks.population import Population, populate
from benchmarks.report import Row
from benchmarks.servers import Server
from benchmarks.swarm import LOGINS_AT_ONCE
from linbound.store.journal import Journal, StoredRoom
from linbound.wire.codes import Code

_SETTINGS = "battle.pace=0", "battle.turn_seconds=120"
_ROOM = "solo", "highlands", "A", 2, 1, 1_000_000, "bigbomb"  # Sudden death never comes.
_TURNS_BEFORE_THE_KILL = 5
_SAVED_DUELS = 30
_LENGTHS = 10, 100
_TURNS_MEASURED = 8
_NO_SAVING = """
from linbound.server.saving.saver import RoomSaver
RoomSaver.note_change = lambda saver, room: None
RoomSaver.after_saving = lambda saver, room, go_on: go_on()
"""


def restart(seconds: float) -> Iterator[Row]:
    for part in OPTIONS.choose({"recovery": _recovery, "saving": _saving}).values():
        yield from part()


class _Duels:
    """Artillery matches between bots that aim at random, so that most last long."""

    def __init__(self, server: Server, players: Players) -> None:
        self.server, self.players = server, players
        self.going = 0
        self._random = Random(0)

    def start(self, matches: int, ticket: str) -> None:
        players = self.players
        bots = players.enter(range(1, 2 * matches + 1), ticket)
        owners, guests = bots[:matches], bots[matches:]
        rooms = players.open_rooms(owners)
        players.request_all((owner, Code.ROOM_SETTINGS, *_ROOM) for owner in owners)
        players.start_duels(owners, guests, rooms)
        self.going, ended = matches, set[object]()

        def count_result(bot: object, *_: object) -> None:
            ended.add(bot)
            self.going = matches - len(ended) // 2

        players.listeners[Code.RESULTS] = count_result
        self.await_turns()

    def await_turns(self) -> None:
        run_until(lambda: len(self.players.prompts) == self.going, self.players.pump)

    def play_a_turn(self, at_once: int) -> list[float]:
        """Fire in every match, and return how long each shot took to be answered."""
        players, delays = self.players, list[float]()
        for bot in list(players.prompts):
            aim = self._random.randint(500, 1000), self._random.randint(30, 150)
            players.request(bot, Code.SHOT, *aim, then=lambda _, seconds: delays.append(seconds))
            players.finish(but=at_once - 1)
        players.finish()
        self.await_turns()
        return delays


@contextmanager
def _duels_on(population: Population) -> Iterator[_Duels]:
    """The daemon is killed at the end."""
    with population.daemon(*_SETTINGS) as server, Players(server) as players:
        yield _Duels(server, players)


def _recovery() -> Iterator[Row]:
    """Every player comes back at once. A match is playable when both have, and one is prompted."""
    size = max(OPTIONS.choose({"all": 2000, "tenth": 200}).values())
    with populate(2 * size) as population:
        with _duels_on(population) as duels:
            duels.start(size, population.ticket)
            for _ in range(_TURNS_BEFORE_THE_KILL):
                duels.play_a_turn(LOGINS_AT_ONCE // 4)
            matches = duels.going
        began, first = monotonic(), list[tuple[float, float]]()
        with _duels_on(population) as duels:

            def lap() -> tuple[float, float]:
                return monotonic() - began, duels.server.cpu_seconds()

            accounts, duels.going = range(1, 2 * size + 1), matches
            duels.players.enter(accounts[:1], population.ticket, lambda *_: first.append(lap()))
            duels.players.enter(accounts[1:], population.ticket)
            duels.await_turns()
            last = lap()
            for bot in list(duels.players.prompts):
                duels.players.request(bot, Code.SKIP)
                duels.players.finish(but=LOGINS_AT_ONCE)
            duels.players.finish()
    for what, (seconds, cpu) in {"first login": first[0], "every match playable": last}.items():
        yield Row(
            f"restart with {size:,} matches: {what}",
            f"{seconds:.2f} s",
            f"{cpu:.2f} s of CPU; {matches:,} were under way, {_TURNS_BEFORE_THE_KILL} shots in",
        )


class _Shots(NamedTuple):
    """The daemon's CPU for a shot, and the median time to its answer, in microseconds."""

    cpu: float
    latency: float


def _saving() -> Iterator[Row]:
    """Two daemons take turns at the same work, and one of them has had its saving cut out."""
    with ExitStack() as stack:
        kept, lost = (stack.enter_context(populate(2 * _SAVED_DUELS)) for _ in range(2))
        saved = stack.enter_context(_duels_on(kept))
        folder = stack.enter_context(TemporaryDirectory())
        Path(folder, "sitecustomize.py").write_text(_NO_SAVING)
        with patch.dict(os.environ, PYTHONPATH=folder):
            unsaved = stack.enter_context(_duels_on(lost))
        saved.start(_SAVED_DUELS, kept.ticket)
        unsaved.start(_SAVED_DUELS, lost.ticket)
        played, costs, states = 0, [], []
        for length in _LENGTHS:
            for _ in range(played, length - _TURNS_MEASURED):
                saved.play_a_turn(_SAVED_DUELS)
                unsaved.play_a_turn(_SAVED_DUELS)
            played, (shots, bare) = length, _time_shots(saved, unsaved)
            if Journal(lost.folder).load().rooms:
                raise AssertionError("the daemon that is not to save has saved")
            rooms = _matches_saved(kept)
            state, log = (mean(map(len, each)) for each in zip(*rooms, strict=True))
            costs.append(shots.cpu)
            states.append(state)
            yield Row(
                f"saving, at turn {length}: added to a shot",
                f"{shots.cpu - bare.cpu:,.0f} µs of CPU",
                f"{shots.cpu:,.0f} µs against {bare.cpu:,.0f};"
                f" p50 {shots.latency / 1e3:.2f} ms against {bare.latency / 1e3:.2f}",
            )
            yield Row(
                f"saving, at turn {length}: stored for a match",
                f"{state + log:,.0f} bytes",
                f"{state:,.0f} of state and {log:,.0f} of replay; the mean of {len(rooms)}",
            )
    longer = f"turn {_LENGTHS[1]} ÷ turn {_LENGTHS[0]}"
    yield Row(f"saving, a shot's CPU: {longer}", f"{costs[1] / costs[0]:.2f}×")
    yield Row(f"saving, a match's state: {longer}", f"{states[1] / states[0]:.2f}×")


def _time_shots(*sides: _Duels) -> list[_Shots]:
    before = [duels.server.cpu_seconds() for duels in sides]
    delays = [list[float]() for _ in sides]
    for _ in range(_TURNS_MEASURED):
        for duels, own in zip(sides, delays, strict=True):
            own += duels.play_a_turn(at_once=1)
    return [
        _Shots((duels.server.cpu_seconds() - cpu) / len(own) * 1e6, median(own) * 1e6)
        for duels, cpu, own in zip(sides, before, delays, strict=True)
    ]


def _matches_saved(population: Population) -> list[StoredRoom]:
    while True:
        try:
            return [each for each in Journal(population.folder).load().rooms.values() if each.log]
        except FileNotFoundError:  # The daemon was compacting.
            continue

"""How soon matches go on after `kill -9`, and what saving them costs."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from random import Random
from statistics import mean, median
from time import monotonic
from typing import NamedTuple

from benchmarks import servers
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

    def __init__(self, population: Population, server: Server, players: Players) -> None:
        self.population, self.server, self.players = population, server, players
        self.going = 0
        self._random = Random(0)

    def start(self, matches: int) -> None:
        players = self.players
        bots = players.enter(range(1, 2 * matches + 1), self.population.ticket)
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
def _duels_on(population: Population, **environment: str) -> Iterator[_Duels]:
    """The daemon is killed at the end."""
    settings = f"daemon.state_dir={population.folder}", "linbound.idle_timeout=600", *_SETTINGS
    with servers.daemon(*settings, environment=environment) as server, Players(server) as players:
        yield _Duels(population, server, players)


def _recovery() -> Iterator[Row]:
    """Every player comes back at once. A match is playable when both have, and one is prompted."""
    size = max(OPTIONS.choose({"all": 2000, "tenth": 200}).values())
    with populate(2 * size) as population:
        with _duels_on(population) as duels:
            duels.start(size)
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
    """Four daemons take turns: with young matches and old, and with their saving cut out or not."""
    with ExitStack() as stack:
        pairs = [
            [stack.enter_context(_aged(length - _TURNS_MEASURED, saves)) for saves in (True, False)]
            for length in _LENGTHS
        ]
        shots = _time_shots([duels for pair in pairs for duels in pair])
        added, states = [], []
        for length, (saved, unsaved) in zip(_LENGTHS, pairs, strict=True):
            if _matches_saved(unsaved.population):
                raise AssertionError("the daemon that is not to save has saved")
            full, bare, rooms = shots[saved], shots[unsaved], _matches_saved(saved.population)
            state, log = (mean(map(len, each)) for each in zip(*rooms, strict=True))
            added.append(full.cpu - bare.cpu)
            states.append(state)
            yield Row(
                f"saving, at turn {length}: added to a shot",
                f"{added[-1]:,.0f} µs of CPU",
                f"{full.cpu:,.0f} µs against {bare.cpu:,.0f};"
                f" p50 {full.latency / 1e3:.2f} ms against {bare.latency / 1e3:.2f}",
            )
            yield Row(
                f"saving, at turn {length}: stored for a match",
                f"{state + log:,.0f} bytes",
                f"{state:,.0f} of state and {log:,.0f} of replay; the mean of {len(rooms)}",
            )
    longer = f"turn {_LENGTHS[1]} ÷ turn {_LENGTHS[0]}"
    yield Row(f"saving, CPU added: {longer}", f"{added[1] / added[0]:.2f}×")
    yield Row(f"saving, a match's state: {longer}", f"{states[1] / states[0]:.2f}×")


@contextmanager
def _aged(turns: int, saves: bool) -> Iterator[_Duels]:
    with populate(2 * _SAVED_DUELS) as population:
        (population.folder / "sitecustomize.py").write_text("" if saves else _NO_SAVING)
        with _duels_on(population, PYTHONPATH=str(population.folder)) as duels:
            duels.start(_SAVED_DUELS)
            for _ in range(turns):
                duels.play_a_turn(at_once=_SAVED_DUELS)
            yield duels


def _time_shots(sides: list[_Duels]) -> dict[_Duels, _Shots]:
    before = {duels: duels.server.cpu_seconds() for duels in sides}
    delays = {duels: list[float]() for duels in sides}
    for _ in range(_TURNS_MEASURED):
        for duels in sides:
            delays[duels] += duels.play_a_turn(at_once=1)
    return {
        duels: _Shots(
            (duels.server.cpu_seconds() - before[duels]) / len(own) * 1e6, median(own) * 1e6
        )
        for duels, own in delays.items()
    }


def _matches_saved(population: Population) -> list[StoredRoom]:
    while True:
        try:
            return [each for each in Journal(population.folder).load().rooms.values() if each.log]
        except FileNotFoundError:  # The daemon was compacting.
            continue

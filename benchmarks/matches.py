"""The turn-based and the real-time workload, whatever protocol a server speaks."""

from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from math import inf
from random import Random
from time import monotonic
from typing import Generic, Protocol

from benchmarks.crowd import ROOM_SIZE, TICK, BotT, run_until
from benchmarks.servers import Server
from benchmarks.workloads import Cost, Meter

DRAW = [int(column) for column in "547125662261271266215743771576315353334444"]
"""The columns of a match of Four in a Row that fills the board."""
TICKS_A_SECOND = INPUTS_A_SECOND = 20
_FIRST_INPUT = 0x4142_0000  # Nothing else in a view looks like a number from here on.


@dataclass(eq=False)
class Table(Generic[BotT]):
    """Two bots who play match after match. The first of `players` moves first."""

    players: tuple[BotT, BotT]
    moves: int = 0
    moved_at: float = 0
    views: Counter[BotT] = field(default_factory=Counter)

    def note_view(self, bot: BotT) -> bool:
        """Count a view of the board, and tell whether it lets the table go on."""
        self.views[bot] += 1
        if self.moves in (0, len(DRAW)):  # A match begins and ends for both.
            return self.views.total() == 2 * (self.moves + 1)
        return bot is self.players[self.moves % 2] and self.views[bot] == self.moves + 1

    def is_last_view(self, bot: BotT) -> bool:
        return self.views[bot] == len(DRAW)


OnReady = Callable[[Table[BotT], float], None]


class Duellists(Protocol[BotT]):
    """Light clients that play Four in a Row."""

    def open_tables(self, tables: int) -> list[Table[BotT]]: ...

    def begin(self, table: Table[BotT]) -> None:
        """Have a new match start."""

    def drop(self, table: Table[BotT], column: int) -> None:
        """Queue the next move."""

    def step(self, on_ready: OnReady[BotT], wait: float = TICK) -> None:
        """Send what is queued, wait for views, and hand over each table that can go on."""


class Duels(Generic[BotT]):
    """Tables at all stages of a draw, so that matches end and start at a steady rate."""

    def __init__(self, server: Server, duellists: Duellists[BotT], tables: int) -> None:
        self._server = server
        self._duellists = duellists
        self._tables = duellists.open_tables(tables)
        self._ready: deque[Table[BotT]] = deque()
        self._delays: list[float] = []
        for table in self._tables:
            duellists.begin(table)
        self._finish()
        for stage in range(len(DRAW)):
            for at, table in enumerate(self._tables):
                if at % len(DRAW) > stage:
                    self._ready.remove(table)
                    self._move(table)
            self._finish()

    def play(self, seconds: float, moves_a_second: float = inf) -> Cost:
        """A move's delay lasts until the opponent sees it. Its cost includes ends and starts."""
        meter, made = Meter(self._server), 0
        self._delays = meter.delays
        while (elapsed := monotonic() - meter.started) < seconds:
            while self._ready and made < elapsed * moves_a_second:
                self._move(self._ready.popleft())
                made += 1
            self._duellists.step(self._go_on, wait=0.001)
        self._finish()
        return meter.cost()

    def _move(self, table: Table[BotT]) -> None:
        self._duellists.drop(table, DRAW[table.moves])
        table.moves, table.moved_at = table.moves + 1, monotonic()

    def _go_on(self, table: Table[BotT], now: float) -> None:
        if table.moves:
            self._delays.append(now - table.moved_at)
        if table.moves < len(DRAW):
            self._ready.append(table)
        else:
            table.moves = 0
            table.views.clear()
            self._duellists.begin(table)

    def _finish(self) -> None:
        run_until(
            lambda: len(self._ready) == len(self._tables), lambda: self._duellists.step(self._go_on)
        )


OnView = Callable[[BotT, bytes, float], None]


class Runners(Protocol[BotT]):
    """Light clients that play Arena."""

    bots: list[BotT]

    def seat(self, players: int) -> None:
        """Add full rooms whose matches are under way."""

    def steer(self, bot: BotT, heading: int, number: int) -> bytes:
        """Queue an input, and return how a view that has taken it shows its number."""

    def watch(self, on_view: OnView[BotT], wait: float = TICK) -> None:
        """Send what is queued, wait for views, and hand them over."""


class Races(Generic[BotT]):
    """Every bot steers 20 times a second, at moments of its own."""

    def __init__(self, server: Server, runners: Runners[BotT], rooms: int) -> None:
        self._server = server
        self._runners = runners
        self._numbers = count(_FIRST_INPUT)
        self._random = Random(0)
        runners.seat(rooms * ROOM_SIZE)

    def play(self, seconds: float) -> Cost:
        """The cost of a room's tick with its inputs. A delay lasts until a view shows the input."""
        runners, views = self._runners, 0
        bots = self._random.sample(runners.bots, len(runners.bots))
        unseen: dict[BotT, list[tuple[bytes, float]]] = {bot: [] for bot in bots}

        def on_view(bot: BotT, view: bytes, now: float) -> None:
            nonlocal views
            views += 1
            inputs = unseen[bot]
            for at, (shown_as, _) in enumerate(inputs, 1):
                if shown_as in view:
                    meter.delays += [now - sent_at for _, sent_at in inputs[:at]]
                    del inputs[:at]
                    break

        stale_until = monotonic() + 1 / TICKS_A_SECOND
        run_until(lambda: monotonic() > stale_until, lambda: runners.watch(lambda *view: None))
        meter, sent = Meter(self._server), 0
        while (now := monotonic()) < meter.started + seconds:
            while sent < (now - meter.started) * INPUTS_A_SECOND * len(bots):
                bot, number = bots[sent % len(bots)], next(self._numbers)
                unseen[bot].append((runners.steer(bot, self._random.randrange(4), number), now))
                sent += 1
            runners.watch(on_view, wait=0.001)
        cost = meter.cost(views // ROOM_SIZE)
        run_until(lambda: not any(unseen.values()), lambda: runners.watch(on_view))
        return cost

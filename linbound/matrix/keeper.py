"""The games in all rooms, and their clocks. It does no I/O."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from random import Random

from linbound.game import Event, Game, Joined, Left, Refused, TimeUp
from linbound.game.rules import defines
from linbound.game.table import GameFault
from linbound.matrix.outcome import BatchOutcome
from linbound.matrix.tables import GameTable, new_stamp

# Far longer than in the daemon's own rooms, since people on Matrix play when they next look in.
IDLE_SECONDS = 24 * 3600


class TableKeeper:
    """Applies events to tables, by room ID, and notes in `outcome` what has changed."""

    def __init__(
        self,
        games: Mapping[str, Game],
        random: Random,
        tables: dict[str, GameTable],
        outcome: BatchOutcome,
    ) -> None:
        self._games = games
        self._random = random
        self.tables = tables
        self._outcome = outcome
        self._deadlines: dict[str, float] = {}
        # The rooms whose time starts afresh at the next `call_time`.
        self._rewound = set(tables)
        self.stalled: set[str] = set()
        """The rooms whose time ran out with no effect. Their games may be replaced."""

    @property
    def next_deadline(self) -> float | None:
        """When `call_time` will next find that a game's time is up."""
        return min(self._deadlines.values(), default=None)

    def running(self, room_id: str) -> GameTable | None:
        """The room's table, if its game can go on."""
        table = self.tables.get(room_id)
        return table if table and not table.over and table.game in self._games else None

    def advance(self, room_id: str, table: GameTable, event: Event) -> GameTable:
        """Keep the table after an event and return it, or raise Refused or GameFault."""
        try:
            after = table.after(event, self._games[table.game], self._random)
        except GameFault as fault:
            self._outcome.faults.append((room_id, table.game, fault))
            raise
        if after is not table:
            # Joining does not restart the clock, unless the player is the first of a new game.
            self._keep(room_id, after, rewind=not (isinstance(event, Joined) and table.players))
        return after

    def impose(self, room_id: str, event: Event) -> None:
        """Apply an event that nobody is waiting to hear about."""
        if table := self.running(room_id):
            with suppress(Refused, GameFault):
                self.advance(room_id, table, event)

    def choose_options(self, room_id: str, table: GameTable, options: dict[str, str]) -> GameTable:
        """Keep a table that has not started, with other options, and return it."""
        table = replace(table, options=options).gathering(self._games[table.game], self._random)
        self._keep(room_id, table)
        return table

    def move(self, room_id: str, successor: str) -> None:
        """Carry a game on in another room."""
        if table := self.tables.get(room_id):
            self._keep(successor, replace(table, stamp=new_stamp(self._random)))
            self.forget(room_id)

    def forget(self, room_id: str) -> None:
        """Drop a room's game."""
        if self.tables.pop(room_id, None):
            self._outcome.changed_tables.add(room_id)
            self._rewound.add(room_id)

    def call_time(self, now: float, is_paused: Callable[[str], bool]) -> None:
        """Act on the deadlines that have passed, and set those of the games that have changed."""
        for room_id in [room_id for room_id, due in self._deadlines.items() if due <= now]:
            del self._deadlines[room_id]
            if room_id not in self._rewound and not is_paused(room_id):
                self.stalled.add(room_id)
                for event in self._events_at_deadline(self.tables[room_id]):
                    self.impose(room_id, event)
        for room_id in self._rewound:
            self._deadlines.pop(room_id, None)
        for room_id in self._rewound | self._outcome.changed_tables:
            self.stalled.discard(room_id)
            self._set_deadline(room_id, now)
        self._rewound = set()

    def _keep(self, room_id: str, table: GameTable, rewind: bool = True) -> None:
        before = self.tables.get(room_id)
        self.tables[room_id] = table
        self.stalled.discard(room_id)
        self._outcome.changed_tables.add(room_id)
        if rewind or (before and before.time_limit is None) or table.time_limit is None:
            self._rewound.add(room_id)

    def _set_deadline(self, room_id: str, now: float) -> None:
        if table := self.running(room_id):
            self._deadlines.setdefault(room_id, now + (table.time_limit or IDLE_SECONDS))
        else:
            self._deadlines.pop(room_id, None)

    def _events_at_deadline(self, table: GameTable) -> list[Event]:
        if table.time_limit is not None:
            return [TimeUp()]
        if defines(self._games[table.game], "time_limit") or table.waiting == table.players:
            return []  # The game has chosen to wait, or nobody is being kept waiting.
        return [Left(player) for player in table.waiting]

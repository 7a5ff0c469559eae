"""What is stored of the game in one room. The rules are applied by `linbound.game.table`."""

import json
from dataclasses import dataclass, field, replace
from math import inf
from random import Random
from typing import Self

from linbound.game import Event, Game, Joined, Left, Started, State
from linbound.game.rules import defines
from linbound.game.table import GameFault, Table, TableView, places_in, seated_after
from linbound.matrix import boards, messages
from linbound.matrix.messages import MAX_CONTENT_BYTES


@dataclass(frozen=True, slots=True)
class GameTable:
    """A game's state and all that is shown of it, so that showing it needs none of its code.

    Released versions have stored these. A new field needs a default that suits their games.
    """

    game: str
    state: str = ""
    players: tuple[str, ...] = ()
    stamp: str = ""
    """Different for every state of every game, which makes it fit for a transaction ID."""
    visible: str = "{}"
    board: str = ""
    over: bool = False
    time_limit: float | None = None
    typed: bool = False
    """Whether someone plays by typing, and so needs the board as a message."""
    started: bool = True
    """False while the seats of a game that has them are being taken."""
    options: dict[str, str] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    waiting: tuple[str, ...] = ()
    """The players who have moves."""
    private_boards: dict[str, str] = field(default_factory=dict)
    """In a game with secrets, the text for each player's direct room."""

    def content(self) -> State:
        """The content of its `m.room.game`."""
        return {"players": self.players, "visible_state": messages.sendable(self.visible)}

    def after(self, event: Event, game: Game, random: Random) -> Self:
        """Return the table after an event, or raise Refused or GameFault."""
        names = self.names | {event.player: event.name} if isinstance(event, Joined) else self.names
        if isinstance(event, Started):
            table = Table.begin(game, random)
            for player in self.players:
                table = table.after(Joined(player, names[player]), random)
        elif not self.started:
            # The game hears of nobody until all have come.
            players = seated_after(self.players, event)
            return replace(self, players=players, names=names).gathering(game, random)
        elif self.state:
            table = Table(game, self.state, self.players, started=True)
        else:
            table = Table.begin(game, random)
        after = table.after(event, random)
        if after is table:
            return self
        shown = replace(self, names=names, stamp=new_stamp(random))._showing(after, event)
        if messages.size_of(shown.content()) > MAX_CONTENT_BYTES:
            raise GameFault(f"the visible state is over {MAX_CONTENT_BYTES:,} bytes on Matrix")
        return shown

    def gathering(self, game: Game, random: Random) -> Self:
        """Return a table that has not started, with a board that says who has a seat."""
        names = {player: self.names[player] for player in self.players}
        board = boards.seats_taken(game, list(names.values()), self.options)
        return replace(self, names=names, board=board, over=not names, stamp=new_stamp(random))

    def _showing(self, table: Table, event: Event) -> Self:
        game, view = table.game, table.view
        assert view is not None
        moves = {player: each.moves for player, each in view.players.items()}
        abandoned = not view.over and isinstance(event, Left) and _cannot_go_on(game, view)
        if over := view.over or abandoned:
            moves = {player: [] for player in moves}
            status = boards.result(self._places(table, abandoned), self.names)
            status = f"{boards.ABANDONED}\n{status}" if abandoned else status
        else:
            status = boards.turn(game, [self.names.get(p, p) for p in moves if moves[p]])
        # An open game that names its players tells them these things in its own words.
        if game.seats is None and any(self.names.get(each, "") in view.board for each in moves):
            status = ""
        secrets = view.players if defines(game, "private") else {}
        return replace(
            self,
            state=table.state,
            players=table.players,
            started=True,
            visible=view.visible,
            board=view.board + f"\n{status}" * bool(status),
            over=over,
            time_limit=None if over else view.time_limit,
            waiting=tuple(player for player in moves if moves[player]),
            private_boards={
                player: boards.private(view.board, each.private, moves[player], status * over)
                for player, each in secrets.items()
            },
        )

    def _places(self, table: Table, abandoned: bool) -> dict[str, int]:
        if not table.players:
            return {}
        if abandoned:
            places = dict.fromkeys(table.players, 1)
        else:
            places = places_in(table.game, json.loads(table.state))
        if table.game.seats is None or not places:
            return places
        # One who has given up a seat comes last, whatever the game says.
        stayed = {player: places[player] for player in table.players if player in places}
        return {
            player: 1 + sum(other < stayed.get(player, inf) for other in stayed.values())
            for player in self.names
        }


def _cannot_go_on(game: Game, view: TableView) -> bool:
    """Whether a game with seats has too few players, or waits only for one who has gone."""
    if game.seats is None:
        return False
    waits_for_nobody = defines(game, "moves") and not any(p.moves for p in view.players.values())
    return len(view.players) < game.seats[0] or (waits_for_nobody and view.time_limit is None)


def new_stamp(random: Random) -> str:
    return random.randbytes(12).hex()

"""One game in one room. All of a game's own code is called from here."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf
from random import Random
from typing import Self, TypeVar

from linbound.game import Event, Game, Joined, Left, Refused, State
from linbound.matrix import messages

T = TypeVar("T")

# An event may have 65,536 bytes, its envelope and signatures included.
MAX_CONTENT_BYTES = 60_000
_MAX_INTEGER = 2**53 - 1


class Faulty(Exception):
    """A game raised, or returned what cannot be stored or sent. The cause says which."""


@dataclass(frozen=True, slots=True)
class GameTable:
    """A game's state, and all that follows from it."""

    game: str
    state: str
    """As JSON, so that the game only ever gets a copy."""
    players: tuple[str, ...] = ()
    stamp: str = ""
    """Different for every state of every game, which makes it fit for a transaction ID."""
    visible: str = "{}"
    board: str = ""
    over: bool = False
    time_limit: float | None = None
    typed: bool = False
    """Whether someone plays by typing, and so needs the board as a message."""

    @classmethod
    def begin(cls, name: str, game: Game, random: Random) -> Self:
        """Return a table without players, or raise Faulty."""
        return _guarded(lambda: cls(name, json.dumps(game.start(random))))

    def after(self, event: Event, game: Game, random: Random) -> Self:
        """Return the table after an event, or raise Refused or Faulty."""
        return _guarded(lambda: self._after(event, game, random))

    def content(self) -> State:
        """The content of its `m.room.game`."""
        return {"players": self.players, "visible_state": json.loads(self.visible)}

    def _after(self, event: Event, game: Game, random: Random) -> Self:
        players = self.players
        if isinstance(event, Joined):
            players += (event.player,)
        elif isinstance(event, Left):
            players = tuple(player for player in players if player != event.player)
        state = game.update(json.loads(self.state), event, random)
        if not isinstance(state, dict):
            raise TypeError("update must return the state")
        stored = json.dumps(state)
        if (stored, players) == (self.state, self.players):
            return self
        visible = game.visible(state)
        shown, board = json.dumps(visible), game.describe(visible)
        json.loads(shown, parse_float=_refuse, parse_constant=_refuse, parse_int=_small_integer)
        message = json.dumps(messages.board(board), ensure_ascii=False).encode()
        sizes = len(shown) + len(json.dumps(players)), len(message)
        if max(sizes) > MAX_CONTENT_BYTES:
            raise ValueError(f"the visible state or the board is over {MAX_CONTENT_BYTES} bytes")
        over = bool(game.is_over(state)) or not players
        limit = None if over else game.time_limit(state)
        if limit is not None and not 0 < limit < inf:
            raise ValueError(f"{limit} is not a time limit")
        return replace(
            self,
            state=stored,
            players=players,
            stamp=random.randbytes(12).hex(),
            visible=shown,
            board=board,
            over=over,
            time_limit=None if limit is None else float(limit),
        )


def _guarded(call: Callable[[], T]) -> T:
    try:
        return call()
    except Refused:
        raise
    except Exception as error:
        raise Faulty from error


def _refuse(number: str) -> None:
    raise ValueError(f"Matrix does not allow the number {number} in a visible state")


def _small_integer(digits: str) -> None:
    if abs(int(digits)) > _MAX_INTEGER:
        _refuse(digits)

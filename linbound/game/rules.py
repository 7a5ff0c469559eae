"""What a game is made of. docs/games.md shows how to write one."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any, ClassVar

State = dict[str, Any]
"""Anything that JSON can hold."""

Arguments = Mapping[str, Sequence[str] | None]
"""A verb's arguments in the order they are typed, each with its choices, or None for any text."""


@dataclass(frozen=True, slots=True)
class Joined:
    """Someone joined the game. The name is short, printable and on one line."""

    player: str
    name: str


@dataclass(frozen=True, slots=True)
class Started:
    """Everyone has joined a game that has `seats`. The options are the room owner's choices."""

    options: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Action:
    """A player used one of the game's verbs, with arguments that fit it."""

    player: str
    verb: str
    arguments: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Left:
    """A player quit the game or left its room."""

    player: str


@dataclass(frozen=True, slots=True)
class TimeUp:
    """The time that `Game.time_limit` gave has passed."""


@dataclass(frozen=True, slots=True)
class Tick:
    """`Game.tick_seconds` have passed."""


Event = Joined | Started | Action | Left | TimeUp | Tick


class Refused(Exception):
    """An event changes nothing. The message is for the player."""


class Game(ABC):
    """The rules of a game. One instance serves every room, so it keeps nothing itself.

    A player is a string that means nothing, but stays the same for the whole match.
    """

    title: ClassVar[str]
    verbs: ClassVar[Mapping[str, Arguments]]
    seats: ClassVar[range | None] = None
    """How many may play. With None, there is no `Started` and players may join at any time."""
    options: ClassVar[Arguments] = {}
    """Choices for the room's owner. The first of each is the default."""
    tick_seconds: ClassVar[float | None] = None
    """Makes it a real-time game. `update` then gets the state itself, not a copy."""
    page: ClassVar[Path | str | None] = None
    """A folder whose `view.js` draws the game. A relative path starts at the class's own file."""

    @abstractmethod
    def start(self, random: Random) -> State:
        """Return the state before anyone has joined."""

    @abstractmethod
    def update(self, state: State, event: Event, random: Random) -> State:
        """Return the state after an event, or raise Refused. `state` is a copy, free to change."""

    @abstractmethod
    def visible(self, state: State) -> State:
        """Return what everyone in the room may see. Matrix allows no floats in it."""

    @abstractmethod
    def describe(self, visible: State) -> str:
        """Return the board as plain text, for a fixed-width font."""

    @abstractmethod
    def is_over(self, state: State) -> bool:
        """Whether the game has ended, so that another may start in its room."""

    def time_limit(self, state: State) -> float | None:
        """Return the seconds until `TimeUp`, or None to wait for ever."""
        return None

    def private(self, state: State, player: str) -> Any:
        """Return what only this player may see."""
        return None

    def moves(self, state: State, player: str) -> Iterable[Action]:
        """Return the actions that are open to this player now. None at all means waiting.

        Leave out an argument that takes any text, and the player is asked to type it.
        """
        return ()

    def places(self, state: State) -> Mapping[str, int]:
        """Return each player's place in a game that is over: 1 is first, and ties are equal."""
        return {}

    def computer(self, visible: State, private: Any, moves: list[Action], random: Random) -> Action:
        """Pick a computer player's move. Without this, the server searches the rules for one."""
        return random.choice(moves)


def defines(game: Game, member: str) -> bool:
    """Whether a game has its own version of one of the optional methods."""
    return getattr(type(game), member) is not getattr(Game, member)

"""What a game is made of. docs/matrix-games.md shows how to write one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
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
class Action:
    """A player used one of the game's verbs, with arguments that fit it."""

    player: str
    verb: str
    arguments: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Left:
    """A player quit the game or left its room."""

    player: str


@dataclass(frozen=True, slots=True)
class TimeUp:
    """The time that `Game.time_limit` gave has passed."""


Event = Joined | Action | Left | TimeUp


class Refused(Exception):
    """An event changes nothing. The message is for the player."""


class Game(ABC):
    """The rules of a game. One instance serves every room, so it keeps nothing itself."""

    title: ClassVar[str]
    verbs: ClassVar[Mapping[str, Arguments]]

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

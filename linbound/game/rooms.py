"""What a game that implements `Match` itself brings to the server's rooms."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from random import Random
from types import MappingProxyType
from typing import Any, ClassVar

from linbound.game.match import Encoded, Entrant, Match, Output
from linbound.wire.codes import Refusal, Status
from linbound.wire.event import Event
from linbound.wire.lobby_events import Seat
from linbound.wire.request import Request


class Setup(ABC):
    """How one room's matches are played. `mode` and `map` are shown in lists, and may be empty."""

    teams: int
    team_size: int
    mode: str = ""
    map: str = ""

    @abstractmethod
    def describe(self) -> Sequence[Event]:
        """The options, for one who enters the room and for the start of a replay."""

    @abstractmethod
    def new_kit(self, entrant: Entrant, choice: str, random: Random) -> Any:
        """Return a newcomer's kit, or raise Refusal. One who comes ready needs it complete."""

    @abstractmethod
    def describe_seat(self, entrant: Entrant) -> Seat:
        """A member, as the whole room sees them."""

    def describe_kit(self, entrant: Entrant) -> Sequence[Event]:
        """What only a member's team is told of them."""
        return ()

    @abstractmethod
    def change(
        self, request: Request[Any], entrant: Entrant, members: Sequence[Entrant]
    ) -> Sequence[Output]:
        """Carry out one of the game's requests in a waiting room, or raise Refusal."""

    @abstractmethod
    def check_teams(self, sizes: Collection[int]) -> None:
        """Raise Refusal unless teams of these sizes can play."""

    @abstractmethod
    def start(self, match_id: str, entrants: Sequence[Entrant], random: Random) -> Match:
        """Make a match. `random` is the server's own, and cannot be seeded or saved."""

    def refresh(self, members: Sequence[Entrant]) -> Sequence[Output]:
        """In a waiting room, replace any choice that a reload has taken away, and say so."""
        return ()

    def save(self) -> object:
        """What `restore` will get back after a restart, as JSON. Kits are saved as JSON too."""
        return None

    def restore(self, saved: Any) -> None:  # noqa: B027
        """Make a new room's setup as like the saved one as the game now allows."""

    def restore_kit(self, entrant: Entrant, saved: Any, random: Random) -> Any:
        return self.new_kit(entrant, "", random)

    def restore_match(
        self, saved: Any, entrants: Sequence[Entrant], now: float, random: Random
    ) -> Match:
        """Go on from what `Match.save` returned. If this raises, the match is called off.

        Those who have left are among the entrants, and each is given a `Departure` again.
        """
        raise NotImplementedError("the game cannot restore a match")


class RoomGame(ABC):
    """A game for rooms, named by a `linbound.games` entry point. One instance serves them all.

    It is made with its section of the settings, if it has one. Each of its `requests` goes to the
    `Setup` if it is for a waiting room, to the `Match` if it is for a match, or else to `answer`.
    """

    title: str
    seats: range = range(2, 3)
    """How many may play."""
    rated = True
    computers = True
    """Whether it has computer players."""
    open = False
    """Whether players may join a match that is under way."""
    tick_seconds: float | None = None
    """The pace of a real-time game, whose players may then send steady input."""
    settings_model: ClassVar[type[Any] | None] = None
    requests: Collection[type[Request[Any]]] = ()
    page: Path | None = None
    """A folder of browser files."""
    terminal: ClassVar[str | None] = None
    """Its `GamePages` for `linbound play`, as `module:name`, so that no server imports them."""
    files: Mapping[str, Path] = MappingProxyType({})
    """More files to serve, by their paths in a URL."""
    catalogue: Path | None = None
    """An ini file of items for the shop."""
    effect_caps: Mapping[str, int] = MappingProxyType({})
    """The effects that worn items may have in this game, and how far each can go."""
    warnings: Sequence[str] = ()
    """What the host should be told at the start, and after a reload."""
    reloadable: ClassVar[Collection[str]] = ()
    """The keys of its settings that `reread` takes on. With none, that is never called."""

    @abstractmethod
    def new_setup(self) -> Setup:
        """What a new room starts with."""

    @abstractmethod
    def quick_setup(self, random: Random) -> Setup:
        """The setup of a quick match."""

    def duel_setup(self, options: Mapping[str, str], random: Random) -> Setup:
        """The setup of a tournament's match for two, with its options, or raise Refusal."""
        if options:
            raise Refusal(Status.INVALID, "This game has no options for a tournament.")
        return self.quick_setup(random)

    @abstractmethod
    def check_choice(self, choice: str) -> None:
        """Raise Refusal unless `Setup.new_kit` would take this."""

    def is_speech(self, request: Request[Any], login: str, match: Match | None) -> bool:
        """Whether one of `requests` carries a player's own words, which a mute forbids."""
        return False

    def answer(self, request: Request[Any], match: Match | None) -> Iterable[Event | Encoded]:
        """Return the rows that answer a request which needs no room, or raise Refusal.

        `match` is the one that the asker plays or watches, if it is of this game.
        """
        raise NotImplementedError

    def reread(self, settings: Any) -> Callable[[], Sequence[str]]:
        """Read the host's files again. It is called on another thread, so it changes nothing.

        The function that it returns puts them to use in new matches, and names what has changed.
        """
        raise NotImplementedError

"""The interface through which the server hosts every match."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from linbound.wire.event import Event

ENOUGH_MOVES = 3
TOO_LATE = "That move came too late for its turn, and was dropped."


@dataclass(slots=True, eq=False)
class Entrant:
    """A member of a room, as its game sees them. Only a computer has a strength.

    `kit` is the game's own record of what they have chosen to play with. `effects` are those of
    the items that they wear, as a match begins.
    """

    login: str
    team: str
    ready: bool = False
    strength: str = ""
    kit: Any = None
    effects: Mapping[str, int] = field(default_factory=dict)

    @property
    def is_gone(self) -> bool:
        """Whether this is a person for whom the others need wait no longer."""
        return False


class Begin(NamedTuple):
    """The first input of a match."""


class Timer(NamedTuple):
    """The match's deadline has passed."""


class Play(NamedTuple):
    """A player's request, or a computer's move. `prompted` says that it answers their prompt."""

    login: str
    move: object
    prompted: bool = True


class Departure(NamedTuple):
    """A player has left the room for good. Losing the connection is not a departure."""

    login: str


class Arrival(NamedTuple):
    """Someone asks to join a match of an `open` game while it is under way."""

    entrant: Entrant


Input = Begin | Timer | Play | Departure | Arrival


class CalledOff(Exception):
    """The match cannot go on, and ends at no cost to anyone. Any message is for its players."""


class Encoded(NamedTuple):
    """An event that is sent so often that its bytes are worth keeping."""

    payload: bytes

    def encode(self) -> bytes:
        return self.payload


class Aside(NamedTuple):
    """An event for some players only. The rest of the room and the replay get `public`, if any.

    The server remembers the message ID of a `prompt`, to tell which `Play` answers it.
    """

    event: Event | Encoded
    logins: Collection[str]
    public: Event | Encoded | None = None
    prompt: bool = False


class Latest(NamedTuple):
    """Events that newer ones will soon replace, so they are sent once and may be lost.

    Each player gets their `own`, by login, before the `public` ones that the whole room gets. The
    replay keeps those only if they are `recorded`.
    """

    public: Sequence[Event]
    own: Mapping[str, Sequence[Event]]
    recorded: bool = False


Output = Event | Encoded | Aside | Latest
"""What a game has to say. The first that reaches a player also ends their request."""


class Decision(NamedTuple):
    """What a computer will play, once it has seemed to think for `pause` seconds."""

    play: Play
    pause: float


Plan = Iterator[Decision | None]
"""A computer's thinking. It yields None every millisecond or so, to let other work go on."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """How one player did. Gold and points are what the rules award, and may be negative.

    `moves` and `passes` count the turns that the player used and let go by. `beaten` says that
    opponents defeated the player by their own play, and `defeated` counts those whom the player
    so defeated. The server judges from these whether the match was really played. Careers add up
    the `figures`, for each `role` that a player has taken. A game that ranks its players gives
    each a `place`, where 1 is first and ties are equal, and is rated by that.
    """

    login: str
    team: str
    won: bool
    deserted: bool = False
    gold: int = 0
    points: int = 0
    moves: int = 0
    passes: int = 0
    beaten: bool = False
    defeated: int = 0
    role: str = ""
    figures: Mapping[str, int] = field(default_factory=dict)
    place: int | None = None

    @property
    def victorious(self) -> bool:
        """A deserter loses, even if the team goes on to win."""
        return self.won and not self.deserted

    @property
    def played(self) -> bool:
        """Whether the player made enough moves, or was making them when the match ended."""
        if self.moves >= ENOUGH_MOVES:
            return True
        kept_moving = self.moves >= self.passes
        if self.victorious:
            return self.defeated > 0 or kept_moving
        if self.beaten:
            return self.moves > 0 or not (self.passes or self.deserted)
        return self.place is not None and self.moves > 0 and kept_moving and not self.deserted


class Result(NamedTuple):
    """Every entrant's outcome. With no winner it is a draw. One with a computer is never rated."""

    outcomes: tuple[Outcome, ...]
    rated: bool = True


class Match(Protocol):
    """One match. It does no I/O, and is told the time in seconds since it began."""

    def apply(self, input: Input, now: float) -> Sequence[Output]:
        """Return what follows from an input, or raise Refusal for one that changes nothing."""

    def deadline(self) -> float | None:
        """When a `Timer` is due, if ever."""

    def plan(self) -> Plan | None:
        """The thinking of a computer that is to move: the same object for as long as it holds."""

    def snapshot(self, now: float) -> Sequence[Output]:
        """All that someone needs who returns to the match, or starts to watch it."""

    def result(self) -> Result | None:
        """The result, once the match is over."""

    def save(self) -> object:
        """What `Setup.restore_match` will get back: JSON's types, dataclasses, tuples and sets."""

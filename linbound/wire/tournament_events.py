"""What the server says about tournaments."""

from enum import StrEnum

from linbound.wire.event import Event

NOBODY = 0
"""In place of a seed: there is no such player, as in a bye, or no winner."""
UNKNOWN = -1
"""In place of a seed: an earlier pairing has yet to be decided."""


class Format(StrEnum):
    KNOCKOUT = "knockout"
    ROUND_ROBIN = "round-robin"


class Stage(StrEnum):
    """How far a tournament has come."""

    OPEN = "open"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class PairingState(StrEnum):
    WAITING = "waiting"
    CALLED = "called"
    PLAYING = "playing"
    DECIDED = "decided"


class DecidedBy(StrEnum):
    PLAY = "play"
    BYE = "bye"
    NO_SHOW = "no-show"
    REMOVAL = "removal"
    REFEREE = "referee"
    SEED = "seed"


class TournamentInfo(Event, code=185):
    """A tournament. The stage is `open`, `running`, `finished` or `cancelled`.

    The format is `knockout` or `round-robin`. The options are `name=value`, with commas.
    """

    number: int
    name: str
    game: str
    format: str
    stage: str
    entrants: int
    no_show_seconds: int
    winner: str
    options: str


class TournamentVersion(Event, code=186):
    """What to ask with next, and the server's Unix time. Only a referee is told the key."""

    version: int
    time: int
    key: str


class TournamentEntrant(Event, code=187):
    """An entrant, who replaces any with the same seed. Seeds can change until the start.

    The login of a deleted account is empty. In a knockout, the place is 0 until it is certain.
    """

    seed: int
    login: str
    rating: int
    checked_in: bool
    removed: bool
    place: int
    wins: int
    draws: int
    losses: int
    points: int


class TournamentPairing(Event, code=188):
    """Two entrants who meet, by seed. A seed of 0 is nobody, and -1 is not known yet.

    The state is `waiting`, `called`, `playing` or `decided`. It is decided by `play`, `bye`,
    `no-show`, `removal`, `referee` or, after ten draws, `seed`. With no winner, `play` and
    `referee` mean a draw, and the others that both have lost. Called players must be ready by the
    Unix time `until`. `match_id` names the replay of the last match that they played.
    """

    number: int
    round: int
    first: int
    second: int
    state: str
    winner: int
    decided_by: str
    draws: int
    until: int
    world: str
    room: int
    match_id: str


class TournamentRoom(Event, code=190):
    """Ends the description of a pairing's room. Its match starts when both players are ready."""

    tournament: int
    pairing: int

"""What the server says during a match. Coordinates are map pixels, x right and y down."""

from typing import NamedTuple

from linbound.wire.codes import Code
from linbound.wire.event import Event


class MatchStarted(Event, code=Code.MATCH, tag="start"):
    """A match begins, or is described to a player who returns to it."""

    match_id: str
    mask_hash: str


class SuddenDeath(Event, code=Code.MATCH, tag="sudden death"):
    """Sudden death has begun."""

    kind: str


class Position(Event, code=Code.POSITION):
    """Where a player's mobile stands, and its life."""

    login: str
    x: int
    y: int
    life: int


class Wind(Event, code=Code.WIND):
    """The wind blows towards `angle`: 0 is right, 90 up."""

    power: int
    angle: int


class Turn(Event, code=Code.TURN):
    """A player's turn begins."""

    login: str
    number: int
    seconds: int


class YourTurn(Event, code=Code.YOUR_TURN, tag=""):
    """To one player. The shot or skip that ends the turn answers this message."""


class Shot(Event, code=Code.SHOT):
    """The sender fires."""

    sender: str
    power: int
    angle: int
    weapon: int


class Skipped(Event, code=Code.SKIP):
    """The sender's turn ends without a shot, by choice or because time ran out."""

    sender: str


class Path(Event, code=Code.PATH):
    """A projectile's positions, as x, y, x, y…; a long path continues in further messages."""

    projectile: int
    start_ms: int
    step_ms: int
    coordinates: tuple[int, ...]


class Crater(Event, code=Code.CRATER):
    """Ground within the radius is gone, this long after the shot was fired."""

    x: int
    y: int
    radius: int
    time_ms: int


class Hurt(NamedTuple):
    """The life that one player lost to a shot."""

    login: str
    damage: int


class Damage(Event, code=Code.DAMAGE):
    """What a shot did to each player in the match."""

    players: tuple[Hurt, ...]


class Died(Event, code=Code.DEATH):
    """A player has died or deserted."""

    login: str


class Reward(Event, code=Code.REWARD):
    """Gold and points that the match's result will add."""

    login: str
    name: str
    gold: int
    points: int


class Penalty(Event, code=Code.PENALTY):
    """Gold and points that the match's result will take away."""

    login: str
    name: str
    gold: int
    points: int


class PlayerResult(NamedTuple):
    """One player's outcome. Gold and points are changes to the account."""

    login: str
    team: str
    won: bool
    damage: int
    gold: int
    points: int


class Results(Event, code=Code.RESULTS):
    """The match is over and its result is on disk."""

    players: tuple[PlayerResult, ...]

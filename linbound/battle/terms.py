"""What a match is set up with, and what it tells of each player afterwards."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from linbound.battle.bonuses import Bonuses

DEFAULT_MOBILE = "tank"
RANDOM_MOBILE = "random"


class RoomType(StrEnum):
    """The kinds of match."""

    SOLO = "solo"
    DUO = "duo"
    MULTI = "multi"
    POINTS = "points"


@dataclass(frozen=True)
class Entrant:
    """A player as they come to a match. The second mobile is used only in `duo`."""

    login: str
    team: str
    mobiles: tuple[str, str] = (DEFAULT_MOBILE, DEFAULT_MOBILE)
    items: tuple[str, ...] = ()
    bonuses: Bonuses = field(default_factory=Bonuses)


@dataclass(frozen=True)
class MatchRules:
    """What the host and the room's owner chose. Sudden death follows `sudden_death_turn` turns.

    Items that are not among `allowed_items` are left behind and never fall; None allows all.
    """

    turn_seconds: float
    sudden_death_turn: int
    sudden_death: str
    type: str = RoomType.SOLO
    allowed_items: Collection[str] | None = None
    against_computer: bool = False


class Tally(NamedTuple):
    """One player's statistics for a match. `mobile` is the one that they began with.

    `moves` are the turns that ended in a shot, and `passes` those skipped or timed out.
    """

    kills: int
    deaths: int
    shots: int
    hits: int
    damage: int
    deserted: bool
    mobile: str
    moves: int
    passes: int
    beaten: bool

"""What a match is set up with."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum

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
class Combatant:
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

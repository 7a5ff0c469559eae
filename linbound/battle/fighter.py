"""One member of a match."""

from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from linbound.battle.arsenal import allowed_items, check_loadout, check_mobile
from linbound.battle.balance import Balance, Mobile
from linbound.battle.bonuses import Bonuses, raised
from linbound.battle.terms import RANDOM_MOBILE, Combatant, MatchRules, RoomType
from linbound.battle.terrain import Point
from linbound.wire.match_events import MobileState, Position


@dataclass(slots=True)
class Vehicle:
    """One of a player's mobiles."""

    name: str
    figures: Mobile = field(repr=False)
    max_life: int
    life: int


class Comeback(NamedTuple):
    """Where a dead player drops in, and in how many turns."""

    x: int
    turns: int


@dataclass(slots=True, eq=False)
class Fighter:
    """A player's mobiles, place in the order of turns, and earnings so far."""

    login: str
    team: str
    position: Point
    vehicle: Vehicle
    reserve: Vehicle | None = None
    items: list[str] = field(default_factory=list)
    bonuses: Bonuses = field(default_factory=Bonuses)
    pay_percent: int = 100
    shield: int = 0
    delay: int = 0
    cooldown: int = 0
    timeouts: int = 0
    comeback: Comeback | None = None
    deserted: bool = False
    # What has been spent of the open turn.
    walked: int = 0
    switched: bool = False
    item_in_use: str = ""
    # The record.
    first_mobile: str = ""
    first_life: int = 0
    moves: int = 0
    passes: int = 0
    kills: int = 0
    deaths: int = 0
    shots: int = 0
    hits: int = 0
    damage: int = 0
    damage_from_opponents: int = 0
    killed_by_opponent: bool = False
    gold: int = 0
    points: int = 0

    @property
    def life(self) -> int:
        """The life of the mobile on the field."""
        return self.vehicle.life

    @property
    def alive(self) -> bool:
        """Whether the player is on the field."""
        return self.vehicle.life > 0

    @property
    def in_play(self) -> bool:
        """Whether the player is on the field, or due back on it."""
        return self.vehicle.life > 0 or self.comeback is not None

    @property
    def walk_left(self) -> int:
        """How far the mobile can still go in this turn, or in its next."""
        return max(self.vehicle.figures.walk - self.walked, 0)

    def absorb(self, damage: int) -> int:
        """Let the shield take what it can of a blow, and return how much that was."""
        absorbed = min(damage, self.shield)
        self.shield -= absorbed
        return absorbed

    def hurt(self, damage: int) -> int:
        """Lose life, and return how much was really lost."""
        lost = min(damage, self.vehicle.life)
        self.vehicle.life -= lost
        return lost

    def recharge(self) -> None:
        """Bring the shield back to full."""
        self.shield = max(self.bonuses.shield, 0)

    def switch(self) -> bool:
        """Put the reserve on the field, if there is one. A wreck is not kept."""
        if self.reserve is None:
            return False
        self.vehicle, self.reserve = self.reserve, self.vehicle if self.alive else None
        return True

    def perish(self) -> None:
        """Lose the mobile, and any reserve with it."""
        self.vehicle.life = 0
        self.reserve = self.comeback = None

    def move(self, position: Point, map_height: int) -> None:
        """Come to rest at a position; below the map, that is death."""
        self.position = position
        if position[1] >= map_height:
            self.perish()

    def describe(self) -> Position:
        """The event that tells where the mobile is, and its life."""
        return Position(self.login, *self.position, self.vehicle.life)

    def describe_mobile(self) -> MobileState:
        """The event that tells the rest."""
        vehicle, reserve = self.vehicle, self.reserve
        return MobileState(
            self.login,
            vehicle.name,
            vehicle.max_life,
            vehicle.figures.min_angle,
            vehicle.figures.max_angle,
            self.cooldown,
            self.walk_left,
            self.shield,
            reserve.name if reserve else "",
            reserve.life if reserve else 0,
            reserve is not None and not self.switched,
            self.item_in_use,
            tuple(self.items),
        )


def enlist(
    combatant: Combatant, position: Point, rules: MatchRules, balance: Balance, random: Random
) -> Fighter:
    """Equip a combatant, or raise Refusal for a mobile or a loadout that cannot be."""
    bonuses = combatant.bonuses.within(Bonuses(**balance.bonus_caps.model_dump()))

    def build(name: str, life: int | None = None) -> Vehicle:
        check_mobile(name, balance)
        if name == RANDOM_MOBILE:
            name = random.choice(list(balance.mobiles))
        figures = balance.mobiles[name]
        life = raised(life or figures.life, bonuses.energy)
        return Vehicle(name, figures, life, life)

    allowed = allowed_items(balance, rules.allowed_items)
    items = [item for item in combatant.items if item in allowed]
    check_loadout(items, balance)
    player = Fighter(combatant.login, combatant.team, position, build(combatant.mobiles[0]))
    if rules.type == RoomType.DUO:
        player.reserve = build(combatant.mobiles[1], balance.room_types.reserve_life)
    if rules.against_computer:
        player.pay_percent = balance.pay.against_computer_percent
    player.items, player.bonuses, player.first_mobile = items, bonuses, player.vehicle.name
    player.first_life = player.life
    player.recharge()
    return player

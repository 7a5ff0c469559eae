"""How a computer player aims."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from math import dist, inf, sqrt
from random import Random
from typing import NamedTuple

from linbound.battle.balance import Balance, Blast, Mobile, Weapon
from linbound.battle.ballistics import (
    MAX_ANGLE,
    MAX_POWER,
    Airspace,
    Ending,
    acceleration,
    blast_damage,
    centre,
    direction,
)
from linbound.battle.projectiles import launch, muzzle_velocity
from linbound.battle.targets import burst_by
from linbound.battle.terms import DEFAULT_MOBILE
from linbound.battle.terrain import Point, Terrain
from linbound.battle.volley import bolt_of
from linbound.wire.match_events import Column, Target, Wind

# Degrees above the horizon, towards the mark. Those past 90 rely on the wind to turn the shell.
_ELEVATIONS = (45, 57, 67, 33, 75, 20, 81, 5, 86, 94)
_CORRECTIONS = 2
# A shot that lands further from its mark than this has met something, and is not corrected.
_NEAR_MISS = 450
_FRIENDLY_FIRE_WEIGHT = 2
_KILL_WORTH = 150
# What a point from a target is worth in damage, and damage while there are targets.
_POINT_WORTH = 20
_SIDESHOW_WEIGHT = 0.25
_GOOD_ENOUGH = 0.8
# Standard deviations at an error of 1.
_POWER_BLUR = 0.1
_ANGLE_BLUR = 4


class Body(NamedTuple):
    """A mobile, as one who aims sees it."""

    position: Point
    life: float = inf


class Aim(NamedTuple):
    """A shot, and the good that it would do, in damage. The greater of two is the better."""

    worth: float
    closeness: float
    power: int
    angle: int


@dataclass(frozen=True)
class Outlook:
    """What a player can see. The shooter is not among the friends."""

    terrain: Terrain
    wind: Wind
    foes: Sequence[Body]
    friends: Sequence[Body]
    balance: Balance
    columns: Sequence[Column] = ()
    targets: Sequence[Target] = ()

    def airspace(self, mobile: Mobile) -> Airspace:
        """What this mobile's shells would fly through."""
        bodies = [centre(each.position, self.balance) for each in (*self.foes, *self.friends)]
        bodies += [(target.x, target.y) for target in self.targets]
        pull = acceleration(self.wind, mobile.wind_percent, self.balance.physics)
        return Airspace(self.terrain, bodies, pull, self.columns, self.balance)

    def marks(self, shooter: Point) -> list[tuple[Point, int]]:
        """The points worth hitting, the most tempting first, and each one's worth as a target."""
        prizes = sorted(
            (each for each in self.targets if each.value > 0),
            key=lambda each: (dist(shooter, (each.x, each.y)) + 400) / each.value,
        )
        foes = sorted(self.foes, key=lambda foe: dist(shooter, foe.position) + min(foe.life, 1000))
        return [((each.x, each.y), each.value * _POINT_WORTH) for each in prizes] + [
            (centre(foe.position, self.balance), 0) for foe in foes
        ]


class Gunner:
    """Tries shots of one weapon from one place, changing nothing."""

    def __init__(self, outlook: Outlook, shooter: Body, mobile: Mobile, weapon: Weapon) -> None:
        self._outlook = outlook
        self._shooter = shooter
        self._mobile = mobile
        self._weapon = weapon
        self._bolt = bolt_of(weapon, outlook.balance)
        self._muzzle = centre(shooter.position, outlook.balance)
        self._airspace = outlook.airspace(mobile)
        self._marks = outlook.marks(shooter.position)
        self._quarry = [point for point, _ in self._marks]

    def best_aim(self, marks_tried: int = 2) -> Aim:
        """Run `search` to its end, without a pause."""
        search = self.search(marks_tried)
        while True:
            try:
                next(search)
            except StopIteration as finished:
                aim: Aim = finished.value
                return aim

    def search(self, marks_tried: int) -> Generator[int, None, Aim]:
        """Find the best shot, yielding after each that is tried the work that it took.

        Where no shot reaches a mark, the one that lands nearest is best, to dig towards it.
        """
        best = Aim(-inf, -inf, 0, 0)
        for mark, prize in self._marks[:marks_tried]:
            enough = _GOOD_ENOUGH * (prize or self._weapon.full_damage)
            for angle in angles_towards(mark[0] - self._muzzle[0], self._mobile):
                best = max(best, (yield from self._range_in(mark, angle, enough)))
                if best.worth >= enough:
                    return best
        if best.worth < 0:
            # Thrown away, since every other would hurt one's own side more than the enemy.
            for angle in self._mobile.max_angle, MAX_ANGLE - self._mobile.max_angle, 60, 120:
                if self._mobile.can_aim(angle):
                    aim, _ = self._try(MAX_POWER, angle, self._muzzle)
                    best = max(best, aim)
                    yield self._airspace.take_work()
        return best

    def _range_in(self, mark: Point, angle: int, enough: float) -> Generator[int, None, Aim]:
        """Shoot at a mark, then beside it by as much as a bounce or the weather took that off."""
        best, x = Aim(-inf, -inf, 0, angle), mark[0]
        for _ in range(1 + _CORRECTIONS):
            power = power_to_reach(self._airspace, self._muzzle, (x, mark[1]), angle)
            if power is None:
                break
            aim, landed_x = self._try(power, angle, mark)
            yield self._airspace.take_work()
            if aim <= best:
                break
            best = aim
            if aim.worth >= enough or abs(landed_x - mark[0]) > _NEAR_MISS:
                break
            x -= (landed_x - mark[0]) * 3 // 4
        return best

    def _try(self, power: int, angle: int, mark: Point) -> tuple[Aim, int]:
        """Return a shot's merit, and the column where it lands."""
        weapon, airspace = self._weapon, self._airspace
        velocity = muzzle_velocity(airspace, power, angle)
        flights = launch(airspace, weapon, self._muzzle, velocity, self._quarry)
        impacts = [each.points[-1] for each in flights if each.ending is Ending.BURST]
        bursts: list[tuple[Point, Blast]] = [(impact, weapon) for impact in impacts]
        if weapon.bolt:
            bursts += [(at, self._bolt) for x, _ in impacts if (at := airspace.strike(x))]
        ends = impacts or [flights[-1].points[-1]]
        end = sum(x for x, _ in ends) // len(ends), sum(y for _, y in ends) // len(ends)
        aim = Aim(self._worth(bursts), -dist(end, mark), power, angle)
        return aim, end[0]

    def _worth(self, bursts: list[tuple[Point, Blast]]) -> float:
        outlook = self._outlook
        gain = sum(self._harm(foe, bursts) for foe in outlook.foes)
        loss = sum(self._harm(friend, bursts) for friend in (self._shooter, *outlook.friends))
        worth = gain - _FRIENDLY_FIRE_WEIGHT * loss
        if not outlook.targets:
            return worth
        taken = {
            each for at, _ in bursts for each in burst_by(at, outlook.targets, outlook.balance)
        }
        return _SIDESHOW_WEIGHT * worth + _POINT_WORTH * sum(each.value for each in taken)

    def _harm(self, body: Body, bursts: list[tuple[Point, Blast]]) -> float:
        terrain, balance = self._outlook.terrain, self._outlook.balance
        (x, y), damage = body.position, 0
        for at, blast in bursts:
            damage += blast_damage(at, body.position, blast, balance) * self._weapon.shells
            if dist(at, body.position) <= blast.crater_radius:
                depth = round(sqrt(blast.crater_radius**2 - (at[0] - x) ** 2))
                if terrain.floor(x, max(at[1] + depth + 1, y)) == terrain.height:
                    return min(body.life, 1000) + _KILL_WORTH
        return damage if damage < body.life else body.life + _KILL_WORTH


def choose_shot(
    terrain: Terrain,
    shooter: Point,
    targets: Sequence[Point],
    friends: Sequence[Point],
    wind: Wind,
    balance: Balance,
    random: Random,
    error: float = 0.0,
    weapon: int = 1,
    mobile: str = DEFAULT_MOBILE,
    columns: Sequence[Column] = (),
) -> tuple[int, int]:
    """Return the power and angle that do most to the targets and least to one's own side.

    Positions are as the server announces them. `error`, from 0 to 1, blurs the aim.
    """
    mates = [Body(position) for position in friends if position != shooter]
    outlook = Outlook(terrain, wind, list(map(Body, targets)), mates, balance, columns)
    figures = balance.mobiles[mobile]
    gunner = Gunner(outlook, Body(shooter), figures, balance.weapon(mobile, weapon))
    return blur(gunner.best_aim(), error, figures, random)


def blur(aim: Aim, error: float, mobile: Mobile, random: Random) -> tuple[int, int]:
    """The power and angle that an unsteady hand makes of an aim, within what the gun can do."""
    power = round(aim.power * random.gauss(1, error * _POWER_BLUR))
    angle = round(random.gauss(aim.angle, error * _ANGLE_BLUR))
    elevation = min(max(min(angle, MAX_ANGLE - angle), mobile.min_angle), mobile.max_angle)
    return min(max(power, 0), MAX_POWER), MAX_ANGLE - elevation if angle > 90 else elevation


def angles_towards(offset_x: int, mobile: Mobile) -> Iterator[int]:
    """The angles worth trying at something that far to the right, the likeliest first."""
    for elevation in dict.fromkeys((*_ELEVATIONS, mobile.max_angle)):
        if mobile.can_aim(elevation):
            yield elevation if offset_x >= 0 else MAX_ANGLE - elevation


def power_to_reach(airspace: Airspace, muzzle: Point, mark: Point, angle: int) -> int | None:
    """Solve mark - muzzle = speed * direction * t + pull * t² / 2, where it has a solution."""
    x, y = mark[0] - muzzle[0], mark[1] - muzzle[1]
    along_x, along_y = direction(angle)
    pull_x, pull_y = airspace.pull
    # Across the line of fire only the acceleration moves the shell, which gives the time.
    offset_across = along_x * y - along_y * x
    pull_across = along_x * pull_y - along_y * pull_x
    if offset_across * pull_across <= 0:
        return None
    time = sqrt(2 * offset_across / pull_across)
    speed = (along_x * x + along_y * y) / time - (along_x * pull_x + along_y * pull_y) * time / 2
    if speed <= 0:
        return None
    return min(round(MAX_POWER * speed / airspace.balance.physics.full_power_speed), MAX_POWER)

"""How a computer player aims."""

from collections.abc import Iterator, Sequence
from math import dist, sqrt
from random import Random

from linbound.battle.balance import Balance, Physics
from linbound.battle.ballistics import (
    MAX_ANGLE,
    MAX_POWER,
    Airspace,
    acceleration,
    blast_damage,
    direction,
)
from linbound.battle.terrain import Point, Terrain
from linbound.wire.match_events import Wind

# Degrees above the horizon, towards the target. Those past 90 rely on the wind to turn the shell.
_ELEVATIONS = (45, 55, 63, 35, 70, 25, 76, 12, 81, 0, 85, 88, 92, 96)
_TARGETS_TRIED = 2
_FRIENDLY_FIRE_WEIGHT = 2
_GOOD_ENOUGH = 0.9
# Standard deviations at an error of 1.
_POWER_BLUR = 0.1
_ANGLE_BLUR = 4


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
) -> tuple[int, int]:
    """Return the power and angle that do most to the targets and least to one's own side.

    Positions are as the server announces them. Where no shot reaches a target, the one that
    lands nearest is chosen, to dig towards it. `error`, from 0 to 1, blurs the aim.
    """
    shell = balance.weapon("tank", weapon)
    others = [position for position in (*targets, *friends) if position != shooter]
    airspace = Airspace(terrain, others, wind, balance)

    def worth(power: int, angle: int) -> tuple[int, float]:
        points, hit = airspace.fly(shooter, power, angle)
        end = points[-1]
        gain = sum(blast_damage(end, target, shell, balance) for target in targets)
        loss = sum(blast_damage(end, friend, shell, balance) for friend in {shooter, *friends})
        miss = min((dist(end, target) for target in targets), default=0.0)
        return (gain - _FRIENDLY_FIRE_WEIGHT * loss if hit else 0), -miss

    tried = {}
    for shot in _candidates(shooter, targets, wind, balance.physics):
        tried[shot] = worth(*shot)
        if tried[shot][0] >= _GOOD_ENOUGH * shell.damage:
            break
    power, angle = max(tried, key=tried.__getitem__)
    power = round(power * random.gauss(1, error * _POWER_BLUR))
    angle = round(random.gauss(angle, error * _ANGLE_BLUR))
    return min(max(power, 0), MAX_POWER), min(max(angle, 0), MAX_ANGLE)


def _candidates(
    shooter: Point, targets: Sequence[Point], wind: Wind, physics: Physics
) -> Iterator[tuple[int, int]]:
    for x, y in sorted(targets, key=lambda target: dist(shooter, target))[:_TARGETS_TRIED]:
        offset = x - shooter[0], y - shooter[1]
        for elevation in _ELEVATIONS:
            angle = elevation if offset[0] >= 0 else MAX_ANGLE - elevation
            if power := _power_to_reach(offset, angle, wind, physics):
                yield min(power, MAX_POWER), angle
    # Shots thrown away, for when every other would hurt one's own side more than the enemy.
    for angle in 60, 120, 90:
        yield MAX_POWER, angle


def _power_to_reach(offset: Point, angle: int, wind: Wind, physics: Physics) -> int | None:
    """Solve offset = speed * direction * t + acceleration * t² / 2, where it has a solution."""
    x, y = offset
    along_x, along_y = direction(angle)
    pull_x, pull_y = acceleration(wind, physics)
    # Across the line of fire only the acceleration moves the shell, which gives the time.
    offset_across = along_x * y - along_y * x
    pull_across = along_x * pull_y - along_y * pull_x
    if offset_across * pull_across <= 0:
        return None
    time = sqrt(2 * offset_across / pull_across)
    speed = (along_x * x + along_y * y) / time - (along_x * pull_x + along_y * pull_y) * time / 2
    return round(MAX_POWER * speed / physics.full_power_speed) if speed > 0 else None

"""Where a shell flies, what stops it, and how much its blast hurts."""

from collections.abc import Iterator, Sequence
from itertools import count
from math import cos, dist, radians, sin
from typing import NamedTuple

from linbound.battle.balance import Balance, Physics, Weapon
from linbound.battle.terrain import Point, Terrain, disc_rows, first_row, rows, strips_between
from linbound.wire.match_events import Wind

MAX_POWER = 1000
MAX_ANGLE = 180
STEP_MS = 50
# A shell this far past a side of the map is lost; nearer, the wind may still bring it back.
SIDE_MARGIN = 400


class Flight(NamedTuple):
    """A shell's position every STEP_MS. If it hit something, the last is where."""

    points: list[Point]
    hit: bool


def centre(position: Point, balance: Balance) -> Point:
    """The middle of the mobile that stands at a position."""
    return position[0], position[1] - balance.physics.mobile_radius


def direction(angle: int) -> tuple[float, float]:
    """The unit vector of an angle in degrees, with y down."""
    return cos(radians(angle)), -sin(radians(angle))


def acceleration(wind: Wind, physics: Physics) -> tuple[float, float]:
    """What gravity and the wind together do to a shell, in pixels per second squared."""
    x, y = direction(wind.angle)
    pull = wind.power * physics.wind_pull
    return pull * x, pull * y + physics.gravity


def blast_damage(impact: Point, position: Point, weapon: Weapon, balance: Balance) -> int:
    """What one shell does to the mobile that stands at a position."""
    gap = max(0.0, dist(impact, centre(position, balance)) - balance.physics.mobile_radius)
    return max(0, round(weapon.damage * (1 - gap / weapon.blast_radius)))


class Airspace:
    """All that a shell can meet: the ground, the wind, and the mobiles but the shooter's own."""

    def __init__(
        self, terrain: Terrain, positions: Sequence[Point], wind: Wind, balance: Balance
    ) -> None:
        self._terrain = terrain
        self._balance = balance
        self._acceleration = acceleration(wind, balance.physics)
        self._radius = radius = balance.physics.mobile_radius
        self._centres = [centre(position, balance) for position in positions]
        self._strips = dict(enumerate(terrain.mask.strips))
        for x, y in self._centres:
            for strip in strips_between(x - radius, x + radius):
                self._strips[strip] = self._strips.get(strip, 0) | rows(y - radius, y + radius)

    def fly(self, shooter: Point, power: int, angle: int) -> Flight:
        """Follow a shell until it hits something or is lost."""
        width, height = self._terrain.width, self._terrain.height
        start = centre(shooter, self._balance)
        points = [start]
        for end in self._trajectory(start, power, angle):
            if (start[1] >= 0 or end[1] >= 0) and (impact := self._impact(start, end)):
                return Flight([*points, impact], hit=True)
            points.append(end)
            if end[1] >= height or not -SIDE_MARGIN < end[0] < width + SIDE_MARGIN:
                break
            start = end
        return Flight(points, hit=False)

    def _trajectory(self, origin: Point, power: int, angle: int) -> Iterator[Point]:
        speed = self._balance.physics.full_power_speed * power / MAX_POWER
        x, y = origin
        speed_x, speed_y = (speed * part for part in direction(angle))
        half_x, half_y = (part / 2 for part in self._acceleration)
        for step in count(1):
            t = step * STEP_MS / 1000
            yield round(x + (speed_x + half_x * t) * t), round(y + (speed_y + half_y * t) * t)

    def _impact(self, start: Point, end: Point) -> Point | None:
        (x0, y0), (x1, y1) = start, end
        left, right = (x0, x1) if x0 < x1 else (x1, x0)
        crossed = rows(y0, y1) if y0 < y1 else rows(y1, y0)
        for strip in strips_between(left, right):
            if self._strips.get(strip, 0) & crossed:
                break
        else:
            return None
        radius = self._radius
        near = [(x, y) for x, y in self._centres if left - radius <= x <= right + radius]
        return self._sweep(start, end, near)

    def _sweep(self, start: Point, end: Point, centres: list[Point]) -> Point | None:
        """The first pixel in the way on a straight line.

        Each column is entered at the row where the last was left, so that not even a diagonal
        line of single pixels lets a shell through.
        """
        (x0, y0), (x1, y1) = start, end
        step = 1 if x1 >= x0 else -1
        columns = range(x0, x1 + step, step)
        slope = (y1 - y0) / len(columns)
        falling = y1 >= y0
        ground = self._terrain.ground
        entered = y0
        for done, x in enumerate(columns, 1):
            exited = y0 + round(slope * done)
            crossed = rows(entered, exited) if falling else rows(exited, entered)
            met = ground(x, crossed)
            for centre_x, centre_y in centres:
                met |= crossed & disc_rows(x - centre_x, centre_y, self._radius)
            if met:
                return x, first_row(met) if falling else met.bit_length() - 1
            entered = exited
        return None

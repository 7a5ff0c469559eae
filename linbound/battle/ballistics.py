"""How a shell falls through wind and weather, what stops it, and how much its blast hurts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import cos, dist, radians, sin

from linbound.battle.balance import Balance, Blast, Physics
from linbound.battle.terrain import (
    STRIP_WIDTH,
    Point,
    Terrain,
    disc_rows,
    first_row,
    rows,
    strips_between,
)
from linbound.battle.weather import WeatherKind
from linbound.wire.match_events import Column, Wind

MAX_POWER = 1000
MAX_ANGLE = 180
STEP_MS = 50
# A shell this far past a side of the map is lost; nearer, the wind may still bring it back.
SIDE_MARGIN = 400
# So is one that has flown this many steps, which keeps work and coordinates small.
MAX_STEPS = 300

_STEP = STEP_MS / 1000

Vector = tuple[float, float]


class Ending(StrEnum):
    """How a flight ends."""

    BURST = "burst"
    SPLIT = "split"
    LAND = "land"
    LOST = "lost"


@dataclass(slots=True)
class Flight:
    """A projectile's position every STEP_MS, and the kinds of weather that it has met."""

    points: list[Point]
    first_step: int = 0
    weather: frozenset[str] = frozenset()
    ending: Ending = Ending.LOST

    @property
    def last_step(self) -> int:
        """When the flight ends, counted from the firing of its shell."""
        return self.first_step + len(self.points) - 1


def centre(position: Point, balance: Balance) -> Point:
    """The middle of the mobile that stands at a position."""
    return position[0], position[1] - balance.physics.mobile_radius


def direction(angle: float) -> Vector:
    """The unit vector of an angle in degrees, with y down."""
    return cos(radians(angle)), -sin(radians(angle))


def acceleration(wind: Wind, wind_percent: int, physics: Physics) -> Vector:
    """What gravity and the wind together do to a shell, in pixels per second squared."""
    x, y = direction(wind.angle)
    pull = wind.power * physics.wind_pull * wind_percent / 100
    return pull * x, pull * y + physics.gravity


def blast_damage(impact: Point, position: Point, blast: Blast, balance: Balance) -> int:
    """What one burst does to the mobile that stands at a position."""
    radius = balance.physics.mobile_radius
    gap = dist(impact, (position[0], position[1] - radius)) - radius
    if gap >= blast.blast_radius:
        return 0
    return round(blast.damage * (1 - max(gap, 0) / blast.blast_radius))


class Airspace:
    """All that a shell can meet. `bodies` are the centres of targets and of other mobiles."""

    def __init__(
        self,
        terrain: Terrain,
        bodies: Iterable[Point],
        pull: Vector,
        columns: Sequence[Column],
        balance: Balance,
    ) -> None:
        self.terrain = terrain
        self.bodies = list(bodies)
        self.pull = pull
        self.balance = balance
        self._work = 0
        self._columns = columns
        self._radius = radius = balance.physics.mobile_radius
        self._strips = dict(enumerate(terrain.mask.strips))
        for x, y in self.bodies:
            for strip in strips_between(x - radius, x + radius):
                self._strips[strip] = self._strips.get(strip, 0) | rows(y - radius, y + radius)

    def glide(
        self,
        flight: Flight,
        velocity: Vector,
        until: Callable[[Point, float], bool] | None = None,
    ) -> Vector | None:
        """Carry a flight on until it bursts, or `until` its position and downward speed say so.

        Return the velocity there, or None if the projectile is lost.
        """
        points = flight.points
        start = points[-1]
        x: float = start[0]
        y: float = start[1]
        speed_x, speed_y = velocity
        gain_x, gain_y = self.pull[0] * _STEP, self.pull[1] * _STEP
        right, bottom = self.terrain.width + SIDE_MARGIN, self.terrain.height
        ahead = self._weather_ahead(flight)
        flight.ending = Ending.LOST
        for _ in range(MAX_STEPS - flight.last_step):
            self._work += 1
            x += (speed_x + gain_x / 2) * _STEP
            y += (speed_y + gain_y / 2) * _STEP
            speed_x += gain_x
            speed_y += gain_y
            for column in ahead:
                _, low, high = column
                if (x >= low or start[0] >= low) and (x <= high or start[0] <= high):
                    x, speed_x, speed_y = self._enter(column, flight, x, speed_x, speed_y)
                    ahead.remove(column)
                    break
            end = round(x), round(y)
            if (start[1] >= 0 or end[1] >= 0) and (impact := self.impact(start, end)):
                points.append(impact)
                flight.ending = Ending.BURST
                return speed_x, speed_y
            points.append(end)
            if y >= bottom or not -SIDE_MARGIN < x < right:
                break
            if until and until(end, speed_y):
                return speed_x, speed_y
            start = end
        return None

    def take_work(self) -> int:
        """The steps flown and columns searched since the last call: a clock that a seed repeats."""
        work, self._work = self._work, 0
        return work

    def touches_body(self, point: Point, margin: int = 1) -> bool:
        """Whether a point is within the margin of a mobile or a target."""
        return any(dist(point, body) <= self._radius + margin for body in self.bodies)

    def strike(self, x: int) -> Point | None:
        """What lightning that comes down a column hits."""
        return self.impact((x, 0), (x, self.terrain.height))

    def impact(self, start: Point, end: Point) -> Point | None:
        """The first pixel in the way on a straight line, if there is one."""
        (x0, y0), (x1, y1) = start, end
        left, right = (x0, x1) if x0 < x1 else (x1, x0)
        crossed = rows(y0, y1) if y0 < y1 else rows(y1, y0)
        for strip in range(left // STRIP_WIDTH, right // STRIP_WIDTH + 1):
            if self._strips.get(strip, 0) & crossed:
                break
        else:
            return None
        radius = self._radius
        near = [(x, y) for x, y in self.bodies if left - radius <= x <= right + radius]
        return self._sweep(start, end, near)

    def _weather_ahead(self, flight: Flight) -> list[Column]:
        """Each column acts on a projectile once, and a mirror only on one from outside."""
        x = flight.points[-1][0]
        return [
            column
            for column in self._columns
            if column.kind not in flight.weather
            and not (column.kind == WeatherKind.MIRROR and column.left <= x <= column.right)
        ]

    def _enter(
        self, column: Column, flight: Flight, x: float, speed_x: float, speed_y: float
    ) -> tuple[float, float, float]:
        flight.weather |= {column.kind}
        if column.kind == WeatherKind.MIRROR:
            face = column.left if flight.points[-1][0] < column.left else column.right
            return 2 * face - x, -speed_x, speed_y
        if column.kind == WeatherKind.HURRICANE:
            return x, speed_x, speed_y - self.balance.weather.hurricane_lift
        return x, speed_x, speed_y

    def _sweep(self, start: Point, end: Point, centres: list[Point]) -> Point | None:
        """Test every pixel of a line.

        Each column is entered at the row where the last was left, so that not even a diagonal
        line of single pixels lets a shell through.
        """
        (x0, y0), (x1, y1) = start, end
        step = 1 if x1 >= x0 else -1
        columns = range(x0, x1 + step, step)
        self._work += len(columns)
        slope = (y1 - y0) / len(columns)
        falling = y1 >= y0
        ground = self.terrain.ground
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

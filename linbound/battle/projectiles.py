"""The tricks of the weapons: splitting, homing, bouncing, rolling and burrowing."""

from collections.abc import Sequence
from math import dist, hypot

from linbound.battle.balance import Weapon
from linbound.battle.ballistics import MAX_POWER, Airspace, Ending, Flight, Vector, direction
from linbound.battle.terrain import Point

# In pixels a step.
_DIVE_SPEED = 36
_ROLL_SPEED = 10
_BURROW_SPEED = 10
# The most that a rolling projectile rises or sinks in a step, and how high it rides.
_ROLL_CLIMB = 24
_ROLL_HEIGHT = 6
_SOONEST_SPLIT = 4
_RING = [(5, 0), (4, 4), (0, 5), (-4, 4), (-5, 0), (-4, -4), (0, -5), (4, -4)]


def muzzle_velocity(airspace: Airspace, power: int, angle: float) -> Vector:
    """How a shell leaves the gun."""
    speed = airspace.balance.physics.full_power_speed * power / MAX_POWER
    x, y = direction(angle)
    return speed * x, speed * y


def launch(
    airspace: Airspace, weapon: Weapon, muzzle: Point, velocity: Vector, quarry: Sequence[Point]
) -> list[Flight]:
    """Follow one shell and then its fragments, changing nothing. `quarry` is what it homes on."""
    shell = Flight([muzzle])
    if weapon.fragments == 1:
        _follow(airspace, weapon, shell, velocity, quarry)
        return [shell]
    at_top = airspace.glide(
        shell, velocity, lambda _, falling: falling >= 0 and shell.last_step >= _SOONEST_SPLIT
    )
    if at_top is None or shell.ending is Ending.BURST:
        return [shell]
    shell.ending = Ending.SPLIT
    fragments = []
    for offset in fan(weapon.fragments, weapon.scatter):
        fragment = Flight([shell.points[-1]], shell.last_step, shell.weather)
        _follow(airspace, weapon, fragment, (at_top[0] + offset, at_top[1]), quarry)
        fragments.append(fragment)
    return [shell, *sorted(fragments, key=lambda fragment: fragment.last_step)]


def fan(count: int, gap: int) -> list[float]:
    """Offsets that lie evenly about zero."""
    return [(index - (count - 1) / 2) * gap for index in range(count)]


def _follow(
    airspace: Airspace, weapon: Weapon, flight: Flight, velocity: Vector, quarry: Sequence[Point]
) -> None:
    def senses(point: Point, _: float) -> bool:
        return any(dist(point, each) <= weapon.homing for each in quarry)

    for bounces_left in range(weapon.bounces, -1, -1):
        arrival = airspace.glide(flight, velocity, senses if weapon.homing else None)
        if arrival is None:
            return
        if flight.ending is not Ending.BURST:
            _dive(airspace, flight, min(quarry, key=lambda each: dist(flight.points[-1], each)))
            return
        if airspace.touches_body(flight.points[-1]):
            return
        velocity = arrival
        if not bounces_left or not (rebound := _bounce(airspace, flight, arrival)):
            break
        velocity = rebound
    if weapon.roll:
        _roll(airspace, flight, 1 if velocity[0] >= 0 else -1, weapon.roll)
    elif weapon.burrow:
        _burrow(airspace, flight, velocity, weapon.burrow)


def _dive(airspace: Airspace, flight: Flight, goal: Point) -> None:
    x, y = flight.points[-1]
    steps = int(dist((x, y), goal) // _DIVE_SPEED) + 1
    flight.ending = Ending.BURST
    for step in range(1, steps + 1):
        end = x + (goal[0] - x) * step // steps, y + (goal[1] - y) * step // steps
        impact = airspace.impact(flight.points[-1], end)
        flight.points.append(impact or end)
        if impact:
            return


def _bounce(airspace: Airspace, flight: Flight, velocity: Vector) -> Vector | None:
    """Lift the projectile clear of the ground and return its new velocity, unless it is wedged."""
    x, y = flight.points[-1]
    air = [(dx, dy) for dx, dy in _RING if not airspace.terrain.solid(x + dx, y + dy)]
    outward = sum(dx for dx, _ in air), sum(dy for _, dy in air)
    if not (length := hypot(*outward)):
        return None
    out_x, out_y = outward[0] / length, outward[1] / length
    clear = round(x + 3 * out_x), round(y + 3 * out_y)
    if airspace.terrain.solid(*clear):
        return None
    flight.points[-1] = clear
    into = min(velocity[0] * out_x + velocity[1] * out_y, 0)
    kept = airspace.balance.physics.bounce_percent / 100
    return kept * (velocity[0] - 2 * into * out_x), kept * (velocity[1] - 2 * into * out_y)


def _roll(airspace: Airspace, flight: Flight, heading: int, distance: int) -> None:
    """Run along the ground, up to a body, a wall or a cliff."""
    x, y = flight.points[-1]
    for _ in range(distance // _ROLL_SPEED):
        x += heading * _ROLL_SPEED
        floor = airspace.terrain.floor(x, y - _ROLL_CLIMB)
        if abs(floor - y) >= _ROLL_CLIMB or floor == airspace.terrain.height:
            return
        y = floor
        flight.points.append((x, y - _ROLL_HEIGHT))
        if airspace.touches_body(flight.points[-1], _ROLL_HEIGHT):
            return


def _burrow(airspace: Airspace, flight: Flight, velocity: Vector, distance: int) -> None:
    """Go straight on through the ground, up to a body."""
    x, y = flight.points[-1]
    scale = _BURROW_SPEED / (hypot(*velocity) or 1)
    for step in range(1, distance // _BURROW_SPEED + 1):
        point = round(x + velocity[0] * scale * step), round(y + velocity[1] * scale * step)
        flight.points.append(point)
        if airspace.touches_body(point):
            return

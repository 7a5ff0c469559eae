"""How a mobile moves over the ground."""

from itertools import chain

from linbound.battle.balance import Balance, Mobile
from linbound.battle.ballistics import STEP_MS
from linbound.battle.terrain import Point, Terrain
from linbound.wire.match_events import Walked

# A walk is shown at this many pixels a step. The longest then fits in one message.
_STRIDE = 8


def walk(
    terrain: Terrain, start: Point, goal_x: int, allowance: int, mobile: Mobile, balance: Balance
) -> tuple[list[Point], int]:
    """Go towards a column. Return each position from the start on, and the allowance spent.

    The walk ends before a wall or a low roof, and after a fall from a ledge. A mobile that
    falls off the map ends with the map's height as its y.
    """
    x, y = start
    trail, spent = [start], 0
    step = 1 if goal_x > x else -1
    height = 2 * balance.physics.mobile_radius
    while x != goal_x and y < terrain.height:
        floor = terrain.floor(x + step, y - height)
        rise = y - floor
        cost = 1 + max(rise, 0)
        if rise > min(mobile.climb, height - 1) or spent + cost > allowance:
            break
        if rise > 0 and terrain.floor(x + step, floor - height) < floor:
            break
        x, y, spent = x + step, floor, spent + cost
        trail.append((x, y))
        if -rise > mobile.climb:
            break
    return trail, spent


def describe_walk(login: str, trail: list[Point]) -> Walked:
    """The event from which clients animate a walk."""
    return Walked(login, STEP_MS, tuple(chain(*trail[:-1:_STRIDE], trail[-1])))

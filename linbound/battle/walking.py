"""How a mobile moves over the ground."""

from linbound.battle.balance import Mobile
from linbound.battle.terrain import Point, Terrain


def walk(
    terrain: Terrain, start: Point, goal_x: int, allowance: int, mobile: Mobile
) -> tuple[Point, int]:
    """Go towards a column, and return the position reached and the allowance that is left.

    The walk ends before a wall or a low roof, and after a fall from a ledge. A mobile that
    falls off the map ends with the map's height as its y.
    """
    x, y = start
    step = 1 if goal_x > x else -1
    height = 32
    while x != goal_x and y < terrain.height:
        floor = terrain.floor(x + step, y - height)
        rise = y - floor
        cost = 1 + max(rise, 0)
        if rise > mobile.climb or cost > allowance:
            break
        if rise > 0 and terrain.floor(x + step, floor - height) < floor:
            break
        x, y, allowance = x + step, floor, allowance - cost
        if -rise > mobile.climb:
            break
    return (x, y), allowance

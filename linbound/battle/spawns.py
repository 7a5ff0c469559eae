"""Where players begin a match, and where things that come from the sky land."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random

from linbound.battle.balance import Balance
from linbound.battle.terrain import Mask, Point, Terrain, first_row, rows

MAX_PLAYERS = 8

_SPACING = 16
_HEADROOM = 64
_FOOTING_DEPTH = 12
_FOOTING_REACH = 8
# Three places a player keep neighbours from overlapping.
FEWEST_PLACES = 3 * MAX_PLAYERS


@lru_cache(maxsize=256)
def standing_places(mask: Mask) -> tuple[Point, ...]:
    """The firm places, or ValueError if a full room would not fit."""
    if len(places := firm_places(mask)) < FEWEST_PLACES:
        raise ValueError(f"there is too little level ground for {MAX_PLAYERS} players to stand on")
    return tuple(places)


def firm_places(mask: Mask) -> list[Point]:
    """Firm, fairly level spots from left to right.

    They lie under open sky, unless the map is so roofed over that too few do.
    """
    columns = range(_SPACING, mask.width - _SPACING, _SPACING)
    places = [place for x in columns if (place := next(_places_in_column(mask, x), None))]
    in_the_open = [(x, y) for x, y in places if y == first_row(mask.columns[x])]
    return in_the_open if len(in_the_open) >= FEWEST_PLACES else places


def choose_spawns(mask: Mask, players: int, random: Random) -> list[Point]:
    """One spot for each player, left to right, from the middle of equal shares of the ground."""
    places = standing_places(mask)
    share = len(places) / players
    return [places[int(share * (seat + random.uniform(1 / 3, 2 / 3)))] for seat in range(players)]


def _places_in_column(mask: Mask, x: int) -> Iterator[Point]:
    column = mask.columns[x]
    sides = mask.columns[x - _FOOTING_REACH], mask.columns[x + _FOOTING_REACH]
    surfaces = column & ~(column << 1) & ~rows(0, _HEADROOM - 1)
    while surfaces:
        y = first_row(surfaces)
        surfaces &= surfaces - 1
        footing = rows(y, y + _FOOTING_DEPTH - 1)
        if (
            column & rows(y - _HEADROOM, y + _FOOTING_DEPTH - 1) == footing
            and all(side & footing for side in sides)
            and not any(side & rows(y - _HEADROOM, y - _FOOTING_DEPTH) for side in sides)
        ):
            yield x, y


def landing_place(terrain: Terrain, x: int, balance: Balance) -> Point | None:
    """Where something that drops in at x comes to rest, if there is ground for it."""
    y = terrain.footing(x, 0, 2 * balance.physics.mobile_radius)
    return None if y is None else (x, y)


def nearest_landing_place(terrain: Terrain, x: int, balance: Balance) -> Point | None:
    """The landing place at x or close to it. None if the ground is all but shot away."""
    for offset in range(0, terrain.width, _SPACING):
        for column in x + offset, x - offset:
            if place := landing_place(terrain, column, balance):
                return place
    return None


def random_column(terrain: Terrain, random: Random) -> int:
    """A column that had firm ground when the match began."""
    return random.choice(standing_places(terrain.mask))[0]

"""The wind, and the columns of weather that shells fly through."""

from enum import StrEnum
from random import Random

from linbound.battle.balance import Physics, WeatherFigures
from linbound.wire.match_events import Column, Wind


class WeatherKind(StrEnum):
    """What a column does to a shell."""

    HURRICANE = "hurricane"
    THUNDER = "thunder"
    MIRROR = "mirror"
    FORCE = "force"


def draw_wind(physics: Physics, random: Random) -> Wind:
    """A wind from any quarter."""
    return Wind(random.randint(0, physics.strongest_wind), random.randrange(360))


def draw_columns(map_width: int, figures: WeatherFigures, random: Random) -> tuple[Column, ...]:
    """None or more columns from left to right, each of another kind, and apart."""
    lanes = range(figures.width, map_width - 2 * figures.width, 2 * figures.width)
    count = random.randint(0, min(figures.most_columns, len(lanes)))
    kinds = random.sample(list(WeatherKind), count)
    return tuple(
        Column(kind.value, left, left + figures.width - 1)
        for kind, left in zip(kinds, sorted(random.sample(lanes, count)), strict=True)
    )

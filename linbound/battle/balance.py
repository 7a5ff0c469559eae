"""The figures that tune the game. balance.ini holds their values and says what each means."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, model_validator

SUPER_SHOT = 55


class _Figures(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Physics(_Figures):
    """How shells fly. The bounds keep every flight short and its coordinates small."""

    gravity: Annotated[int, Field(ge=100, le=5000)]
    full_power_speed: Annotated[int, Field(ge=100, le=3000)]
    wind_pull: NonNegativeInt
    strongest_wind: NonNegativeInt
    turns_per_wind: PositiveInt

    @model_validator(mode="after")
    def _shells_come_down(self) -> Self:
        if 2 * self.wind_pull * self.strongest_wind > self.gravity:
            raise ValueError("wind_pull times strongest_wind must be at most half of gravity")
        return self


class Mobile(_Figures):
    """What a player drives."""

    life: PositiveInt
    radius: PositiveInt
    walk: NonNegativeInt
    climb: NonNegativeInt


class Weapon(_Figures):
    """What one choice of weapon fires, and its cost."""

    shells: PositiveInt
    damage: PositiveInt
    blast_radius: PositiveInt
    crater_radius: PositiveInt
    delay: PositiveInt


class Turns(_Figures):
    """The cost of time, and the limits on stalling."""

    skip_delay: PositiveInt
    delay_per_second: NonNegativeInt
    super_shot_cooldown: NonNegativeInt
    timeouts_to_desert: PositiveInt


class SuddenDeathFigures(_Figures):
    """What brings a long match to its end."""

    bigbomb_percent: PositiveInt
    turns_before_drain: NonNegativeInt
    drain: PositiveInt


class Prize(_Figures):
    """A reward or penalty. Those that are earned by damage need at least `damage`."""

    gold: NonNegativeInt
    points: NonNegativeInt = 0
    damage: NonNegativeInt = 0


class Balance(_Figures):
    """Every figure of the game."""

    physics: Physics
    mobile: Mobile
    turns: Turns
    sudden_death: SuddenDeathFigures
    weapons: dict[int, Weapon]
    shot_rewards: dict[str, Prize]
    match_rewards: dict[str, Prize]
    rewards: dict[str, Prize]
    penalties: dict[str, Prize]

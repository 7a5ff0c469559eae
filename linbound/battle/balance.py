"""The figures that tune the game. balance.ini holds their values and says what each means.

The bounds see to it that, whatever a host chooses, every match ends, a shot takes little work,
and every message fits in a datagram.
"""

from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from linbound.wire.text import require_printable, whole_number

SUPER_SHOT = 55
WEAPONS = (1, 2, SUPER_SHOT)
MAX_PROJECTILES = 8


def _printable(text: str) -> str:
    # Pasted text has no-break spaces, and long text is wrapped.
    return require_printable(" ".join(text.split()))


Name = Annotated[str, Field(min_length=1, max_length=24), AfterValidator(_printable)]
Description = Annotated[str, Field(max_length=160), AfterValidator(_printable)]
Amount = Annotated[int, Field(ge=0, le=10_000)]
Delay = Annotated[int, Field(ge=100, le=10_000)]
Life = Annotated[int, Field(ge=10, le=10_000)]
Distance = Annotated[int, Field(ge=0, le=500)]
Radius = Annotated[int, Field(ge=1, le=200)]
Percent = Annotated[int, Field(ge=0, le=100)]
Elevation = Annotated[int, Field(ge=0, le=90)]
Count = Annotated[int, Field(ge=1, le=MAX_PROJECTILES)]
TurnCount = Annotated[int, Field(ge=0, le=100)]
Interval = Annotated[int, Field(ge=1, le=100)]
Cap = Annotated[int, Field(ge=0, le=75)]


class Mismatch(ValueError):
    """Figures of one section that are each fine, but not together."""

    def __init__(self, cause: str, *keys: str) -> None:
        super().__init__(cause)
        self.keys = keys


class _Figures(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @field_validator("*", mode="before")
    @classmethod
    def _in_plain_digits(cls, value: object, info: ValidationInfo) -> object:
        is_number = cls.model_fields[str(info.field_name)].annotation is int
        return whole_number(value) if is_number and isinstance(value, str) else value


class Physics(_Figures):
    """How shells fly."""

    gravity: Annotated[int, Field(ge=100, le=5000)]
    full_power_speed: Annotated[int, Field(ge=100, le=3000)]
    wind_pull: Percent
    strongest_wind: Percent
    turns_per_wind: Interval
    mobile_radius: Annotated[int, Field(ge=4, le=32)]
    bounce_percent: Percent

    @model_validator(mode="after")
    def _shells_come_down(self) -> Self:
        if 3 * self.wind_pull * self.strongest_wind > self.gravity:
            cause = "wind_pull times strongest_wind must be at most a third of gravity"
            raise Mismatch(cause, "wind_pull", "strongest_wind", "gravity")
        return self


class Mobile(_Figures):
    """What a player drives."""

    description: Description
    life: Life
    walk: Distance
    climb: Annotated[int, Field(ge=0, le=30)]
    min_angle: Elevation
    max_angle: Elevation
    wind_percent: Annotated[int, Field(ge=0, le=200)]

    @model_validator(mode="after")
    def _can_aim(self) -> Self:
        if self.min_angle > self.max_angle:
            raise Mismatch("min_angle must be at most max_angle", "min_angle", "max_angle")
        return self

    def can_aim(self, angle: int) -> bool:
        """Whether the gun turns to this angle, facing either way."""
        return self.min_angle <= min(angle, 180 - angle) <= self.max_angle


class Blast(_Figures):
    """A burst, and the hole that it leaves."""

    damage: Amount
    blast_radius: Radius
    crater_radius: Radius


class Weapon(Blast):
    """What one choice of weapon fires, and its cost."""

    name: Name
    description: Description
    projectile: Annotated[Name, AfterValidator(str.lower)]
    delay: Delay
    shells: Count = 1
    spread: Annotated[int, Field(ge=0, le=20)] = 0
    fragments: Count = 1
    scatter: Distance = 0
    bounces: Annotated[int, Field(ge=0, le=5)] = 0
    roll: Distance = 0
    burrow: Distance = 0
    homing: Distance = 0
    bolt: Amount = 0
    chill: Amount = 0

    @model_validator(mode="after")
    def _few_projectiles(self) -> Self:
        if self.shells * self.fragments > MAX_PROJECTILES:
            cause = f"shells times fragments must be at most {MAX_PROJECTILES}"
            raise Mismatch(cause, "shells", "fragments")
        return self

    @property
    def full_damage(self) -> int:
        """What a shot does if all of it hits."""
        return self.shells * self.fragments * (self.damage + self.bolt)


class ItemFigures(_Figures):
    """Something to use once, before shooting."""

    name: Name
    description: Description
    slots: Count
    delay: Amount
    amount: Annotated[int, Field(ge=0, le=1000)] = 0


class Carrying(_Figures):
    """How items are had."""

    slots: Annotated[int, Field(ge=0, le=12)]
    turns_per_drop: Interval
    most_drops: Annotated[int, Field(ge=0, le=8)]
    reach: Radius


class WeatherFigures(_Figures):
    """The columns of weather."""

    turns_per_change: Interval
    most_columns: Annotated[int, Field(ge=0, le=4)]
    width: Radius
    hurricane_lift: Distance
    force_percent: Percent


class RoomTypes(_Figures):
    """The figures of `duo`, `multi` and `points`."""

    reserve_life: Life
    switch_delay: Amount
    spare_lives: Annotated[int, Field(ge=0, le=10)]
    respawn_turns: Interval
    points_to_win: Annotated[int, Field(ge=1, le=10_000)]
    targets: Annotated[int, Field(ge=1, le=16)]
    target_reach: Distance


class TargetKind(_Figures):
    """One kind of target, and how often it appears against the others."""

    value: Annotated[int, Field(ge=-1000, le=1000)]
    weight: Interval
    height: Distance


class Turns(_Figures):
    """The cost of time, and the limits on stalling."""

    skip_delay: Delay
    delay_per_second: Percent
    super_shot_cooldown: TurnCount
    timeouts_to_desert: Interval


class SuddenDeathFigures(_Figures):
    """What brings a long match to its end."""

    bigbomb_percent: Annotated[int, Field(ge=100, le=300)]
    turns_before_drain: TurnCount
    drain: Life


class BonusCaps(_Figures):
    """How far each bonus can go."""

    delay: Cap
    popularity: Percent
    attack: Cap
    defense: Cap
    energy: Cap
    shield: Distance
    item_delay: Cap
    pit: Cap


class Pay(_Figures):
    """What scales and limits rewards."""

    against_computer_percent: Percent
    paid_shots: Amount


class Prize(_Figures):
    """A reward or penalty. Those that are earned by damage need at least `damage`."""

    gold: Amount
    points: Amount = 0
    damage: Amount = 0


class Balance(_Figures):
    """Every figure of the game."""

    physics: Physics
    turns: Turns
    sudden_death: SuddenDeathFigures
    room_types: RoomTypes
    targets: dict[str, TargetKind]
    weather: WeatherFigures
    bolt: Blast
    carrying: Carrying
    items: dict[str, ItemFigures]
    bonus_caps: BonusCaps
    mobiles: dict[str, Mobile]
    weapons: dict[str, Weapon]
    pay: Pay
    shot_rewards: dict[str, Prize]
    match_rewards: dict[str, Prize]
    rewards: dict[str, Prize]
    penalties: dict[str, Prize]

    def weapon(self, mobile: str, number: int) -> Weapon:
        """One of a mobile's WEAPONS."""
        return self.weapons[f"{mobile} {number}"]

"""The settings of matches."""

from pydantic import Field

from linbound.config import values
from linbound.config.section import MAIN_FILE, Section


class BattleSettings(Section):
    """LinBound matches."""

    file = MAIN_FILE

    turn_seconds: values.Seconds = Field(
        default=20.0, description="Seconds that a player has for a turn."
    )
    maps_dir: values.OptionalFolder = Field(
        default=None, description="A folder of maps to offer beside the built-in ones."
    )
    pace: values.Factor = Field(
        default=1.0, description="Multiplies the pauses left for animation; 0 removes them."
    )

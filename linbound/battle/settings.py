"""The artillery game's settings, which share the `[battle]` section with the server's."""

from pydantic import Field

from linbound.config import values
from linbound.config.matches import MatchSettings


class ArtillerySettings(MatchSettings):
    """Matches. The last three settings are the artillery game's."""

    turn_seconds: values.Seconds = Field(
        default=20.0, description="Seconds that a player has for a turn."
    )
    maps_dir: values.OptionalFolder = Field(
        default=None, description="A folder of maps to offer beside the built-in ones."
    )
    balance: values.OptionalFile = Field(
        default=None, description="An ini file of figures that replace the game's own."
    )

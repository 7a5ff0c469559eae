"""The settings of matches."""

from pydantic import Field

from linbound.config import values
from linbound.config.section import Section


class BattleSettings(Section):
    """LinBound matches."""

    turn_seconds: values.Seconds = Field(
        default=20.0, description="Seconds that a player has for a turn."
    )
    maps_dir: values.OptionalFolder = Field(
        default=None, description="A folder of maps to offer beside the built-in ones."
    )
    pace: values.Factor = Field(
        default=1.0, description="Multiplies the pauses left for animation; 0 removes them."
    )
    balance: values.OptionalFile = Field(
        default=None, description="An ini file of figures that replace the game's own."
    )
    computer_offer_seconds: values.Seconds = Field(
        default=10.0, description="The wait for a quick match before a computer is offered."
    )
    max_spectators: values.Count = Field(
        default=16, le=200, description="How many may watch in one room."
    )
    replays: bool = Field(default=True, description="Whether to store a replay of each match.")
    replay_days: values.Count = Field(default=30, description="Days for which a replay is kept.")
    max_replays: values.Count = Field(
        default=10_000, description="How many replays are kept; the oldest make way."
    )

"""The settings of every game's matches. Hosts know their section as `[battle]`."""

from pydantic import Field

from linbound.config import values
from linbound.config.section import Section


class MatchSettings(Section):
    """Matches."""

    pace: values.Factor = Field(
        default=1.0, description="Multiplies the pauses left for animation; 0 removes them."
    )
    computer_offer_seconds: values.Seconds = Field(
        default=10.0, description="The wait for a quick match before a computer is offered."
    )
    restart_grace_seconds: values.Seconds = Field(
        default=60.0, description="How long a room waits for its players after a restart."
    )
    max_spectators: values.Count = Field(
        default=16, le=200, description="How many may watch in one room."
    )
    replays: bool = Field(default=True, description="Whether to store a replay of each match.")
    replay_days: values.Count = Field(default=30, description="Days for which a replay is kept.")
    max_replays: values.Count = Field(
        default=10_000, description="How many replays are kept; the oldest make way."
    )

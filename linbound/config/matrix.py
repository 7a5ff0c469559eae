"""The settings in matrix.ini."""

from pydantic import Field

from linbound.config.section import Section


class MatrixSettings(Section):
    """The bot that keeps turn-based games in Matrix rooms."""

    file = "matrix.ini"

    enabled: bool = Field(default=False, description="Whether to run the bot.")

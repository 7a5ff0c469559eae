"""The settings of backups."""

from pydantic import Field

from linbound.config import values
from linbound.config.section import Section


class RetentionSettings(Section):
    """Backups, in the `backups` folder of `state_dir`."""

    daily_backups: values.CountOrZero = Field(
        default=7, description="How many daily backups to keep; 0 makes none."
    )

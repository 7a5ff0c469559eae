"""The settings of backups, and of how long things are kept."""

from pydantic import Field

from linbound.config import values
from linbound.config.section import MAIN_FILE, Section


class RetentionSettings(Section):
    """Backups, and how long things are kept."""

    file = MAIN_FILE

    daily_backups: values.Count = Field(default=7, description="How many daily backups to keep.")

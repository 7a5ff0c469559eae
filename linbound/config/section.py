"""What every section of the settings is made of."""

from typing import ClassVar

from pydantic import BaseModel, ConfigDict

MAIN_FILE = "linbound.ini"


class Conflict(ValueError):
    """Settings of one section that are each valid, but not together."""

    def __init__(self, cause: str, *keys: str) -> None:
        super().__init__(cause)
        self.keys = keys


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)


class Section(Frozen):
    """One section of an ini file. A subclass's docstring introduces it there."""

    file: ClassVar[str] = MAIN_FILE

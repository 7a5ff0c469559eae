"""Parsers for requests' fields.

Each raises ValueError with the rest of "The <field> …". Its `__doc__` says what it takes.
"""

import re
from collections.abc import Callable
from typing import Annotated

# Control characters, line breaks, and the overrides that make text read backwards.
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_NUMBER = re.compile("-?[0-9]{1,10}")


class Secret:
    """Marks a field that no log may show."""


class CheckedByHandler:
    """Marks a required field that reads as empty when missing, so its handler picks the status."""


def number(least: int, most: int) -> Callable[[str], int]:
    """A whole decimal number in a range."""

    def parse(field: str) -> int:
        if _NUMBER.fullmatch(field) and least <= int(field) <= most:
            return int(field)
        raise ValueError(f"must be a whole number from {least} to {most}")

    parse.__doc__ = f"a whole number from {least:,} to {most:,}"
    return parse


def one_of(*choices: str) -> Callable[[str], str]:
    """One of a few fixed words."""

    def parse(field: str) -> str:
        if field in choices:
            return field
        raise ValueError(f"must be one of: {', '.join(choices)}")

    parse.__doc__ = " or ".join(f"`{choice}`" for choice in choices)
    return parse


def text(most_bytes: int) -> Callable[[str], str]:
    """One line that a person typed."""

    def parse(field: str) -> str:
        if not field or field.isspace():
            raise ValueError("is empty")
        try:
            size = len(field.encode())
        except UnicodeEncodeError:  # Only a command line can hold such text.
            raise ValueError("is not UTF-8") from None
        if size > most_bytes:
            raise ValueError(f"is longer than {most_bytes} bytes")
        # The first test is quicker but too strict: it refuses the joiners that emoji need.
        if not field.isprintable() and _NOT_TEXT.search(field):
            raise ValueError("holds a control character")
        return field

    parse.__doc__ = f"one line of at most {most_bytes} bytes"
    return parse


Hidden = Annotated[str, Secret]
Version = Annotated[str, CheckedByHandler]
Flag = Annotated[int, number(0, 1)]
Page = Annotated[int, number(0, 2**32)]
RoomNumber = Annotated[int, number(0, 2**32)]
GameId = Annotated[str, text(64)]

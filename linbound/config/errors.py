"""The error that a host reads, and what makes text safe to show."""

import re

_URL_PASSWORD = re.compile(r"(//[^:/]*:).*(?=@)", re.DOTALL)
_QUERY_PASSWORD = re.compile(r"(password=)[^&]*", re.IGNORECASE)


def hide_password(text: str) -> str:
    """Replace the password of any URL in the text with asterisks."""
    return _QUERY_PASSWORD.sub(r"\1***", _URL_PASSWORD.sub(r"\1***", text))


def printable(text: object) -> str:
    """The text on one line, with what a terminal would obey or hide spelt as escapes."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in str(text))


class ConfigError(Exception):
    """A mistake in the settings, told in one line from the general to the particular."""

    def __init__(self, *parts: object) -> None:
        super().__init__(": ".join(printable(hide_password(str(part))) for part in parts))

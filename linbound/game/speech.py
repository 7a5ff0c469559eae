"""Tells words from the numbers and coordinates that a muted player may still type."""

import re
from collections.abc import Mapping

from linbound.game.rules import Arguments

_FIGURES = re.compile(r"[-+., 0-9]*(?:[A-Za-z][-+., 0-9]*){0,2}")
_LONGEST = 16


def has_words(given: Mapping[str, str], expected: Arguments) -> bool:
    """Whether an argument that takes any text holds more than the likes of `-2.5` or `e2e4`."""
    typed = (text for name, text in given.items() if expected.get(name, ()) is None)
    return not all(len(text) <= _LONGEST and _FIGURES.fullmatch(text) for text in typed)

"""The rules that names and numbers follow wherever a person types them."""

import re
from unicodedata import category

# Persian, Indic scripts and emoji are spelt with joiners, and some flags with tags. Phones have
# emoji that Python has not heard of yet.
_SPELLING = re.compile("[\u200c\u200d\U000e0020-\U000e007f\U0001f000-\U0001faff]")


def is_printable(character: str) -> bool:
    """Whether a character may be part of a line that is shown to people."""
    return (
        character.isprintable() or category(character) == "Zs" or bool(_SPELLING.match(character))
    )


def plain_spaces(text: str) -> str:
    """Pasted text and some keyboards have no-break and wide spaces."""
    return "".join(" " if category(each) == "Zs" else each for each in text)


def require_printable(text: str) -> str:
    """Return the text, or raise ValueError."""
    for character in text:
        if not is_printable(character):
            raise ValueError(f"{text!r} holds {character!a}, which is not printable")
    return text


def printable_line(text: str) -> str:
    """Return a name or a description with plain spaces, or raise ValueError."""
    return require_printable(plain_spaces(text))


def whole_number(text: str) -> int:
    """Read a number, or raise ValueError. Left to itself, pydantic would read 50.000 as fifty."""
    if not re.fullmatch(r"[+-]?\d{1,18}", text):
        raise ValueError(f"{text!r} is not a whole number in plain digits")
    return int(text)

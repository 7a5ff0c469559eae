"""Lines for the screen. Whatever a game or a user wrote passes through `line`."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.text import Text

from linbound.config.errors import printable


def line(text: object = "", style: str = "") -> Text:
    """Text with no markup, and nothing in it that a terminal would obey."""
    plain = printable(str(text).expandtabs())
    return Text(no_wrap=True, overflow="ellipsis").append(plain, style)


def beside(left: Sequence[Text], right: Sequence[Text], column: int) -> list[Text]:
    """Two columns, of which the second starts at `column`."""
    rows = []
    for first, second in zip_longest(left, right, fillvalue=line()):
        row = first.copy()
        row.truncate(column - 1, overflow="ellipsis", pad=True)
        rows.append(row.append(" ").append_text(second))
    return rows


def outline(value: object, indent: str = "") -> Iterator[str]:
    """Decoded JSON, as a person would note it down."""
    if not isinstance(value, dict):
        yield indent + _in_words(value)
        return
    for name, part in value.items():
        label = f"{indent}{name.replace('_', ' ')}:"
        if isinstance(part, dict):
            yield label
            yield from outline(part, indent + "  ")
        elif part is not None:
            yield f"{label} {_in_words(part)}"


def _in_words(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case None | []:
            return "none"
        case list():
            parts = (
                f"({_in_words(x)})" if isinstance(x, list | dict) else _in_words(x) for x in value
            )
            return ", ".join(parts)
        case dict():
            return ", ".join(f"{name} {_in_words(part)}" for name, part in value.items())
    return str(value)

"""What fills the middle of the screen: some text, and a menu."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import NamedTuple

from rich.console import Console, Group, RenderableType
from rich.text import Text

from linbound.cli.play.text import line
from linbound.wire.event import Event

_STEPS = {"up": -1, "left": -1, "s-tab": -1, "down": 1, "right": 1, "c-i": 1}
_SCROLLS = {"pageup": -1, "pagedown": 1}
_LABEL_CELLS = 36


class Mistake(Exception):
    """What the player asked for cannot be done. The message says why."""


class Choice(NamedTuple):
    """A row of a menu."""

    label: str
    run: Callable[[], Awaitable[object]]
    note: str = ""


class Command(NamedTuple):
    """What `/name` does with the rest of the line."""

    run: Callable[[str], Awaitable[object]]
    arguments: str
    purpose: str


class Page:
    """A subclass gives `text` and `choices`, or else draws itself."""

    title = ""
    keys = "Arrows and Enter choose.  Esc goes back.  Type to chat, or /help."
    chat_rows = 5

    def __init__(self) -> None:
        self._cursor = 0
        self._label: str | None = None
        self._scroll = 0

    def hint(self) -> str:
        """What the keys do now."""
        return self.keys

    def text(self) -> list[Text]:
        return []

    def choices(self) -> Sequence[Choice]:
        return ()

    def commands(self) -> Mapping[str, Command]:
        return {}

    def follow(self, event: Event) -> None:
        """Hear an event, once the client's state has taken it in."""

    def frame(self) -> object:
        """Anything that changes when the page must be drawn again though nothing has happened."""
        return None

    async def tend(self) -> None:
        """Runs when the page is opened, and is cancelled when it is left."""

    async def back(self) -> None:
        """Esc was pressed."""

    async def enter(self) -> None:
        """Enter was pressed on an empty line."""
        if choices := self.choices():
            await choices[self._place(choices)].run()

    async def read(self, typed: str) -> bool:
        """Act on a line that is not a command, or return False to have it sent as chat."""
        return False

    async def press(self, key: str) -> None:
        """Act on a key that types nothing."""
        if key in _STEPS and (choices := self.choices()):
            self._cursor = (self._place(choices) + _STEPS[key]) % len(choices)
            self._label = choices[self._cursor].label
        self._scroll += _SCROLLS.get(key, 0)

    def draw(self, console: Console, rows: int) -> RenderableType:
        wrapped = [
            part
            for each in self.text()
            for part in each.wrap(console, console.width, no_wrap=False, overflow="fold")
        ]
        menu = self._menu(max(rows // 2, rows - len(wrapped)))
        return Group(*self._scrolled(wrapped, rows - len(menu)), *menu)

    def _place(self, choices: Sequence[Choice]) -> int:
        """The cursor stays on its row while others come and go."""
        labels = [choice.label for choice in choices]
        self._cursor = min(self._cursor, len(labels) - 1)
        if labels[self._cursor] != self._label and self._label in labels:
            self._cursor = labels.index(self._label)
        return self._cursor

    def _menu(self, rows: int) -> list[Text]:
        if not (choices := self.choices()):
            return []
        cursor, rows = self._place(choices), max(2, rows)
        room = rows if len(choices) <= rows else rows - 1
        first = max(0, min(cursor - room // 2, len(choices) - room))
        labels = [line(choice.label) for choice in choices[first : first + room]]
        width = min(_LABEL_CELLS, max(label.cell_len for label in labels))
        menu = []
        for index, label in enumerate(labels, first):
            note, here = choices[index].note, index == cursor
            label.truncate(
                width if note else max(width, label.cell_len), overflow="ellipsis", pad=True
            )
            row = line("> " if here else "  ").append_text(label).append(" ")
            row.stylize("bold reverse" if here else "")
            menu.append(row.append_text(line(f"  {note}", "dim")) if note else row)
        if room < len(choices):
            menu.append(line(f"  ({cursor + 1} of {len(choices)})", "dim"))
        return menu

    def _scrolled(self, text: list[Text], rows: int) -> list[Text]:
        if len(text) <= rows:
            self._scroll = 0
            return text
        room = max(1, rows - 1)
        self._scroll = max(0, min(self._scroll, (len(text) - 1) // room))
        first = min(self._scroll * room, len(text) - room)
        return [*text[first : first + room], line("(more: Page Up, Page Down)", "dim")]

"""The screen around a page: its title, the chat, and the line that is being typed."""

from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

from rich.console import Console, Group, RenderableType
from rich.layout import Layout
from rich.rule import Rule
from rich.text import Text
from twisted.internet.defer import CancelledError, Deferred
from twisted.python.failure import Failure

from linbound.cli.play.page import Choice, Mistake, Page
from linbound.cli.play.text import line
from linbound.client import Disconnected, Refusal

T = TypeVar("T")

_KEPT_LINES = 200
_MOST_TYPED = 800
_SMALLEST = 40, 14
_USUAL_ROWS = 24


class _Dismissed(Exception):
    """The player has backed out of a question."""


class _Dialog(Page):
    """Covers the page until it is answered. With a `prompt`, the answer is typed."""

    def __init__(self, title: str, text: Iterable[Text], prompt: str = "") -> None:
        super().__init__()
        self.title, self.prompt, self._text = title, prompt, list(text)
        answering = "Enter accepts" if prompt else "Arrows and Enter choose"
        self.keys = f"{answering}.  Esc goes back.  Ctrl-C quits."
        self.chat_rows = 3
        self.secret = False
        self.offered: list[Choice] = []
        self.answer: Deferred[Any] = Deferred()

    def text(self) -> list[Text]:
        return self._text

    def choices(self) -> Sequence[Choice]:
        return self.offered

    async def accept(self, value: object) -> None:
        self.answer.callback(value)

    async def back(self) -> None:
        self.answer.errback(_Dismissed())


class BlankPage(Page):
    keys = "One moment.  Ctrl-C quits."


class Window:
    """Takes the keys, and runs what they ask for."""

    def __init__(self, submit: Callable[[str], Awaitable[None]]) -> None:
        self.page: Page = BlankPage()
        self.typed = ""
        self.changes = 0
        self._failed: Deferred[None] = Deferred()
        self.log: deque[Text] = deque(maxlen=_KEPT_LINES)
        self._submit = submit
        self._dialog: _Dialog | None = None
        self._tending: Deferred[None] | None = None
        self._choosing: Deferred[None] | None = None

    def open(self, page: Page) -> None:
        """Leave the page, and any menu that covers it, for another."""
        self.page = page
        # A typed answer is left to be finished, or else half a password might go on as chat.
        if self._dialog is not None and not self._dialog.prompt:
            self._dialog.answer.cancel()
        if self._tending is not None:
            self._tending.cancel()
        self._choosing = None
        self._tending = self._start(page.tend())

    async def wait_for_fault(self) -> None:
        """Raise the first error that is not the player's or the network's."""
        await self._failed

    def tell(self, sentence: object, style: str = "dim") -> None:
        """Add a line under the page."""
        self.log.append(line(sentence, style))
        self.changes += 1

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Tell the player why something could not be done, and carry on."""
        try:
            yield
        except _Dismissed:
            pass
        except (Mistake, Refusal) as refusal:
            self.tell(refusal, "red")
        except Disconnected:
            self.tell("The connection was lost, so that may not have been done.", "red")
        except ValueError as error:  # The client's word for what does not fit a message.
            self.tell(f"That cannot be sent: {error}.", "red")

    async def choose(self, title: str, options: Iterable[tuple[str, str, T]], *text: Text) -> T:
        """Offer rows of a label, a note and a value. Esc ends the caller's work, as in `ask`."""
        dialog = _Dialog(title, [*text, line()] if text else ())
        dialog.offered = [
            Choice(label, partial(dialog.accept, value), note) for label, note, value in options
        ]
        chosen: T = await self._hold(dialog)
        return chosen

    async def ask(self, prompt: str, explanation: str, secret: bool = False) -> str:
        dialog = _Dialog(prompt, [line(explanation)], prompt)
        dialog.secret, self.typed = secret, ""
        try:
            answer: str = await self._hold(dialog)
        finally:
            self.typed = ""
        return answer if secret else answer.strip()

    async def show(self, title: str, text: Iterable[Text]) -> None:
        await self.choose(title, [("Back", "", None)], *text)

    def press(self, key: str) -> None:
        """Act on a key, as `key_presses` names it."""
        self.changes += 1
        if len(key) == 1:
            self.typed = (self.typed + key * key.isprintable())[:_MOST_TYPED]
        elif key == "c-h":
            self.typed = self.typed[:-1]
        elif key == "c-u" or (key == "escape" and self.typed and self._dialog is None):
            self.typed = ""
        elif key in ("c-m", "c-j"):
            self._enter()
        elif key == "escape":
            self._start((self._dialog or self.page).back())
        else:
            self._start((self._dialog or self.page).press(key))

    def draw(self, console: Console, corner: str, warning: str | None) -> RenderableType:
        columns, rows = console.size
        if columns < _SMALLEST[0] or rows < _SMALLEST[1]:
            return Text("Enlarge the window to {} by {}, or press Ctrl-C.".format(*_SMALLEST))
        page = self._dialog or self.page
        chat_rows = max(1, page.chat_rows + (rows - _USUAL_ROWS) // 4)
        title, right = line(f" {page.title}", "bold"), line(f"{corner} ")
        right.truncate(columns // 2, overflow="ellipsis")
        title.truncate(columns - right.cell_len, overflow="ellipsis", pad=True)
        title.append_text(right).stylize("reverse")
        latest = list(self.log)[-chat_rows:]
        chat = [
            part
            for each in latest
            for part in each.wrap(console, columns, no_wrap=False, overflow="fold")
        ]
        hint = (
            line(f" {warning} ", "bold black on yellow") if warning else line(page.hint(), "cyan")
        )
        body, typed = page.draw(console, rows - chat_rows - 3), self._typed_line(columns)
        if self._dialog is not None and self._dialog.prompt:  # The answer goes by its question.
            body, typed = Group(body, line(), typed), line(" ")
        layout = Layout()
        layout.split_column(
            Layout(title, size=1),
            Layout(body),
            Layout(Rule(hint, style="dim", align="left"), size=1),
            Layout(Group(*chat[-chat_rows:]), size=chat_rows),
            Layout(typed, size=1),
        )
        return layout

    def _typed_line(self, columns: int) -> Text:
        dialog = self._dialog
        prompt = line(f"{dialog.prompt}: " if dialog and dialog.prompt else "Type: ", "bold")
        typed = line("*" * len(self.typed) if dialog and dialog.secret else self.typed)
        while typed and typed.cell_len >= columns - prompt.cell_len:
            typed = typed[1:]
        return prompt.append_text(typed).append(" ", "reverse")

    def _enter(self) -> None:
        typed, self.typed = self.typed, ""
        if self._dialog is not None and self._dialog.prompt:
            self._start(self._dialog.accept(typed))
        elif typed.strip():
            self._start(self._submit(typed.strip()))
        elif self._dialog is not None:
            self._start(self._dialog.enter())
        elif self._choosing is None or self._choosing.called:  # On a slow line, once is enough.
            self._choosing = self._start(self.page.enter())

    async def _hold(self, dialog: _Dialog) -> Any:
        if self._dialog is not None:
            raise Mistake("Answer this first, or press Esc.")
        self._dialog = dialog
        self.changes += 1
        try:
            return await dialog.answer
        finally:
            self._dialog = None
            self.changes += 1

    def _start(self, work: Awaitable[object]) -> Deferred[None]:
        async def run() -> None:
            with suppress(CancelledError), self.explaining():
                await work
            self.changes += 1

        return Deferred.fromCoroutine(run()).addErrback(self._fail)

    def _fail(self, failure: Failure) -> None:
        if not self._failed.called:
            self._failed.errback(failure)

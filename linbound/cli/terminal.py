"""What the terminal games share: the full screen, its frames, and the keys that quit."""

import sys
from collections.abc import Callable, Coroutine
from typing import Any, NoReturn

import click
from rich.console import Console, RenderableType
from rich.live import Live
from twisted.internet.defer import Deferred, execute
from twisted.internet.task import deferLater
from twisted.python.failure import Failure

from linbound.cli.keyboard import key_presses

_FRAME_SECONDS = 1 / 30
_QUIT_KEYS = ("c-c", "c-d")


def require_terminal() -> None:
    """End the command with one line unless both its output and its input are a terminal."""
    console = Console()
    has_screen = console.is_terminal and not console.is_dumb_terminal
    if not (has_screen and sys.stdin.isatty()):
        end = "input" if has_screen else "output"
        raise click.ClickException(f"This game is played in a terminal, and its {end} is not one.")


async def play_in_terminal(
    reactor: Any,
    press: Callable[[str], None],
    snapshot: Callable[[], object],
    draw: Callable[[Console], RenderableType],
    *chores: Callable[[], Coroutine[Any, Any, None]],
    typing: bool = False,
) -> None:
    """Run the chores, obey keys, and draw whenever `snapshot()` changes, until the player quits.

    Keys come in lower case and `q` quits, unless the player is `typing`. The end of a chore ends
    the game. So does a failure of any part, which is raised once the terminal is restored: in raw
    mode, a game that went on without its keys would ignore even Ctrl-C.
    """
    require_terminal()
    console = Console()
    live = Live(console=console, screen=True, auto_refresh=False)
    ended: Deferred[None] = Deferred()

    def end(outcome: Failure | None) -> None:
        if not ended.called:
            ended.callback(outcome)

    def pressed(key: str) -> None:
        key = key if typing else key.lower()
        if key in _QUIT_KEYS or (key == "q" and not typing):
            end(None)
        elif not ended.called:
            execute(press, key).addErrback(end)

    async def keep_drawn() -> NoReturn:
        shown = None
        while True:
            if (current := (snapshot(), console.size)) != shown:
                shown = current
                live.update(draw(console), refresh=True)
            await deferLater(reactor, _FRAME_SECONDS)

    with key_presses(reactor, pressed), live:
        tasks: list[Deferred[None]] = [
            Deferred.fromCoroutine(task()).addBoth(end) for task in (keep_drawn, *chores)
        ]
        try:
            await ended
        finally:
            for task in tasks:
                task.cancel()

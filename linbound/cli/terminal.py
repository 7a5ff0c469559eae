"""What the terminal games share: the full screen, its frames, and the keys that quit."""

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
_QUIT_KEYS = ("q", "c-c", "c-d")


async def play_in_terminal(
    reactor: Any,
    press: Callable[[str], None],
    snapshot: Callable[[], object],
    draw: Callable[[Console], RenderableType],
    *chores: Callable[[], Coroutine[Any, Any, NoReturn]],
) -> None:
    """Run the chores, obey keys, and draw whenever `snapshot()` changes, until the player quits.

    Keys come in lower case. A failure of any part ends the game, and is raised once the terminal
    is restored: in raw mode, a game that went on without its keys would ignore even Ctrl-C.
    """
    console = Console()
    if not console.is_terminal or console.is_dumb_terminal:
        raise click.ClickException("This game is played in a terminal, and its output is not one.")
    live = Live(console=console, screen=True, auto_refresh=False)
    ended: Deferred[None] = Deferred()

    def fail(failure: Failure) -> None:
        if not ended.called:
            ended.errback(failure)

    def pressed(key: str) -> None:
        if ended.called:
            return
        if key.lower() in _QUIT_KEYS:
            ended.callback(None)
        else:
            execute(press, key.lower()).addErrback(fail)

    async def keep_drawn() -> NoReturn:
        shown = None
        while True:
            if (current := (snapshot(), console.size)) != shown:
                shown = current
                live.update(draw(console), refresh=True)
            await deferLater(reactor, _FRAME_SECONDS)

    with key_presses(reactor, pressed), live:
        tasks: list[Deferred[None]] = [
            Deferred.fromCoroutine(task()).addErrback(fail) for task in (keep_drawn, *chores)
        ]
        try:
            await ended
        finally:
            for task in tasks:
                task.cancel()

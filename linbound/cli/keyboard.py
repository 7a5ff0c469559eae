"""Key presses from the terminal, without blocking the reactor."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click
from prompt_toolkit.input import create_input
from prompt_toolkit.keys import Keys

from linbound.net.timers import repeating

_POLL_SECONDS = 0.01


@contextmanager
def key_presses(reactor: Any, pressed: Callable[[str], None]) -> Iterator[None]:
    """Report characters, and names such as `up`, `left`, `c-c` (Ctrl-C) and `c-m` (Enter).

    A terminal that has gone away counts as Ctrl-C.
    """
    if not sys.stdin.isatty():
        raise click.ClickException("This game is played in a terminal, and its input is not one.")
    keyboard = create_input()

    def poll() -> None:
        for press in keyboard.read_keys():
            pressed(press.key.value if isinstance(press.key, Keys) else press.key)
        if keyboard.closed:
            pressed(Keys.ControlC.value)

    with keyboard.raw_mode(), repeating(reactor, _POLL_SECONDS, poll):
        yield

"""Key presses from the terminal, without blocking the reactor."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from prompt_toolkit.input import create_input
from prompt_toolkit.keys import Keys

from linbound.net.timers import repeating

_POLL_SECONDS = 0.01
_ESCAPE_SECONDS = 0.1  # Until then, Esc may be the start of another key's sequence.


@contextmanager
def key_presses(reactor: Any, pressed: Callable[[str], None]) -> Iterator[None]:
    """Report characters, and names such as `up`, `left`, `c-c` (Ctrl-C) and `c-m` (Enter).

    A terminal that has gone away counts as Ctrl-C.
    """
    keyboard = create_input()
    flushed_at = reactor.seconds()

    def poll() -> None:
        nonlocal flushed_at
        presses, now = keyboard.read_keys(), reactor.seconds()
        if presses or now >= flushed_at + _ESCAPE_SECONDS:
            presses, flushed_at = presses or keyboard.flush_keys(), now
        for press in presses:
            pressed(press.key.value if isinstance(press.key, Keys) else press.key)
        if keyboard.closed:
            pressed(Keys.ControlC.value)

    with keyboard.raw_mode(), repeating(reactor, _POLL_SECONDS, poll):
        yield

"""Key presses from the terminal, without blocking the reactor."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

from prompt_toolkit.input import create_input
from prompt_toolkit.keys import Keys

from linbound.net.timers import repeating

_POLL_SECONDS = 0.01
_ESCAPE_SECONDS = 0.1  # Until then, Esc may be the start of another key's sequence.


@contextmanager
def typed_keys() -> Iterator[Callable[[], list[str]]]:
    """Give a function that returns the keys pressed since its last call. It never blocks.

    Keys are characters, and names such as `up`, `escape`, `c-c` (Ctrl-C) and `c-m` (Enter). A
    terminal that has gone away counts as Ctrl-C.
    """
    keyboard, flushed_at = create_input(), monotonic()

    def read() -> list[str]:
        nonlocal flushed_at
        presses, now = keyboard.read_keys(), monotonic()
        if presses or now >= flushed_at + _ESCAPE_SECONDS:
            presses, flushed_at = presses or keyboard.flush_keys(), now
        keys = [each.key.value if isinstance(each.key, Keys) else each.key for each in presses]
        return [*keys, Keys.ControlC.value] if keyboard.closed else keys

    with keyboard.raw_mode():
        yield read


@contextmanager
def key_presses(reactor: Any, pressed: Callable[[str], None]) -> Iterator[None]:
    """Report each key as it is pressed."""

    def poll() -> None:
        for key in read():
            pressed(key)

    with typed_keys() as read, repeating(reactor, _POLL_SECONDS, poll):
        yield

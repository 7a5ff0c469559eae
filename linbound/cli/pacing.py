"""Keeps a recording to its own time in a terminal."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Protocol, TypeVar

from rich.console import Console

from linbound.cli.keyboard import typed_keys

_KEY_SECONDS = 0.05


class Timed(Protocol):
    @property
    def seconds(self) -> float:
        """How long it is shown."""


T = TypeVar("T", bound=Timed)


@contextmanager
def paced(console: Console, scenes: Sequence[T], speed: float) -> Iterator[Iterator[T]]:
    """Give the scenes as each is due. `q` ends them, and Ctrl-C raises KeyboardInterrupt."""
    has_keys = console.is_terminal and sys.stdin.isatty()
    with typed_keys() if has_keys else nullcontext(list[str]) as read_keys:
        yield _on_time(scenes, speed, read_keys)


def _on_time(scenes: Sequence[T], speed: float, read_keys: Callable[[], list[str]]) -> Iterator[T]:
    """Yield each scene when it is due. A slow terminal misses some, but never the last."""
    ends_at = time.monotonic()
    for scene in scenes:
        ends_at += scene.seconds / speed
        if time.monotonic() < ends_at or scene is scenes[-1]:
            yield scene
            if _quits_before(ends_at, read_keys):
                return


def _quits_before(deadline: float, read_keys: Callable[[], list[str]]) -> bool:
    while True:
        keys = {key.lower() for key in read_keys()}
        if "c-c" in keys:
            raise KeyboardInterrupt
        if keys & {"q", "c-d"}:
            return True
        if (left := deadline - time.monotonic()) <= 0:
            return False
        time.sleep(min(left, _KEY_SECONDS))

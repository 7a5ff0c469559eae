"""Decides when Python's garbage collector may walk the whole heap.

That stops the daemon for a time that grows with its players. Left alone, Python does it whenever
enough objects have grown old, though nearly all of ours are then freed by reference counting.
"""

import gc
import sys
from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

CHECK_SECONDS = 10
_SHARE_OF_TIME = 0.001
_MOST_GROWTH = 2
_YOUNG_THRESHOLDS = 700, 4
_NEVER = 2**31 - 1


class Collector:
    """Collects for a thousandth of the time, and sooner only if the heap has doubled."""

    def __init__(
        self,
        clock: IReactorTime,
        collect: Callable[[], object] = gc.collect,
        heap_size: Callable[[], int] = sys.getallocatedblocks,
    ) -> None:
        self._clock = clock
        self._collect = collect
        self._heap_size = heap_size
        self._due_at = clock.seconds()
        self._due_size = 0

    def check(self) -> None:
        """Collect, if that is due."""
        began = self._clock.seconds()
        if began >= self._due_at or self._heap_size() >= self._due_size:
            self._collect()
            self._due_at = began + (self._clock.seconds() - began) / _SHARE_OF_TIME
            self._due_size = _MOST_GROWTH * self._heap_size()


def pace_collections(clock: IReactorTime) -> None:
    """Take over this process's full collections."""
    gc.freeze()  # They need never walk the libraries imported so far.
    gc.set_threshold(*_YOUNG_THRESHOLDS, _NEVER)
    checks = LoopingCall(Collector(clock).check)
    checks.clock = clock
    checks.start(CHECK_SECONDS, now=False)

"""Keeps the pauses of Python's garbage collector short, however many players there are.

A full collection stops the daemon for a time that grows with the heap, though nearly all our
objects are freed by reference counting. So what survives a slow collection is frozen, and is not
walked again. Frozen objects that die in a cycle stay until the heap is thawed.
"""

import gc
import sys
import time
from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

CHECK_SECONDS = 2
SLOW_SECONDS = 0.002
BLOCKS_PER_PEER = 100  # Rather more than a player in a room takes.
_MOST_GROWTH = 2
_YOUNG_THRESHOLDS = 700, 4
_NEVER = 2**31 - 1


class Collector:
    """Unfreezes the heap only when it is twice the size that the number of peers accounts for."""

    def __init__(
        self,
        count_peers: Callable[[], int],
        heap_size: Callable[[], int] = sys.getallocatedblocks,
        cpu_time: Callable[[], float] = time.thread_time,
    ) -> None:
        self._count_peers = count_peers
        self._heap_size = heap_size
        self._cpu_time = cpu_time
        self._least = self._without_peers = heap_size()

    def collect(self) -> None:
        """Collect what is not frozen, or everything if that is due."""
        of_peers = BLOCKS_PER_PEER * self._count_peers()
        thawing = self._heap_size() >= _MOST_GROWTH * (self._without_peers + of_peers)
        if thawing:
            gc.unfreeze()
        began = self._cpu_time()
        gc.collect()
        if self._cpu_time() - began >= SLOW_SECONDS:
            gc.freeze()
        if thawing:
            self._without_peers = max(self._least, self._heap_size() - of_peers)


def pace_collections(clock: IReactorTime, count_peers: Callable[[], int]) -> None:
    """Take over this process's full collections."""
    gc.freeze()  # The libraries imported so far.
    gc.set_threshold(*_YOUNG_THRESHOLDS, _NEVER)
    checks = LoopingCall(Collector(count_peers).collect)
    checks.clock = clock
    checks.start(CHECK_SECONDS, now=False)

"""Timers: one that can be set again, one that repeats, and many deadlines on one."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from heapq import heappop, heappush
from itertools import islice
from typing import Any, Generic, TypeVar

from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.internet.task import LoopingCall

T = TypeVar("T", bound=Hashable)


class PendingCall:
    """At most one delayed call, which may be cancelled whether or not it has happened."""

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._call: IDelayedCall | None = None

    def active(self) -> bool:
        return self._call is not None and self._call.active()

    def start(self, seconds: float, function: Callable[..., object], *args: Any) -> None:
        self.cancel()
        self._call = self._clock.callLater(seconds, function, *args)

    def cancel(self) -> None:
        if self._call is not None and self._call.active():
            self._call.cancel()


@contextmanager
def repeating(
    clock: IReactorTime, seconds: float, function: Callable[[], object], now: bool = False
) -> Iterator[None]:
    """Call a function at an interval for as long as a block lasts."""
    loop = LoopingCall(function)
    loop.clock = clock
    loop.start(seconds, now)
    try:
        yield
    finally:
        if loop.running:
            loop.stop()


class Deadlines(Generic[T]):
    """Calls `on_due(items, now)` with the items whose time has come, up to `resolution` late.

    A crowd is handed over `at_once` at a time, and the reactor reads in between.
    """

    def __init__(
        self,
        clock: IReactorTime,
        resolution: float,
        on_due: Callable[[list[T], float], None],
        at_once: int = 64,
    ) -> None:
        self._clock = clock
        self._resolution = resolution
        self._on_due = on_due
        self._at_once = at_once
        self._slot_of: dict[T, int] = {}
        self._slots: dict[int, dict[T, None]] = {}
        self._order: list[int] = []
        self._timer = PendingCall(clock)

    def __len__(self) -> int:
        return len(self._slot_of)

    def wake_by(self, item: T, when: float) -> None:
        """Set an item's deadline, unless it already has an earlier one."""
        slot = int(when / self._resolution) + 1
        current = self._slot_of.get(item)
        if current is not None:
            if current <= slot:
                return
            del self._slots[current][item]
        self._slot_of[item] = slot
        if slot in self._slots:
            self._slots[slot][item] = None
        else:
            self._slots[slot] = {item: None}
            heappush(self._order, slot)
            if self._order[0] == slot:
                self._arm()

    def cancel(self, item: T) -> None:
        """Forget an item's deadline, if it has one."""
        slot = self._slot_of.pop(item, None)
        if slot is not None:
            del self._slots[slot][item]
            if not self._slot_of:
                self._slots.clear()
                self._order.clear()
                self._arm()

    def _arm(self) -> None:
        self._timer.cancel()
        while self._order and not self._slots[self._order[0]]:
            del self._slots[heappop(self._order)]
        if self._order:
            delay = self._order[0] * self._resolution - self._clock.seconds()
            self._timer.start(max(delay, 0), self._expire, self._order[0])

    def _expire(self, slot: int) -> None:
        # Rounding must not make an item that is due look early.
        now = max(self._clock.seconds(), slot * self._resolution)
        last = max(slot, int(now / self._resolution))
        due: list[T] = []
        while self._order and self._order[0] <= last and len(due) < self._at_once:
            items = self._slots[self._order[0]]
            for item in list(islice(items, self._at_once - len(due))):
                del items[item], self._slot_of[item]
                due.append(item)
            if not items:
                del self._slots[heappop(self._order)]
        self._arm()
        self._on_due(due, now)

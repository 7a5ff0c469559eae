"""Leases, which last for as long as their holders renew them."""

from collections.abc import Callable
from typing import Generic

from twisted.internet.interfaces import IReactorTime

from linbound.net.timers import Deadlines, T

_RESOLUTION = 0.25


class Leases(Generic[T]):
    """Calls `on_end(item)` once an item has not been renewed for `seconds`."""

    def __init__(self, clock: IReactorTime, seconds: float, on_end: Callable[[T], None]) -> None:
        self._seconds = seconds
        self._on_end = on_end
        self._ends: dict[T, float] = {}
        self._checks = Deadlines(clock, _RESOLUTION, self._check)

    def __len__(self) -> int:
        return len(self._ends)

    def renew(self, item: T, now: float) -> None:
        """Begin or extend a lease. Extending one touches no timer."""
        if item not in self._ends:
            self._checks.wake_by(item, now + self._seconds)
        self._ends[item] = now + self._seconds

    def cancel(self, item: T) -> None:
        """Forget an item's lease, if it has one."""
        self._ends.pop(item, None)
        self._checks.cancel(item)

    def _check(self, items: list[T], now: float) -> None:
        for item in items:
            ends = self._ends.get(item)
            if ends is None:  # Cancelled by the end of an earlier one.
                continue
            if now < ends:
                self._checks.wake_by(item, ends)
            else:
                del self._ends[item]
                self._on_end(item)

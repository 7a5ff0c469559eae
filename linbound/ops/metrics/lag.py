"""Measures how late the reactor runs its timers."""

import time
from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime

from linbound.net.timers import PendingCall

PROBE_SECONDS = 0.25
WATCH_SECONDS = 300


class LagProbe:
    """Runs for a while after each `watch`. It reads `real_time`, as the reactor's omits stalls."""

    def __init__(
        self,
        clock: IReactorTime,
        observe: Callable[[float], None],
        real_time: Callable[[], float] = time.monotonic,
    ) -> None:
        self._real_time = real_time
        self._clock = clock
        self._observe = observe
        self._until = 0.0
        self._timer = PendingCall(clock)

    def watch(self) -> None:
        self._until = self._clock.seconds() + WATCH_SECONDS
        if not self._timer.active():
            self._arm()

    def stop(self) -> None:
        self._timer.cancel()

    def _arm(self) -> None:
        self._timer.start(PROBE_SECONDS, self._fire, self._real_time() + PROBE_SECONDS)

    def _fire(self, due: float) -> None:
        self._observe(max(self._real_time() - due, 0))
        if self._clock.seconds() < self._until:
            self._arm()

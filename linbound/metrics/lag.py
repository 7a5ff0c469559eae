"""Measures how late the reactor runs its timers."""

from collections.abc import Callable

from twisted.internet.interfaces import IDelayedCall, IReactorTime

PROBE_SECONDS = 0.25
WATCH_SECONDS = 300


class LagProbe:
    """It runs only for a while after each `watch`, so a daemon that nobody scrapes can sleep."""

    def __init__(self, clock: IReactorTime, observe: Callable[[float], None]) -> None:
        self._clock = clock
        self._observe = observe
        self._until = 0.0
        self._call: IDelayedCall | None = None

    def watch(self) -> None:
        self._until = self._clock.seconds() + WATCH_SECONDS
        if self._call is None:
            self._arm()

    def stop(self) -> None:
        if self._call is not None:
            self._call.cancel()
            self._call = None

    def _arm(self) -> None:
        due = self._clock.seconds() + PROBE_SECONDS
        self._call = self._clock.callLater(PROBE_SECONDS, self._fire, due)

    def _fire(self, due: float) -> None:
        now, self._call = self._clock.seconds(), None
        self._observe(max(now - due, 0))
        if now < self._until:
            self._arm()

"""Stops the daemon when no match is under way, or at a deadline."""

from math import ceil

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from linbound.net.timers import PendingCall
from linbound.server.matches.matches import DRAINING, Matches
from linbound.server.signal import Signal

LINGER_SECONDS = 3
"""For the last results to reach their players."""


class Drain:
    """It can be called off, or given another deadline, until `on_over`."""

    _log = Logger(namespace="linbound")

    def __init__(self, clock: IReactorTime, matches: Matches) -> None:
        self.on_news = Signal[[str]]()
        self.on_over = Signal[[]]()
        self._matches = matches
        self._deadline = PendingCall(clock)
        self._linger = PendingCall(clock)

    def begin(self, seconds: int | None) -> None:
        if seconds:
            self._deadline.start(seconds, self._cut_short)
            minutes = ceil(seconds / 60)
            wait = "a minute" if minutes == 1 else f"{minutes} minutes"
            self.on_news(f"{DRAINING} It waits {wait} at most, and keeps any that are unfinished.")
        elif not self._matches.draining:
            self.on_news(DRAINING)
        self._matches.draining = True
        self.review()

    def review(self) -> None:
        """A match has ended, and its result is on disk."""
        if self._matches.draining and not self._matches and not self._linger.active():
            self._log.info("Drained: no match is under way, and every result is stored")
            self._linger.start(LINGER_SECONDS, self.on_over)

    def call_off(self) -> None:
        if self._matches.draining:
            self.stop()
            self._matches.draining = False
            self.on_news("The shutdown has been called off, and matches can start again.")

    def stop(self) -> None:
        self._deadline.cancel()
        self._linger.cancel()

    def _cut_short(self) -> None:
        self._log.info("The drain's time is up; matches to save: {n}", n=len(self._matches))
        self.on_over()

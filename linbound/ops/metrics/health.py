"""Judges whether the database works."""

from collections.abc import Callable
from math import inf

from twisted.internet.defer import Deferred, TimeoutError
from twisted.internet.interfaces import IReactorTime
from twisted.python.failure import Failure

from linbound.runtime.workers import Overloaded
from linbound.store.errors import StoreError

PROBE_SECONDS = 2
DOUBT_SECONDS = 10


class DatabaseHealth:
    """A probe finds a database that is stuck. One that cannot write shows only in real work."""

    def __init__(self, clock: IReactorTime, probe: Callable[[], Deferred[object]]) -> None:
        self.failures = 0
        self._clock = clock
        self._probe = probe
        self._failed_at = -inf

    def note(self, outcome: object) -> None:
        """Take the result or Failure of a transaction."""
        if isinstance(outcome, Failure) and outcome.check(StoreError):
            self.failures += 1
            self._failed_at = self._clock.seconds()

    async def problem(self) -> str | None:
        """What is wrong, if anything."""
        try:
            await self._probe().addTimeout(PROBE_SECONDS, self._clock)
        except (TimeoutError, Overloaded):
            return "the database does not answer"
        except StoreError:
            return "the database is failing"
        recent = self._clock.seconds() - self._failed_at < DOUBT_SECONDS
        return "the database is failing" if recent else None

"""Requests that are retried until they get through, despite rate limits and outages."""

from collections import OrderedDict
from collections.abc import Callable, Coroutine, Hashable, Iterator
from typing import Any

from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger

from linbound.config.errors import printable
from linbound.matrix.homeserver import MatrixError, RateLimited, Rejected, retry_delays
from linbound.net.limits import TokenBucket

Job = Callable[[], Coroutine[Any, Any, None]]

_MOST_AT_ONCE = 4
_EVERYTHING = object()


class Outbox:
    """Runs jobs in the order their keys arrived. A key's newer job takes the older one's place."""

    _log = Logger(namespace="linbound")

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        # A job keeps its place here until it is done, so being told to wait costs it no turn.
        self._jobs: OrderedDict[Hashable, Job] = OrderedDict()
        self._running: dict[Hashable, Deferred[None]] = {}
        self._resting: dict[Hashable, IDelayedCall] = {}
        self._delays: dict[Hashable, Iterator[float]] = {}
        self._width = _MOST_AT_ONCE
        self._dispatching = False
        self._warnings = TokenBucket(1 / 60, 10)
        self._reminders = TokenBucket(1 / 3600, 1)

    def __len__(self) -> int:
        return len(self._jobs)

    def __contains__(self, key: Hashable) -> bool:
        return key in self._jobs

    def put(self, key: Hashable, job: Job) -> None:
        """Have a job run until it succeeds, is rejected, or is replaced."""
        self._jobs[key] = job
        self._dispatch()

    def stop(self) -> None:
        """Abandon every job."""
        self._jobs.clear()
        for running in list(self._running.values()):
            running.cancel()
        for timer in self._resting.values():
            timer.cancel()
        self._resting.clear()

    def _dispatch(self) -> None:
        if self._dispatching:  # A job ended without waiting for anything.
            return
        self._dispatching = True
        while len(self._running) < self._width and _EVERYTHING not in self._resting:
            ready = (
                key for key in self._jobs if not (key in self._running or key in self._resting)
            )
            if (key := next(ready, None)) is None:
                break
            running = self._running[key] = Deferred.fromCoroutine(self._run(key, self._jobs[key]))
            running.addCallback(self._ended, key)
        self._dispatching = False

    def _ended(self, _: None, key: Hashable) -> None:
        del self._running[key]
        self._dispatch()

    async def _run(self, key: Hashable, job: Job) -> None:
        try:
            await job()
        except CancelledError:
            return
        except RateLimited as limit:
            # The limit is the whole account's. One at a time, nobody can overtake.
            self._width = 1
            self._rest(_EVERYTHING, limit.seconds)
            if self._reminders.take(self._clock.seconds()):
                self._log.info("matrix is rate-limited; docs/matrix.md says how to lift the limit")
            return
        except Rejected as error:
            self._warn(f"gave up on {key}: {error}")
        except MatrixError as error:
            self._warn(f"will retry {key}: {error}")
            self._rest(key, next(self._delays.setdefault(key, retry_delays())))
            return
        except Exception:
            self._log.failure("matrix failed at {key}", key=printable(key))
        self._width = min(self._width + 1, _MOST_AT_ONCE)
        self._delays.pop(key, None)
        if self._jobs[key] is job:
            del self._jobs[key]
        else:
            self._jobs.move_to_end(key)

    def _warn(self, text: str) -> None:
        if self._warnings.take(self._clock.seconds()):
            self._log.warn("matrix {text}", text=printable(text))

    def _rest(self, key: Hashable, seconds: float) -> None:
        if key not in self._resting:
            self._resting[key] = self._clock.callLater(seconds, self._wake, key)

    def _wake(self, key: Hashable) -> None:
        del self._resting[key]
        self._dispatch()

"""A limit on how often each account or address may do something."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from twisted.internet.interfaces import IReactorTime

from linbound.net.limits import TokenBucket, TokenBuckets
from linbound.wire.codes import Refusal, Status


class Quota:
    """Allows `count` in `seconds`, and refuses more with `objection`."""

    def __init__(self, clock: IReactorTime, count: float, seconds: float, objection: str) -> None:
        self._clock = clock
        self._seconds = seconds
        self._objection = objection
        self._buckets = TokenBuckets(count / seconds, count)

    def set_count(self, count: float) -> None:
        self._buckets.set_rate(count / self._seconds, count)

    def spend(self, key: Hashable) -> TokenBucket:
        bucket = self._buckets[key]
        if not bucket.take(self._clock.seconds()):
            raise Refusal(Status.BUSY, self._objection)
        return bucket

    @contextmanager
    def spending(self, key: Hashable) -> Iterator[TokenBucket]:
        """Like `spend`, but work that fails is not counted."""
        bucket = self.spend(key)
        try:
            yield bucket
        except Exception:
            bucket.give_back()
            raise

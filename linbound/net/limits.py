"""Limits on rates and on numbers, in bounded memory."""

from collections import OrderedDict
from collections.abc import Hashable
from functools import lru_cache
from math import inf

_LONG_AGO = -inf


@lru_cache
def _timing(rate: float, burst: float) -> tuple[float, float]:
    """Every player has several buckets, which can share these numbers."""
    interval = 1 / rate
    # The thousandth keeps rounding from costing a burst its last token.
    return interval, (max(burst, 1) - 0.999) * interval


class TokenBucket:
    """A token bucket that holds `burst` and gains `rate` a second."""

    __slots__ = ("_full_at", "_interval", "_slack")

    def __init__(self, rate: float, burst: float) -> None:
        self._interval, self._slack = _timing(rate, burst)
        self._full_at = _LONG_AGO

    def available(self, now: float) -> bool:
        """Whether `take` would succeed."""
        return self._full_at - now <= self._slack

    def take(self, now: float) -> bool:
        """Spend one token, if there is one."""
        full_at = self._full_at
        if full_at < now:
            full_at = now
        elif full_at - now > self._slack:
            return False
        self._full_at = full_at + self._interval
        return True

    def give_back(self) -> None:
        """Return the token of something that did not happen after all."""
        self._full_at -= self._interval


class TokenBuckets:
    """A token bucket for each key. Past `capacity` keys, the longest unused is forgotten."""

    def __init__(self, rate: float = 1, burst: float = 1, capacity: int = 32768) -> None:
        self._rate = rate
        self._burst = burst
        self._capacity = capacity
        self._by_key: OrderedDict[Hashable, TokenBucket] = OrderedDict()

    def set_rate(self, rate: float, burst: float) -> None:
        """Give every key a new bucket, unless these are the figures that it has."""
        if (rate, burst) != (self._rate, self._burst):
            self._rate, self._burst = rate, burst
            self._by_key.clear()

    def available(self, key: Hashable, now: float) -> bool:
        """Whether the key has a token. Asking stores nothing."""
        bucket = self._by_key.get(key)
        return bucket is None or bucket.available(now)

    def __getitem__(self, key: Hashable) -> TokenBucket:
        if key in self._by_key:
            self._by_key.move_to_end(key)
        else:
            self._by_key[key] = TokenBucket(self._rate, self._burst)
            if len(self._by_key) > self._capacity:
                self._by_key.popitem(last=False)
        return self._by_key[key]


class Occupancy:
    """How many places each key holds, up to a limit. Lowering that evicts nobody."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._held: dict[Hashable, int] = {}

    def enter(self, key: Hashable) -> bool:
        """Take a place, unless the key is at its limit."""
        held = self._held.get(key, 0)
        if held >= self.limit:
            return False
        self._held[key] = held + 1
        return True

    def leave(self, key: Hashable) -> None:
        """Give a place back."""
        if held := self._held.pop(key) - 1:
            self._held[key] = held

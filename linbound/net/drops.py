"""Counts what is thrown away, by reason."""

from collections import Counter
from collections.abc import Container
from enum import StrEnum, auto

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from linbound.net.addresses import IPAddress
from linbound.net.limits import TokenBucket
from linbound.net.peer import Peer


class DropReason(StrEnum):
    """Why a datagram, or a message in one, was dropped."""

    PLAINTEXT_REFUSED = auto()
    OWN_PORT = auto()
    SEND_FAILED = auto()
    RECEIVER_FAILED = auto()
    BAD_RECORD = auto()
    NO_ASSOCIATION = auto()
    HANDSHAKE_FAILED = auto()
    TOO_MANY_HANDSHAKES = auto()
    BAD_FRAME = auto()
    SLOW_READER = auto()
    MALFORMED = auto()
    BAD_HELLO = auto()
    UNKNOWN_TOKEN = auto()
    CLOSED_TOKEN = auto()
    UNPROVEN_PATH = auto()
    DOWNGRADE = auto()
    TOO_MANY_CONNECTIONS = auto()
    TOO_FAST = auto()
    MISSING_ID = auto()
    DUPLICATE = auto()
    WINDOW_FULL = auto()
    UNEXPECTED = auto()
    FOREIGN_ORIGIN = auto()
    UNTRUSTED_PROXY = auto()
    WRONG_PLAYER = auto()
    OUT_OF_TIME = auto()
    OFF_FIELD = auto()
    OTHER_GAME = auto()
    TOO_MANY_SUBSCRIPTIONS = auto()


class Drops:
    """Named counters. Only traced peers get a log line for each drop."""

    _log = Logger()

    def __init__(self, clock: IReactorTime, traced: Container[IPAddress] = ()) -> None:
        self.totals: Counter[DropReason] = Counter()
        self._reported: Counter[DropReason] = Counter()
        self._clock = clock
        self._traced = traced
        self._lines = TokenBucket(rate=20, burst=200)
        self._tracebacks = TokenBucket(rate=0.1, burst=10)

    def count(self, reason: DropReason, peer: Peer, detail: str = "") -> None:
        """Note one drop. The detail must hold nothing that the peer sent."""
        self.totals[reason] += 1
        if peer.address in self._traced and self._lines.take(self._clock.seconds()):
            self._log.info(
                "{peer}: dropped, {reason}{detail}",
                peer=str(peer),
                reason=reason.value,
                detail=detail and f": {detail}",
            )

    def count_failure(self, peer: Peer) -> None:
        """Note that a receiver raised the exception now being handled."""
        self.count(DropReason.RECEIVER_FAILED, peer)
        if self._tracebacks.take(self._clock.seconds()):
            self._log.failure("Could not handle a datagram from {peer}", peer=str(peer))

    def report(self) -> None:
        """Log one line about the drops since the last report, if there were any."""
        if recent := self.totals - self._reported:
            self._reported = self.totals.copy()
            counts = ", ".join(f"{reason} {count}" for reason, count in recent.most_common())
            self._log.info("Dropped: {counts}", counts=counts)

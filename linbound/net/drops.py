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
    """Why a datagram, or a message in one, was dropped. A docstring goes into the reference."""

    PLAINTEXT_REFUSED = auto()
    """The address is outside `plaintext_from`, or used the bare dialect from outside the LAN."""
    OWN_PORT = auto()
    """The answer would have gone to one of the server's own ports."""
    SEND_FAILED = auto()
    """The operating system would not send a datagram."""
    RECEIVER_FAILED = auto()
    """A bug in the server. The log has a traceback."""
    BAD_RECORD = auto()
    """A DTLS record was forged, damaged or repeated."""
    NO_ASSOCIATION = auto()
    """A DTLS record came without a handshake, as after a restart or a NAT rebinding."""
    HANDSHAKE_FAILED = auto()
    """A DTLS or TLS handshake broke off or took over 10 seconds. The line says why."""
    TOO_MANY_HANDSHAKES = auto()
    """Too many are under way or have just begun, from the address or overall."""
    BAD_FRAME = auto()
    """A TLS frame was empty or over 4,096 bytes, or a WebSocket broke its limits. It is closed."""
    SLOW_READER = auto()
    """It was not sent, because the TLS connection or WebSocket has not taken earlier ones."""
    MALFORMED = auto()
    """A size or length is wrong, or it is no request of the bare dialect."""
    BAD_HELLO = auto()
    """A zero token came with something other than a Hello of 200 bytes or more."""
    UNKNOWN_TOKEN = auto()
    """The token is mistyped, expired, from before a restart, or for another address or port."""
    CLOSED_TOKEN = auto()
    """The connection closed within the last minute."""
    UNPROVEN_PATH = auto()
    """A live token came from a new address or port, which has not yet echoed the Ping."""
    DOWNGRADE = auto()
    """The token of an encrypted connection came unencrypted."""
    TOO_MANY_CONNECTIONS = auto()
    """The address has too many connections or opens them too fast, or the server is full."""
    TOO_FAST = auto()
    """Pings of ID 0, or bare datagrams, exceeded the rate limit."""
    MISSING_ID = auto()
    """A message that needs an ID had none."""
    DUPLICATE = auto()
    """It had already arrived, or a bare login was still being checked. A few are normal."""
    WINDOW_FULL = auto()
    """The ID is too far ahead, or the server holds too many of your requests."""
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

"""The retransmission timeout of RFC 6298."""

FIRST_TIMEOUT = 0.25
MIN_TIMEOUT = 0.1
MIN_TIMEOUT_ON_STREAM = 0.5  # There a late ack nearly always means a busy peer, and not a loss.
MAX_TIMEOUT = 5.0

_LONGEST_ACK_DELAY = 0.05
_TIMEOUTS_BEFORE_DOUBLING = 4


class RoundTrip:
    """A smoothed round-trip time, and the timeout that follows from it."""

    __slots__ = ("_least", "_timeouts", "_variation", "smoothed", "timeout")

    def __init__(self) -> None:
        self.smoothed = 0.0
        self.timeout = FIRST_TIMEOUT
        self._variation = 0.0
        self._timeouts = 0
        self._least = MIN_TIMEOUT

    def set_least(self, seconds: float) -> None:
        """Keep the timeout to at least this."""
        self._least, self.timeout = seconds, max(self.timeout, seconds)

    def sample(self, seconds: float) -> None:
        """Take the round trip of a message that was sent once."""
        if self.smoothed:
            self._variation += (abs(self.smoothed - seconds) - self._variation) / 4
            self.smoothed += (seconds - self.smoothed) / 8
        else:
            self.smoothed, self._variation = seconds, seconds / 2
        # Comparisons, because this runs for most acks and min and max cost more than the rest.
        margin = 4 * self._variation
        timeout = self.smoothed + (margin if margin > _LONGEST_ACK_DELAY else _LONGEST_ACK_DELAY)
        self.timeout = self._least if timeout < self._least else min(timeout, MAX_TIMEOUT)
        self._timeouts = 0

    def sample_timed_out(self) -> None:
        """The timed message had to be repeated.

        On a path slower than the timeout that happens every time and no sample would ever
        correct it, so a run of these doubles the timeout.
        """
        self._timeouts += 1
        if self._timeouts % _TIMEOUTS_BEFORE_DOUBLING == 0:
            self.timeout = min(self.timeout * 2, MAX_TIMEOUT)

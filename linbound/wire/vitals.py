"""Running totals of traffic, which many channels may share."""

from collections import deque
from collections.abc import Callable

_ROUND_TRIPS_KEPT = 64


class Vitals:
    """Plain counters, since they are raised for every datagram."""

    __slots__ = (
        "datagrams_in",
        "datagrams_out",
        "messages_sent",
        "on_login",
        "requests",
        "retransmissions",
        "round_trips",
    )

    def __init__(self) -> None:
        self.requests = 0
        self.messages_sent = 0  # Each counts once, however often it is repeated.
        self.retransmissions = 0
        self.datagrams_in = 0
        self.datagrams_out = 0
        self.round_trips: deque[float] = deque(maxlen=_ROUND_TRIPS_KEPT)
        self.on_login: Callable[[float], None] = lambda seconds: None

    def round_trip(self) -> float | None:
        """The median of the latest round trips. It includes the time a peer holds back its ack."""
        samples = sorted(self.round_trips)
        return samples[len(samples) // 2] if samples else None

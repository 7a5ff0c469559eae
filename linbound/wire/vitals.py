"""Running totals of traffic, which many channels may share."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

_ROUND_TRIPS_KEPT = 64


@dataclass(slots=True, eq=False)
class Vitals:
    """Plain counters, since they are raised for every datagram."""

    requests: int = 0
    messages_sent: int = 0  # Each counts once, however often it is repeated.
    retransmissions: int = 0
    datagrams_in: int = 0
    datagrams_out: int = 0
    round_trips: deque[float] = field(default_factory=lambda: deque(maxlen=_ROUND_TRIPS_KEPT))
    on_login: Callable[[float], None] = lambda seconds: None

    def round_trip(self) -> float | None:
        """The median of the latest round trips. It includes the time a peer holds back its ack."""
        samples = sorted(self.round_trips)
        return samples[len(samples) // 2] if samples else None

"""What a run has seen, and what a host can do about it."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate

NO_ANSWER = "The server did not answer a new connection."
_MOST_CPU = 0.8
_MOST_LAG_MS = 20

# Each key is a part of a refusal's sentence.
_ADVICE = {
    "from your network": "Raise [limits] connections_per_address above the number of players.",
    "Too many new accounts": "Raise [limits] accounts_per_hour to the number of players. The "
    "guests made so far are used again.",
    "Too many failed logins": "Wait a minute, or raise [limits] failed_logins_per_minute.",
    "server is full": "Raise [linbound] max_players.",
    "for levels": "New guests need [linbound] min_level = 0.",
    "takes no guests": "Set [community] guests = yes and registration = open for the test.",
    "sending too fast": "Raise [limits] messages_per_second.",
    "chatting too fast": "Raise [limits] chats_per_second.",
    "starting matches too fast": "Raise [limits] matches_per_minute.",
    "server is busy": "Its database cannot keep up. Try a longer --ramp-up, or a faster disk.",
    "Connect with encryption": "Leave out --plain, or add this address to [daemon] plaintext_from.",
    NO_ANSWER: "A server ignores handshakes past [limits] connections_per_address and "
    "encrypted_connections; raise them. If they are high enough, try a longer --ramp-up.",
}


def advice_on(sentence: str) -> str:
    """Which limit a refusal comes from, if that is known."""
    return next((advice for words, advice in _ADVICE.items() if words in sentence), "")


class Timings:
    """Counted to a tenth of a millisecond, so that a long run takes no more memory."""

    def __init__(self) -> None:
        self._counts = Counter[float]()

    def add(self, seconds: float) -> None:
        self._counts[round(seconds * 1000, 1)] += 1

    def percentile(self, percent: int) -> float | None:
        """In milliseconds."""
        times, wanted = sorted(self._counts), self._counts.total() * percent / 100
        totals = accumulate(self._counts[time] for time in times)
        return next((t for t, total in zip(times, totals, strict=True) if total >= wanted), None)


@dataclass
class LoadReport:
    """`lag` is how late the generator's own timers are, and `cpu` its share of a core."""

    seconds: float = 0
    online: int = 0
    most_online: int = 0
    new_guests: int = 0
    matches_started: int = 0
    matches_finished: int = 0
    requests: int = 0
    cpu: float = 0
    carriers: Counter[str] = field(default_factory=Counter)
    refusals: Counter[str] = field(default_factory=Counter)
    round_trips: Timings = field(default_factory=Timings)
    lag: Timings = field(default_factory=Timings)

    @property
    def generator_was_bottleneck(self) -> bool:
        return self.cpu > _MOST_CPU or (self.lag.percentile(99) or 0) > _MOST_LAG_MS

"""What an archer knows of a game, from its news."""

from collections import deque
from dataclasses import dataclass, field

from linbound.winter.codec import AnnounceMessage, HitMessage, LoseMessage, MissMessage, News

MAX_ARCHERS = 256
_ARROWS_SHOWN = 16


@dataclass
class ArcherScore:
    hits: int = 0
    misses: int = 0


@dataclass
class Sight:
    """The field as last announced, and the scores since watching began."""

    zombie: AnnounceMessage | None = None
    ending: HitMessage | LoseMessage | None = None
    arrows: deque[MissMessage] = field(default_factory=lambda: deque(maxlen=_ARROWS_SHOWN))
    scores: dict[bytes, ArcherScore] = field(default_factory=dict)
    kills: int = 0
    breaches: int = 0
    heard_at: float = 0

    def note(self, news: News, now: float) -> None:
        """Take in one message. A repeated ending counts once."""
        self.heard_at = now
        if isinstance(news, AnnounceMessage):
            if news != self.zombie:
                self.arrows.clear()
            self.zombie, self.ending = news, None
        elif isinstance(news, MissMessage):
            self.arrows.append(news)
            self._score_of(news.name).misses += 1
        elif news != self.ending:
            self.zombie, self.ending = None, news
            if isinstance(news, HitMessage):
                self.kills += 1
                self._score_of(news.name).hits += 1
            else:
                self.breaches += 1

    def ranking(self) -> list[tuple[bytes, ArcherScore]]:
        """Most hits first, then fewest misses."""
        return sorted(self.scores.items(), key=lambda entry: (-entry[1].hits, entry[1].misses))

    def _score_of(self, archer: bytes) -> ArcherScore:
        if archer not in self.scores and len(self.scores) >= MAX_ARCHERS:
            del self.scores[self.ranking()[-1][0]]
        return self.scores.setdefault(archer, ArcherScore())

"""A winter client, with no user interface."""

from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import closing
from typing import Any, NoReturn

from twisted.internet.task import deferLater

from linbound.net.dialing import Link, Unreachable
from linbound.net.drops import Drops
from linbound.net.peer import Peer, Receiver
from linbound.winter.codec import (
    ALL_GAMES,
    HitMessage,
    MissMessage,
    ShootMessage,
    SubscribeMessage,
    encode,
)
from linbound.winter.screening import read_news
from linbound.winter.settings import MAX_GAMES
from linbound.winter.sights import Sight

RENEW_SECONDS = 5
SILENCE_SECONDS = 15
ANSWER_SECONDS = 1
_SEARCH_SECONDS = 1
_AWAITED_SHOTS = 64


class Archer(Receiver):
    """Watches one game or all of them, in `sights`, over the links that `connect` makes."""

    def __init__(
        self,
        clock: Any,
        name: bytes,
        connect: Callable[["Archer"], Awaitable[Link]],
        game: bytes = ALL_GAMES,
    ) -> None:
        self.name = name
        self.sights: dict[bytes, Sight] = {}
        self.drops = Drops(clock)
        self.link: Link | None = None
        self._clock = clock
        self._connect = connect
        self._game = game
        self.heard_at = 0.0
        self._unanswered: deque[tuple[ShootMessage, float]] = deque(maxlen=_AWAITED_SHOTS)

    async def connect(self) -> None:
        """Make a link, or raise Unreachable or Untrusted."""
        self.link = await self._connect(self)

    async def watch(self) -> NoReturn:
        """Stay subscribed until cancelled. A link that closes or falls silent is made again."""
        while True:
            if self.link is not None:
                with closing(self.link):
                    await self._renew_over(self.link)
                self.link = None
            try:
                await self.connect()
            except Unreachable:
                await deferLater(self._clock, _SEARCH_SECONDS)

    def shoot(self, game: bytes, x: int, y: int) -> None:
        """The answer shows in `sights`. A shot that the network loses is not sent again."""
        shot = ShootMessage(game, self.name, x, y)
        self._unanswered.append((shot, self._clock.seconds()))
        if self.link is not None:
            self.link.send(encode(shot))

    def lost_shots(self, since: float) -> int:
        """How many of the shots fired since then have gone unanswered for too long."""
        due = self._clock.seconds() - ANSWER_SECONDS
        return sum(since <= fired_at <= due for _, fired_at in self._unanswered)

    def datagram_received(self, peer: Peer, datagram: bytes, now: float) -> None:
        news = read_news(peer, datagram, self.drops)
        if news is None or self._game not in (ALL_GAMES, news.game):
            return
        self.heard_at = now
        if isinstance(news, HitMessage | MissMessage):
            shot = ShootMessage(news.game, news.name, news.x, news.y)
            if answered := [each for each in self._unanswered if each[0] == shot]:
                self._unanswered.remove(answered[-1])
        if news.game not in self.sights and len(self.sights) >= MAX_GAMES:
            del self.sights[min(self.sights, key=lambda game: self.sights[game].heard_at)]
        self.sights.setdefault(news.game, Sight()).note(news, now)

    async def _renew_over(self, link: Link) -> None:
        renew_at = began = self._clock.seconds()
        while (now := self._clock.seconds()) < max(began, self.heard_at) + SILENCE_SECONDS:
            if now >= renew_at or self.heard_at < began:
                link.send(encode(SubscribeMessage(self._game)))
                renew_at = now + RENEW_SECONDS
            await deferLater(self._clock, _SEARCH_SECONDS)
            if link.closed:
                return

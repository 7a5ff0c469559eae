"""What the players of a full server do."""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from random import Random
from time import monotonic

from benchmarks.players import Players
from benchmarks.swarm import LOGINS_AT_ONCE, Bot
from benchmarks.workloads import CHAT_BYTES
from linbound.client.connection import KEEPALIVE_SECONDS
from linbound.wire.codes import Code, Scope
from linbound.wire.envelope import Message, RawMessage

SECONDS_PER_LINE = 300
THINKING_SECONDS = 2, 10


class Evening:
    """Everyone pings and chats to their channel, and some duel again and again."""

    def __init__(self, players: Players, matches: int) -> None:
        self._players = players
        self._random = Random(players.bots[0].channel.token)
        self._agenda: list[tuple[float, int, Callable[[Bot], None], Bot]] = []
        self._serial = count()
        self.round_trips: list[float] = []
        self.said = self.heard = 0
        players.listeners |= {
            Code.CHAT: self._hear,
            Code.YOUR_TURN: self._think,
            Code.RESULTS: self._rematch,
        }
        duellists = self._random.sample(players.bots, 2 * matches)
        owners, guests = duellists[:matches], duellists[matches:]
        self._owner_of = dict(zip(guests, owners, strict=True))
        players.start_duels(owners, guests, players.open_rooms(owners))

    def begin(self) -> None:
        players = self._players
        self._agenda.clear()  # Or all the thinking done meanwhile would end at once.
        for bot in players.prompts:
            self._later(self._random.uniform(0, THINKING_SECONDS[1]), self._shoot, bot)
        for bot in players.bots:
            self._later(self._random.uniform(0, KEEPALIVE_SECONDS), self._ping, bot)
            self._later(self._random.uniform(0, SECONDS_PER_LINE), self._chat, bot)

    def play(self, seconds: float) -> None:
        end, agenda = monotonic() + seconds, self._agenda
        while (now := monotonic()) < end:
            for _ in range(LOGINS_AT_ONCE):
                if not agenda or agenda[0][0] > now:
                    break
                _, _, action, bot = heappop(agenda)
                action(bot)
            self._players.pump(0.001)

    def end(self) -> None:
        """Chat no more, and fail unless every request is answered."""
        self._agenda.clear()
        self._players.finish()

    def _later(self, seconds: float, action: Callable[[Bot], None], bot: Bot) -> None:
        heappush(self._agenda, (monotonic() + seconds, next(self._serial), action, bot))

    def _answered(self, answer: Message, seconds: float) -> None:
        self.round_trips.append(seconds)

    def _ping(self, bot: Bot) -> None:
        self._players.request(bot, Code.PING, then=self._answered)
        self._later(KEEPALIVE_SECONDS, self._ping, bot)

    def _chat(self, bot: Bot) -> None:
        line = "x" * CHAT_BYTES
        self._players.request(bot, Code.CHAT, "", line, to=Scope.CHANNEL, then=self._answered)
        self.said += 1
        self._later(SECONDS_PER_LINE, self._chat, bot)

    def _hear(self, bot: Bot, message: RawMessage, now: float) -> None:
        self.heard += 1

    def _think(self, bot: Bot, message: RawMessage, now: float) -> None:
        self._later(self._random.uniform(*THINKING_SECONDS), self._shoot, bot)

    def _shoot(self, bot: Bot) -> None:
        aim = self._random.randint(300, 700), self._random.randint(45, 135)
        self._players.request(bot, Code.SHOT, *aim, then=self._answered)

    def _rematch(self, bot: Bot, message: RawMessage, now: float) -> None:
        if owner := self._owner_of.get(bot):
            request = self._players.request
            request(bot, Code.SEAT, "B", 1, then=lambda *_: request(owner, Code.MATCH, "start"))

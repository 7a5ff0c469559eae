"""LinBound players who come, sign up, duel, shop and go, on every carrier."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from random import Random
from typing import Any

from twisted.internet.defer import Deferred, TimeoutError
from twisted.internet.task import deferLater

from benchmarks.trials.receipts import Receipts
from benchmarks.trials.routes import open_client
from benchmarks.trials.troubles import Troubles
from linbound.client import Client, Disconnected, Refusal, Status
from linbound.net.route import Route
from linbound.ops.load.player import DuelRoom, SimulatedPlayer
from linbound.ops.load.report import LoadReport
from linbound.wire.codes import DEFAULT_GAME

SETTINGS = ("battle.pace=0", "battle.turn_seconds=2")
EXAMPLE_GAMES = "four", "bids", "paddle"
_PASSWORD = "only for this trial"
TABLE_PASSWORD = "secret"
_MOST_VISIT_SECONDS = 300
_CHANCE = {"newcomer": 0.3, "password": 0.2, "computer": 0.1, "desertion": 0.05, "crash": 0.1}


@dataclass
class Member:
    login: str
    ticket: str
    has_password: bool = False
    signing_up: bool = False  # With no answer yet, so its ticket may have ended.

    async def log_in(self, client: Client) -> None:
        """By its ticket, or by the password if an unanswered sign-up has ended that."""
        try:
            await client.log_in_by_ticket(self.login, self.ticket)
        except Refusal:
            if not self.signing_up:
                raise
            await client.log_in(self.login, _PASSWORD)
            self.ticket, self.has_password, self.signing_up = client.ticket or "", True, False


class HastyPlayer(SimulatedPlayer):
    haste = 1.0

    async def pause(self, least: float, most: float) -> None:
        await super().pause(least / self.haste, most / self.haste)


async def open_table(owner: Client, game: str) -> int:
    """Make a locked room for a short match between two, and return its number."""
    room = await owner.create_room("trial", TABLE_PASSWORD, game)
    if game == DEFAULT_GAME:
        await owner.configure_room(team_size=1, sudden_death_turn=1)
    elif game == "paddle":
        await owner.set_option("points", 1)
    return room.number


class Duellists:
    """They outlast a daemon: give them the `routes` to the next."""

    def __init__(self, reactor: Any, troubles: Troubles, haste: float) -> None:
        self.routes: Mapping[str, Route] = {}
        self.receipts = Receipts()
        self.members: list[Member] = []
        self.tally = LoadReport()
        self.visits = Counter[str]()
        self.tables = Counter[str]()
        """How many of each game have been played to their end, or deserted."""
        self._reactor = reactor
        self._troubles = troubles
        self._haste = haste
        self._random = Random()
        self._names = (f"player{number}" for number in count())
        self._away: list[Member] = []

    async def visit(self, game: str = DEFAULT_GAME) -> None:
        """One table's worth, from connecting to leaving."""
        await deferLater(self._reactor, self._random.random() / self._haste)
        visiting = Deferred.fromCoroutine(self._visit(game))
        await visiting.addTimeout(_MOST_VISIT_SECONDS, self._reactor)

    async def _visit(self, game: str) -> None:
        with ExitStack() as leaving:
            owner = await self._arrive(leaving)
            guest = None if self._happens("computer") else await self._arrive(leaving)
            players = [owner, guest] if guest else [owner]
            move = SimulatedPlayer.take_turn if game == DEFAULT_GAME else self._move
            habits = [h for each in players for h in (partial(move, each), each.chat, each.ping)]
            number = await open_table(owner.client, game)
            if guest:
                await guest.client.join_room(number, TABLE_PASSWORD)
            else:
                await owner.client.add_computer("easy")
            with self._troubles.alongside(*map(self._keep_up, habits)):
                await self._play(DuelRoom(owner, guest, self.tally))
            self.tables[game] += 1
            for player in players:
                if not self._happens("crash"):
                    await player.client.log_out()

    async def _play(self, table: DuelRoom) -> None:
        playing = Deferred.fromCoroutine(table.play_match())
        if self._happens("desertion"):
            playing.addTimeout(self._random.uniform(1, 5) / self._haste, self._reactor)
        with suppress(TimeoutError):
            await playing

    async def _move(self, player: SimulatedPlayer) -> None:
        client = player.client
        await client.until(lambda: client.match and client.match.moves)
        assert client.match is not None
        move = self._random.choice(client.match.moves)
        await player.pause(0.5, 1.5)
        await client.act(move["verb"], **move["arguments"])

    async def _keep_up(self, habit: Callable[[], Awaitable[None]]) -> None:
        with suppress(Disconnected):  # The visit meets it too.
            while True:
                with _excusing(Status.INVALID):  # The turn ran out on the way.
                    await habit()

    async def _arrive(self, leaving: ExitStack) -> SimulatedPlayer:
        carrier = self._random.choice(list(self.routes))
        client = await open_client(self._reactor, self.routes[carrier])
        leaving.callback(client.drop)
        client.listeners.append(partial(self.receipts.note_result, client))
        if self._away and not self._happens("newcomer"):
            member = self._away.pop(self._random.randrange(len(self._away)))
            leaving.callback(self._away.append, member)
            await self._come_back(client, member)
        else:
            await client.log_in_as_guest(name := next(self._names))
            self.members.append(member := Member(name, client.ticket or ""))
            leaving.callback(self._away.append, member)
            self.receipts.keep("account", name)
            if self._happens("password"):
                member.signing_up = True
                await client.register(name, _PASSWORD)
                member.ticket = client.ticket or ""
                member.has_password, member.signing_up = True, False
                self.receipts.keep("password", name)
        self.visits[carrier] += 1
        await self._shop(client)
        player = HastyPlayer(client, self.tally, self._random)
        player.haste = self._haste
        return player

    async def _come_back(self, client: Client, member: Member) -> None:
        if member.has_password and self._happens("password"):
            await client.log_in(member.login, _PASSWORD)
            member.ticket = client.ticket or ""
        else:
            await member.log_in(client)
        if client.room is not None:  # Its seat was kept after a crash.
            await client.leave_room()
        if history := await client.history():
            with _excusing(Status.NOT_FOUND):  # It has made way for newer ones.
                await client.fetch_replay(history[0].match_id)
        await client.leaderboard()

    async def _shop(self, client: Client) -> None:
        if owned := await client.inventory():
            sold = await client.sell(self._random.choice(owned).item)
            self.receipts.keep("trade", client.login, sold.item, sold.price)
        gold = (await client.player_info()).gold
        if offers := [offer for offer in await client.catalogue() if 0 < offer.day <= gold]:
            bought = await client.buy(self._random.choice(offers).item, "day")
            self.receipts.keep("trade", client.login, bought.item, -bought.price)
            await client.wear(bought.item)

    def _happens(self, what: str) -> bool:
        return self._random.random() < _CHANCE[what]


@contextmanager
def _excusing(status: Status) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if refusal.status is not status:
            raise

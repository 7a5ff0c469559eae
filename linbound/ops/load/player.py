"""One simulated player, and the room in which two of them play."""

from collections.abc import Awaitable
from random import Random
from secrets import token_urlsafe
from typing import TypeVar

from twisted.internet.task import deferLater

from linbound.client import Client, MatchView, Scope
from linbound.ops.load.report import LoadReport

T = TypeVar("T")

PING_SECONDS = 2
CHAT_SECONDS = 10
THINKING_SECONDS = 0.5, 1.5
_ELEVATION = 50
_USUAL_POWER, _USUAL_RANGE = 500, 600


class SimulatedPlayer:
    """It chats only in its own room, so real players see no more of it than a row in the list."""

    def __init__(self, client: Client, report: LoadReport, random: Random) -> None:
        self.client = client
        self._report = report
        self._random = random

    async def ask(self, request: Awaitable[T]) -> T:
        self._report.requests += 1
        return await request

    async def pause(self, least: float, most: float) -> None:
        await deferLater(self.client.reactor, self._random.uniform(least, most))

    async def ping(self) -> None:
        self._report.round_trips.add(await self.ask(self.client.ping()))
        await self.pause(PING_SECONDS / 2, PING_SECONDS * 3 / 2)

    async def chat(self) -> None:
        if self.client.room is not None:
            await self.ask(self.client.say("This room is part of a load test.", Scope.ROOM))
        await self.pause(CHAT_SECONDS / 2, CHAT_SECONDS * 3 / 2)

    async def take_turn(self) -> None:
        """Wait for a turn, and shoot. A real search for the aim would load the wrong machine."""
        client = self.client
        await client.wait_for_match()
        if not await client.wait_for_turn():
            return
        await self.pause(*THINKING_SECONDS)
        match = client.match
        if match and match.turn and match.turn.login == client.login:
            await self.ask(client.shoot(*self._rough_aim(match, match.turn.login)))

    def _rough_aim(self, match: MatchView, login: str) -> tuple[int, int]:
        """Towards the foe. Range goes with the square of the power."""
        own = match.positions[login].x
        foe = next((each.x for each in match.living if each.login != login), own)
        distance = abs(foe - own) * self._random.uniform(0.7, 1.3)
        power = _USUAL_POWER * (distance / _USUAL_RANGE) ** 0.5
        return min(round(power), 1000), _ELEVATION if foe > own else 180 - _ELEVATION


class DuelRoom:
    """A locked room in which the owner duels the guest, or with no guest a computer."""

    def __init__(
        self, owner: SimulatedPlayer, guest: SimulatedPlayer | None, report: LoadReport
    ) -> None:
        self._owner = owner
        self._guest = guest
        self._report = report

    async def open(self) -> None:
        ask, client, password = self._owner.ask, self._owner.client, token_urlsafe()
        room = await ask(client.create_room("load test", password))
        await ask(client.configure_room(team_size=1, sudden_death_turn=1))
        if self._guest:
            await self._guest.ask(self._guest.client.join_room(room.number, password))
        else:
            await ask(client.add_computer("easy"))

    async def play_match(self) -> None:
        """The players take their turns by themselves."""
        client = self._owner.client
        if self._guest:
            await self._guest.ask(self._guest.client.take_seat())
        match = await self._owner.ask(client.start_match())
        self._report.matches_started += 1
        await client.until(lambda: not (client.match and client.match.results is None))
        if client.match and client.match.id == match.id:
            self._report.matches_finished += 1

"""Brings simulated players in, keeps them playing, and takes them out again."""

from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from random import Random
from time import process_time
from typing import Any

from twisted.internet.defer import CancelledError, Deferred, DeferredList, DeferredSemaphore
from twisted.internet.task import deferLater
from twisted.python.failure import Failure

from linbound.client import Client, Disconnected, Refusal, Status, Unreachable
from linbound.client.client import connect_by
from linbound.net.route import Route
from linbound.ops.load.guests import Guest, GuestBook, new_name
from linbound.ops.load.player import DuelRoom, SimulatedPlayer
from linbound.ops.load.report import NO_ANSWER, LoadReport

_TICK_SECONDS = 0.05
_BACK_OFF_SECONDS = 2
_LEAVING_AT_ONCE = 200
# After so many, the server has surely lost them all, and more tries would lock our address out.
_MOST_STALE_TICKETS = 10


class Crowd:
    """One run against one server."""

    def __init__(self, reactor: Any, route: Route, guests: GuestBook, report: LoadReport) -> None:
        self._reactor = reactor
        self._route = route
        self._guests = guests
        self._report = report
        self._random = Random()
        self._clients: list[Client] = []
        self._tasks: set[Deferred[None]] = set()
        self._fault: Failure | None = None
        self._unpaired: SimulatedPlayer | None = None
        self._expected = 0
        self._stale_tickets = 0

    async def run(self, players: int, ramp_up: float, seconds: float) -> None:
        """Players come evenly during `ramp_up`, and all leave `seconds` after it, or on cancel.

        Raises what keeps the first from connecting. Later troubles are counted.
        """
        self._expected = players
        try:
            self._start(self._arrive(await self._connect()))
            for number in range(1, players):
                self._start(self._arrive(None, ramp_up * number / players))
            await self._watch(ramp_up + seconds)
        finally:
            while self._tasks:
                self._tasks.pop().cancel()
            await self._leave()

    async def _watch(self, seconds: float) -> None:
        report, clock = self._report, self._reactor.seconds
        started, cpu = clock(), process_time()
        while report.seconds < seconds:
            due = clock() + _TICK_SECONDS
            await deferLater(self._reactor, _TICK_SECONDS)
            if self._fault:
                self._fault.raiseException()
            report.lag.add(clock() - due)
            report.seconds = clock() - started
            report.cpu = (process_time() - cpu) / report.seconds

    async def _leave(self) -> None:
        """A server that is gone is waited for once, not for each batch of players."""
        gate = DeferredSemaphore(_LEAVING_AT_ONCE)
        leaving = [gate.run(client.log_out) for client in self._clients]
        timeout = 5 + len(leaving) / 1000
        try:
            await DeferredList(leaving, consumeErrors=True).addTimeout(timeout, self._reactor)
        finally:
            for client in self._clients:
                client.drop()

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        def failed(failure: Failure) -> None:
            if not failure.check(CancelledError):
                self._fault = failure

        task = Deferred.fromCoroutine(work)
        self._tasks.add(task)
        task.addErrback(failed).addCallback(lambda _: self._tasks.discard(task))

    async def _connect(self) -> Client:
        client = await connect_by(self._reactor, self._route, wait_for_restart=False)
        self._clients.append(client)
        return client

    async def _arrive(self, client: Client | None, delay: float = 0) -> None:
        await deferLater(self._reactor, delay)
        try:
            client = client or await self._connect()
            player = SimulatedPlayer(client, self._report, self._random)
            await self._log_in(player)
        except (Disconnected, Refusal, Unreachable) as error:
            self._report.refusals[NO_ANSWER if isinstance(error, Unreachable) else str(error)] += 1
            if client:
                await client.log_out()
        else:
            self._start(self._stay(player))
            if self._unpaired:
                self._start(self._play(self._unpaired, player))
            self._unpaired = None if self._unpaired else player
        self._expected -= 1
        if self._unpaired and not self._expected:
            self._start(self._play(self._unpaired, None))

    async def _log_in(self, player: SimulatedPlayer) -> None:
        client = player.client
        if guest := self._guests.take():
            try:
                await player.ask(client.log_in_by_ticket(*guest))
            except Refusal as refusal:
                if refusal.status is not Status.NOT_FOUND and "ticket" not in refusal.sentence:
                    raise
                self._guests.forget(guest)
                self._stale_tickets += 1
                if self._stale_tickets == _MOST_STALE_TICKETS:
                    self._guests.forget_unused()
        if client.login is None:
            await player.ask(client.log_in_as_guest(new_name()))
            self._guests.add(Guest(client.login or "", client.ticket or ""))
            self._report.new_guests += 1
        if client.room is not None:  # A run that was killed left it there.
            await player.ask(client.leave_room())

    async def _stay(self, player: SimulatedPlayer) -> None:
        report = self._report
        report.online += 1
        report.most_online = max(report.most_online, report.online)
        report.carriers[player.client.carrier.value] += 1
        for habit in player.ping, player.chat, player.take_turn:
            self._start(self._repeat(habit, player))
        try:
            await player.client.until(lambda: False)
        except Disconnected as ended:
            report.online -= 1
            report.refusals[str(ended)] += 1

    async def _play(self, owner: SimulatedPlayer, guest: SimulatedPlayer | None) -> None:
        duel = DuelRoom(owner, guest, self._report)
        if await self._attempt(duel.open):
            await self._repeat(duel.play_match, *filter(None, [owner, guest]))

    async def _repeat(
        self, action: Callable[[], Awaitable[None]], *players: SimulatedPlayer
    ) -> None:
        while not any(player.client.ended for player in players):
            if not await self._attempt(action):
                await deferLater(self._reactor, _BACK_OFF_SECONDS)

    async def _attempt(self, action: Callable[[], Awaitable[None]]) -> bool:
        with suppress(Disconnected):  # The client logs in again, or `_stay` counts it.
            try:
                await action()
            except Refusal as refusal:
                self._report.refusals[refusal.sentence] += 1
            else:
                return True
        return False

"""Runs one match for a room: its timer, its computer players and its log."""

from collections.abc import Callable
from typing import Any

from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.internet.task import Cooperator
from twisted.logger import Logger

from linbound.game import Aside, Begin, Departure, Input, Match, Plan, Play, Result, Timer
from linbound.server.matches.computers import ComputerTurn
from linbound.server.rooms.room import Member, Room
from linbound.server.sessions.connection import Connection
from linbound.wire.codes import Refusal, Status
from linbound.wire.lobby_events import Left
from linbound.wire.replay import MatchLog
from linbound.wire.request import Request


class HostedMatch:
    """The rules know nothing of connections or timers; this joins them up.

    `on_end` is called once: with the result, or with None if a fault has called the match off.
    """

    _log = Logger()

    def __init__(
        self,
        clock: IReactorTime,
        scheduler: Cooperator,
        room: Room,
        match_id: str,
        match: Match,
        on_end: Callable[["HostedMatch", Result | None], None],
    ) -> None:
        self.id = match_id
        self.room = room
        self.entrants = {member.login: member for member in room.members}
        self.accounts = {each.login: each.player.account for each in room.members if each.player}
        self.log = MatchLog()
        """Exactly what spectators are sent."""
        self._clock = clock
        self._scheduler = scheduler
        self._match = match
        self._on_end = on_end
        self._began = clock.seconds()
        self._deadline: float | None = None
        self._timer: IDelayedCall | None = None
        self._computer: ComputerTurn | None = None
        self._ended = False

    @property
    def elapsed_ms(self) -> int:
        return round((self._clock.seconds() - self._began) * 1000)

    def start(self, cause: Connection | None = None) -> None:
        for event in self.room.setup.describe():
            self.log.append(0, event.encode())
        for member in self.room.members:
            self.log.append(0, member.describe())
        self._apply_unasked(Begin(), cause)

    def play(self, member: Member, connection: Connection, request: Request[Any]) -> None:
        if self._ended:
            raise Refusal(Status.INVALID, "The match is over.")
        assert connection.request is not None
        answered = connection.request[1]
        prompted = answered == member.prompt_id
        if answered and member.prompt_id and not prompted:
            raise Refusal(Status.INVALID, "That move came too late for its turn, and was dropped.")
        self._apply(Play(member.login, request, prompted), connection)

    def departed(self, member: Member) -> None:
        self._apply_unasked(Departure(member.login))

    def describe_to(self, member: Member, prompt: bool = True) -> None:
        """Send one newcomer the state of the match, which names even those who have left it."""
        assert member.player is not None
        connection = member.player.connection
        queued = len(connection.outbox)
        gone = [each for each in self.entrants.values() if each not in self.room.members]
        state = self._match.snapshot(self._clock.seconds())
        prompts = [each for each in state if isinstance(each, Aside) and each.prompt]
        for each in gone:
            connection.send(each.describe())
        for output in state[: len(state) - len(prompts)]:
            member.tell(output)
        for each in gone:
            connection.send(Left(each.login).encode())
        connection.channel.excuse(connection.outbox[queued:])
        for output in prompts if prompt and not self._ended else ():
            member.tell(output)

    def call_off(self) -> None:
        """Stop play without a result. A result already on its way to the store stands."""
        self._ended = True
        self._set_deadline(None)
        self._set_plan(None)

    def _apply(self, input: Input, cause: Connection | None = None) -> None:
        """Announce what the rules do, and go on from there."""
        outputs, elapsed = self._match.apply(input, self._clock.seconds()), self.elapsed_ms
        for output in outputs:
            if payload := self.room.announce(output, cause):
                self.log.append(elapsed, payload)
        if result := self._match.result():
            self.call_off()
            self._on_end(self, result)
        else:
            self._set_deadline(self._match.deadline())
            self._set_plan(self._match.plan())

    def _apply_unasked(self, input: Input, cause: Connection | None = None) -> None:
        """Like `_apply`, for an input that cannot be refused. A fault would leave no timer."""
        try:
            if not self._ended:
                self._apply(input, cause)
        except Exception:
            self._log.failure("Calling off match {id} of {game}", id=self.id, game=self.room.game)
            self.call_off()
            self._on_end(self, None)

    def _set_deadline(self, deadline: float | None) -> None:
        if deadline == self._deadline:
            return
        if self._timer is not None and self._timer.active():
            self._timer.cancel()
        self._deadline = deadline
        if deadline is not None:
            delay = max(0, deadline - self._clock.seconds())
            self._timer = self._clock.callLater(delay, self._last_moment)

    def _last_moment(self) -> None:
        # The reactor runs timers before it reads, and a move may be waiting in the socket.
        self._timer = self._clock.callLater(0, self._time_is_up)

    def _time_is_up(self) -> None:
        self._deadline = None
        self._apply_unasked(Timer())

    def _set_plan(self, plan: Plan | None) -> None:
        if self._computer is not None and self._computer.plan is not plan:
            self._computer.stop()
            self._computer = None
        if plan is not None and self._computer is None:
            self._computer = ComputerTurn(self._clock, self._scheduler, plan, self._apply_unasked)

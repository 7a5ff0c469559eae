"""Runs one match for a room: its timer, its computer players and its log."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import NoneType
from typing import Any

from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.internet.task import Cooperator

from linbound.game import (
    Arrival,
    Aside,
    Begin,
    CalledOff,
    Departure,
    Entrant,
    Input,
    Latest,
    Match,
    Output,
    Plan,
    Play,
    Result,
    Timer,
)
from linbound.game.match import TOO_LATE
from linbound.game.table import GameFault
from linbound.server.matches.computers import ComputerTurn
from linbound.server.matches.inputs import InputLane
from linbound.server.matches.monitor import GameMonitor
from linbound.server.rooms.room import Member, Room
from linbound.server.sessions.connection import Connection
from linbound.server.sessions.logins import Player
from linbound.store.results import RatedAccount
from linbound.wire.codes import Refusal, Status
from linbound.wire.community_events import Notice
from linbound.wire.lobby_events import Left
from linbound.wire.replay import MatchLog
from linbound.wire.request import Request

SNAPSHOT_SECONDS = 2
"""How often a match is saved while all that it says may be lost anyway."""
_LONGEST_TICK_SECONDS = 0.1
_FAULT = "The game has failed, so the match is called off at no cost to anyone."


@dataclass(frozen=True)
class MatchContext:
    """What all matches run on.

    `on_end` is called once for each: with the result, or with None if it was called off.
    """

    clock: IReactorTime
    scheduler: Cooperator
    monitor: GameMonitor
    on_end: Callable[["HostedMatch", Result | None], None]


class HostedMatch:
    """Connects a game's `Match`, which does no I/O, to its room and to the clock.

    The time that it is told counts from the start of the match, and stands still while it is
    paused. A match that has been restored begins `paused_at` the time when it was saved.
    """

    def __init__(
        self,
        context: MatchContext,
        room: Room,
        match_id: str,
        match: Match,
        paused_at: float | None = None,
    ) -> None:
        self.id = match_id
        self.room = room
        self.entrants = {member.login: member for member in room.members}
        self.accounts: dict[str, RatedAccount] = {
            each.login: each.player.account for each in room.members if each.player
        }
        self.log = MatchLog()
        """What spectators are sent."""
        self._context = context
        self._clock = context.clock
        self.match = match
        self.result: Result | None = None
        self._paused_at = paused_at
        self._save_by = 0.0
        self._began = context.clock.seconds()
        self._deadline: float | None = None
        self._timer: IDelayedCall | None = None
        self._computer: ComputerTurn | None = None
        self._lanes: dict[str, InputLane] = {}
        self._fault: GameFault | None = None  # Met while a computer was thinking.
        self._ended = False

    @property
    def elapsed(self) -> float:
        return self._clock.seconds() - self._began if self._paused_at is None else self._paused_at

    @property
    def is_paused(self) -> bool:
        return self._paused_at is not None and not self._ended

    @property
    def departed_members(self) -> list[Member]:
        return [each for each in self.entrants.values() if each not in self.room.members]

    @property
    def elapsed_ms(self) -> int:
        return round(self.elapsed * 1000)

    def start(self, cause: Connection | None = None) -> None:
        for event in self.room.setup.describe():
            self.log.append(0, event.encode())
        for member in self.room.members:
            self.log.append(0, member.describe())
        self._apply_unasked(Begin(), cause)

    def play(self, member: Member, connection: Connection, request: Request[Any]) -> None:
        answered = connection.request[1] if connection.request else 0
        prompted = answered == member.prompt_id
        if answered and member.prompt_id and not prompted and not self._ended:
            raise Refusal(Status.INVALID, TOO_LATE)
        # A request whose answer is no event ends after all that it caused.
        cause = None if request.answers == (NoneType,) else connection
        self._apply_asked(Play(member.login, request, prompted), cause)

    def lane_of(self, member: Member, connection: Connection) -> InputLane:
        lane = self._lanes.get(member.login)
        if lane is None or lane.connection is not connection:
            lane = self._lanes[member.login] = InputLane(connection)
        return lane

    def admit(self, member: Member, player: Player) -> None:
        """Let someone into a match that is under way, or raise Refusal."""
        for login, account in self.accounts.items():
            if (login == member.login) != (account.id == player.account.id):
                raise Refusal(Status.INVALID, "A name has changed; wait for the next match.")
        known = member.login in self.accounts
        self.accounts.setdefault(member.login, player.account)
        try:
            self._apply_asked(Arrival(Entrant(member.login, member.team, ready=True)))
        except Refusal:
            if not known:
                del self.accounts[member.login]
            raise
        self.entrants[member.login] = member
        self.log.append(self.elapsed_ms, member.describe())

    def departed(self, member: Member) -> None:
        self._apply_unasked(Departure(member.login))

    def describe_to(self, member: Member, prompt: bool = True) -> None:
        """Send one newcomer the state of the match, which names even those who have left it."""
        assert member.player is not None
        connection = member.player.connection
        queued = len(connection.outbox)
        gone = self.departed_members
        state = self.match.snapshot(self.elapsed)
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

    def resume(self) -> None:
        self._began, self._paused_at = self._clock.seconds() - self.elapsed, None
        try:
            self._go_on()
        except Exception as error:
            self.fail(error)

    def halt(self) -> None:
        """Stop play. A result already on its way to the store stands."""
        self._ended, self._paused_at = True, self.elapsed
        self._set_deadline(None)
        self._set_plan(None)

    def call_off(self, sentence: str) -> None:
        """End the match at no cost to anyone, and say why."""
        self.halt()
        self.room.audience.send(Notice("match", sentence[:250], 0).encode())
        self._context.on_end(self, None)

    def fail(self, error: Exception) -> None:
        """Call the match off because its game has raised."""
        on_purpose = isinstance(error, CalledOff) and error.__cause__ is None
        if not on_purpose:
            self._context.monitor.failed(self.room.game, self.id, error)
        self.call_off((on_purpose and str(error)) or _FAULT)

    def _apply(self, input: Input, cause: Connection | None = None) -> None:
        """Announce what the rules do, and go on from there."""
        monitor, now = self._context.monitor, self.elapsed
        began = monitor.now()
        try:
            outputs = self.match.apply(input, now)
        finally:
            monitor.step_ended(self.room.game, began)
        if outputs:
            self._announce(outputs, round(now * 1000), cause)
        if now >= self._save_by or (outputs and not all(type(each) is Latest for each in outputs)):
            self._save_by = now + SNAPSHOT_SECONDS
            self.room.changed()
        self._go_on()

    def _go_on(self) -> None:
        if result := self.match.result():
            self.result = result
            self.halt()
            self._context.on_end(self, result)
        elif self._paused_at is None:
            self._set_deadline(self.match.deadline())
            self._set_plan(self.match.plan())

    def _announce(self, outputs: Iterable[Output], time_ms: int, cause: Connection | None) -> None:
        for output in outputs:
            if isinstance(output, Latest):
                payloads = self.room.send_latest(output)
                for each in payloads if output.recorded else ():
                    self.log.append(time_ms, each)
            elif payload := self.room.announce(output, cause):
                self.log.append(time_ms, payload)

    def _apply_asked(self, input: Input, cause: Connection | None = None) -> None:
        """Like `_apply`, for what a person asks. It is refused if the game fails on it."""
        if self._ended:
            raise Refusal(Status.INVALID, "The match is over.")
        try:
            self._apply(input, cause)
        except (GameFault, CalledOff) as error:
            if isinstance(error, CalledOff):
                self.fail(error)
            else:
                self._context.monitor.failed(self.room.game, self.id, error)
            raise Refusal(Status.SERVER_FAULT, "The game failed on that move.") from None

    def _apply_unasked(self, input: Input, cause: Connection | None = None) -> None:
        """Like `_apply`, for an input that cannot be refused. A fault would leave no timer."""
        if self._ended:
            return
        try:
            if self._fault is not None:
                raise self._fault
            self._apply(input, cause)
        except Exception as error:
            self.fail(error)

    def _set_deadline(self, deadline: float | None) -> None:
        if deadline == self._deadline:
            return
        if self._timer is not None and self._timer.active():
            self._timer.cancel()
        self._deadline = deadline
        if deadline is not None:
            delay = max(0, deadline - self.elapsed)
            due = self._last_moment if delay > _LONGEST_TICK_SECONDS else self._time_is_up
            self._timer = self._clock.callLater(delay, due)

    def _last_moment(self) -> None:
        # The reactor runs timers before it reads, and a move may be waiting in the socket.
        self._timer = self._clock.callLater(0, self._time_is_up)

    def _time_is_up(self) -> None:
        self._deadline = self._timer = None  # A spent timer would keep the match in a cycle.
        self._apply_unasked(Timer())

    def _set_plan(self, plan: Plan | None) -> None:
        if self._computer is not None and self._computer.plan is not plan:
            self._computer.stop()
            self._computer = None
        if plan is not None and self._computer is None:
            context = self._context
            self._computer = ComputerTurn(
                context.clock, context.scheduler, plan, self._apply_unasked, self._timed
            )

    def _timed(self, plan: Plan) -> Plan:
        """A computer that fails has run out of time, unless its game's rules are at fault."""
        monitor = self._context.monitor
        try:
            began = monitor.now()
            for decision in plan:
                monitor.step_ended(self.room.game, began)
                yield decision
                began = monitor.now()
        except GameFault as fault:
            self._fault = fault
        except Exception as error:
            monitor.failed(self.room.game, self.id, error)

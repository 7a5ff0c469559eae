"""Runs one match for a room: its timers, its messages and its result."""

from collections.abc import Callable, Sequence
from random import Random
from typing import TYPE_CHECKING

from twisted.internet.interfaces import IDelayedCall
from twisted.logger import Logger

from linbound.battle.match import Entrant, Match, MatchRules
from linbound.lobby.connection import Connection
from linbound.lobby.players import Player
from linbound.lobby.room import Member, Room
from linbound.store.results import FinishedMatch, Outcome, Payout
from linbound.wire.codes import Refusal, Status
from linbound.wire.event import Event
from linbound.wire.match_events import MatchStarted, Results, YourTurn

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

_YOUR_TURN = YourTurn().encode()


class HostedMatch:
    """The rules know nothing of connections, timers or the store; this joins them up."""

    _log = Logger()

    def __init__(self, lobby: "Lobby", room: Room) -> None:
        self._lobby = lobby
        self._clock = lobby.clock
        self._room = room
        self._members = {member.login: member for member in room.members}
        settings = room.settings
        mask = lobby.maps[settings.map].sides[settings.side]
        self._started = MatchStarted(lobby.random.randbytes(12).hex(), mask.hash)
        self._rules = Match(
            mask,
            [Entrant(member.login, member.team) for member in room.members],
            MatchRules(
                lobby.settings.battle.turn_seconds,
                settings.sudden_death_turn,
                settings.sudden_death,
            ),
            lobby.balance,
            Random(lobby.random.getrandbits(64)),
        )
        self._timer: IDelayedCall | None = None
        self._turn_open = False
        self._prompt_id = 0  # Of the 116 that the current player must answer.
        self._ended = False

    def start(self, cause: Connection) -> None:
        """Announce the match, and begin its first turn."""
        self._announce([self._started, *self._rules.start()], cause)
        self._begin_turn()

    def walk(self, player: Player, x: int) -> None:
        self._require_play()
        self._apply(self._rules.walk(player.seat.login, x), player.connection)

    def shoot(self, player: Player, power: int, angle: int, weapon: int) -> None:
        self._require_answer_to_prompt(player)
        events = self._rules.shoot(player.seat.login, power, angle, weapon, self._clock.seconds())
        self._apply(events, player.connection)

    def skip(self, player: Player) -> None:
        self._require_answer_to_prompt(player)
        self._apply(self._rules.skip(player.seat.login, self._clock.seconds()), player.connection)

    def desert(self, member: Member) -> None:
        if not self._ended:
            self._apply(self._rules.desert(member.login))

    def describe_to(self, player: Player) -> None:
        """Tell a returning player the whole state."""
        for event in self._started, *self._rules.snapshot(self._clock.seconds()):
            player.connection.send(event.encode())
        if self._rules.current == player.seat.login:
            self._prompt(player)

    def call_off(self) -> None:
        """Stop play without a result. A result already on its way to the store stands."""
        self._ended = True
        self._cancel_timer()

    def _require_play(self) -> None:
        if self._ended:
            raise Refusal(Status.INVALID, "The match is over.")

    def _require_answer_to_prompt(self, player: Player) -> None:
        self._require_play()
        if self._rules.current != player.seat.login:
            raise Refusal(Status.INVALID, "It is not your turn.")
        request = player.connection.request
        if request is None or request[1] != self._prompt_id:
            raise Refusal(Status.INVALID, "The response ID must be the ID of this turn's 116.")

    def _announce(self, events: Sequence[Event], cause: Connection | None = None) -> None:
        audience = self._room.audience
        for event in events:
            if cause is not None and cause.request is not None:
                audience.relay(event.encode(), cause)
            else:
                audience.send(event.encode())

    def _apply(self, events: Sequence[Event], cause: Connection | None = None) -> None:
        """Announce what the rules did, and go on from there."""
        self._announce(events, cause)
        if self._rules.over:
            self._finish()
        elif self._turn_open and self._rules.current is None:
            self._turn_open = False
            pause = self._rules.pause_seconds * self._lobby.settings.battle.pace
            self._set_timer(pause, self._begin_turn)

    def _begin_turn(self) -> None:
        self._apply(self._rules.begin_turn(self._clock.seconds()))
        if self._rules.current is not None:
            self._turn_open = True
            self._set_timer(self._lobby.settings.battle.turn_seconds, self._time_out)
            if player := self._members[self._rules.current].player:
                self._prompt(player)

    def _prompt(self, player: Player) -> None:
        player.connection.send(_YOUR_TURN)
        self._prompt_id = player.connection.channel.last_queued_id

    def _time_out(self) -> None:
        self._apply(self._rules.time_out(self._clock.seconds()))

    def _set_timer(self, seconds: float, action: Callable[[], None]) -> None:
        def act() -> None:
            try:
                action()
            except Exception:
                # With no timer left the room would wait for ever.
                self._log.failure("Calling off match {id}", id=self._started.match_id)
                self.call_off()
                self._reopen_room(Results(()))

        self._cancel_timer()
        self._timer = self._clock.callLater(seconds, act)

    def _cancel_timer(self) -> None:
        if self._timer is not None and self._timer.active():
            self._timer.cancel()
        self._timer = None

    def _finish(self) -> None:
        self.call_off()
        results = self._rules.results()
        outcomes = tuple(
            Outcome(self._members[r.login].account_id, r.team, r.won, r.damage, r.gold, r.points)
            for r in results
        )
        settings, now = self._room.settings, self._lobby.backend.wall_time()

        def recorded(payouts: list[Payout]) -> None:
            paid = zip(results, payouts, strict=True)
            self._reopen_room(
                Results(tuple(r._replace(gold=pay.gold, points=pay.points) for r, pay in paid))
            )

        self._lobby.recorder.record(
            FinishedMatch(self._started.match_id, settings.map, settings.type, now, outcomes),
            recorded,
        )

    def _reopen_room(self, results: Results) -> None:
        room = self._room
        room.match = None
        room.audience.send(results.encode())
        for member in list(room.members):
            if member.player is None:
                self._lobby.rooms.leave(member)
            elif member.ready:
                member.ready = False
                room.audience.send(member.describe())

"""Runs one match for a room: its timers, its computer players and its result."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from typing import TYPE_CHECKING

from twisted.internet.interfaces import IDelayedCall
from twisted.logger import Logger

from linbound.battle.computer import Action, choose_loadout, plan_turn
from linbound.battle.match import Battle
from linbound.battle.terms import Combatant, MatchRules
from linbound.lobby.computers import ComputerTurn
from linbound.lobby.connection import Connection
from linbound.lobby.match_feed import MatchFeed
from linbound.lobby.players import Player
from linbound.lobby.room import Member, Room
from linbound.lobby.settling import Settlement
from linbound.wire.codes import Refusal, Status
from linbound.wire.event import Event
from linbound.wire.match_events import MatchStarted, Results, YourTurn

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

_YOUR_TURN = YourTurn().encode()
_HESITATION_SECONDS = 0.8, 1.8
_MOST_OF_A_TURN = 0.1  # For one hesitation, so that no pace makes a computer run out of time.


class HostedMatch:
    """The rules know nothing of connections, timers or the store; this joins them up."""

    _log = Logger()

    def __init__(self, lobby: "Lobby", room: Room) -> None:
        self._lobby = lobby
        self._clock = lobby.clock
        self._room = room
        self.entrants = {member.login: member for member in room.members}
        self.accounts = {each.login: each.player.account for each in room.people if each.player}
        settings = room.settings
        mask = lobby.maps[settings.map].sides[settings.side]
        self.id = lobby.random.randbytes(12).hex()
        self._started = MatchStarted(self.id, mask.hash)
        self._computers = [member for member in room.members if member.strength]
        self._rules = Battle(
            mask,
            [self._entrant(member) for member in room.members],
            MatchRules(
                lobby.settings.battle.turn_seconds,
                settings.sudden_death_turn,
                settings.sudden_death,
                settings.type,
                room.allowed_items,
                against_computer=bool(self._computers),
            ),
            lobby.balance,
            Random(lobby.random.getrandbits(64)),
        )
        self.feed = MatchFeed(self._clock, room)
        self._timer: IDelayedCall | None = None
        self._computer_turn: ComputerTurn | None = None
        self._turn_open = False
        self._prompt_id = 0  # Of the 116 that the current player must answer.
        self._ended = False

    def start(self, cause: Connection | None = None) -> None:
        """Announce the match, and begin its first turn."""
        self.feed.announce([self._started, *self._rules.start()], cause)
        self._room.set_match(self)
        self._lobby.matches.began(self.id)
        self._begin_turn()

    def walk(self, player: Player, x: int) -> None:
        self._apply(self._rules.walk(self._actor(player), x), player.connection)

    def use_item(self, player: Player, item: str, mate: str) -> None:
        self._apply(self._rules.use_item(self._actor(player), item, mate), player.connection)

    def switch_mobile(self, player: Player) -> None:
        self._apply(self._rules.switch_mobile(self._actor(player)), player.connection)

    def choose_drop(self, player: Player, x: int) -> None:
        self._apply(self._rules.choose_drop(self._actor(player), x), player.connection)

    def shoot(self, player: Player, power: int, angle: int, weapon: int) -> None:
        login, now = self._prompted_actor(player), self._clock.seconds()
        self._apply(self._rules.shoot(login, power, angle, weapon, now), player.connection)

    def skip(self, player: Player) -> None:
        login, now = self._prompted_actor(player), self._clock.seconds()
        self._apply(self._rules.skip(login, now), player.connection)

    def desert(self, member: Member) -> None:
        if not self._ended:
            self._apply(self._rules.desert(member.login))
            self._end_if_unattended(member.team)

    def describe_to(self, player: Player) -> None:
        """Tell a returning player or a new spectator the whole state."""
        self.feed.catch_up(player, [self._started, *self._rules.snapshot(self._clock.seconds())])
        if self._rules.current == player.seat.login and not self._ended:
            self._prompt(player)

    def call_off(self) -> None:
        """Stop play without a result. A result already on its way to the store stands."""
        self._ended = True
        self._stop_waiting()

    def _entrant(self, member: Member) -> Combatant:
        lobby, login, team = self._lobby, member.login, member.team
        if member.player is None:
            allowed = self._room.allowed_items
            items = choose_loadout(member.strength, lobby.balance, allowed, lobby.random)
            return Combatant(login, team, member.mobiles, items)
        bonuses = lobby.shop.bonuses(member.player.account)
        return Combatant(login, team, member.mobiles, member.items, bonuses)

    def _actor(self, player: Player) -> str:
        login = player.team_seat.login
        if self._ended:
            raise Refusal(Status.INVALID, "The match is over.")
        return login

    def _prompted_actor(self, player: Player) -> str:
        login = self._actor(player)
        if self._rules.current != login:
            raise Refusal(Status.INVALID, "It is not your turn.")
        request = player.connection.request
        if request is None or request[1] != self._prompt_id:
            raise Refusal(Status.INVALID, "The response ID must be the ID of this turn's 116.")
        return login

    def _apply(self, events: Sequence[Event], cause: Connection | None = None) -> None:
        """Announce what the rules did, and go on from there."""
        self.feed.announce(events, cause)
        if result := self._rules.result():
            self.call_off()
            Settlement(self._lobby, self._room, self, result).record(self._reopen_room)
        elif self._turn_open and self._rules.current is None:
            self._turn_open = False
            pause = self._rules.pause_seconds * self._lobby.settings.battle.pace
            self._set_timer(pause, self._begin_turn)

    def _begin_turn(self) -> None:
        self._end_if_unattended()
        if self._ended:
            return
        self._turn_open = True
        self._apply(self._rules.begin_turn(self._clock.seconds()))
        if self._rules.current is not None:
            self._set_timer(self._lobby.settings.battle.turn_seconds, self._last_moment)
            member = self.entrants[self._rules.current]
            if member.strength:
                self._let_computer_play(member)
            elif member.player is not None:
                self._prompt(member.player)

    def _prompt(self, player: Player) -> None:
        player.connection.send(_YOUR_TURN)
        self._prompt_id = player.connection.channel.last_queued_id

    def _last_moment(self) -> None:
        # The reactor runs timers before it reads, and a shot may be waiting in the socket.
        self._set_timer(0, self._time_out)

    def _time_out(self) -> None:
        self._apply(self._rules.time_out(self._clock.seconds()))

    def _let_computer_play(self, member: Member) -> None:
        lobby, battle = self._lobby, self._lobby.settings.battle
        random = Random(lobby.random.getrandbits(64))

        def hesitation() -> float:
            seconds = random.uniform(*_HESITATION_SECONDS) * battle.pace
            return min(seconds, battle.turn_seconds * _MOST_OF_A_TURN)

        def perform(action: Action) -> None:
            now = self._clock.seconds()
            try:
                events = action.perform(self._rules, member.login, now)
            except Refusal:  # Someone may have left since it was planned.
                events = self._rules.skip(member.login, now)
            self._apply(events)

        plan = plan_turn(self._rules, member.login, member.strength, random)
        self._computer_turn = ComputerTurn(
            self._clock, lobby.mind, plan, hesitation, partial(self._guard, perform)
        )
        self._computer_turn.start()

    def _end_if_unattended(self, leavers_team: str = "") -> None:
        """Computers do not play on for nobody. People's teams give up first, so none gains."""
        if self._ended or not self._computers:
            return
        if any(not self._rules.players[person.login].deserted for person in self._room.people):
            return
        peopled = {member.team for member in self.entrants.values() if not member.strength}
        teams = self._room.team_sizes()
        for team in sorted(teams, key=lambda team: (team != leavers_team, team not in peopled)):
            if not self._ended:
                self._apply(self._rules.give_up(team))

    def _guard(self, action: Callable[..., None], *arguments: object) -> None:
        try:
            action(*arguments)
        except Exception:
            # With no timer left the room would wait for ever.
            self._log.failure("Calling off match {id}", id=self.id)
            self.call_off()
            self._reopen_room(Results(()))

    def _set_timer(self, seconds: float, action: Callable[[], None]) -> None:
        self._stop_waiting()
        self._timer = self._clock.callLater(seconds, self._guard, action)

    def _stop_waiting(self) -> None:
        if self._timer is not None and self._timer.active():
            self._timer.cancel()
        if self._computer_turn is not None:
            self._computer_turn.stop()
        self._timer = self._computer_turn = None

    def _reopen_room(self, results: Results) -> None:
        room = self._room
        self._lobby.matches.settled(self.id)
        room.audience.send(results.encode())
        room.set_match(None)
        for member in room.people:
            if member.player is None:
                self._lobby.rooms.leave(member)
            else:
                room.clear_readiness(member)
        self._lobby.rooms.close_if_deserted(room)

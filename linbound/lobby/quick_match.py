"""Pairs waiting players by rating, and starts their matches."""

from bisect import bisect_left, insort
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.task import LoopingCall

from linbound.battle.computer import choose_loadout
from linbound.lobby.computers import seat_computer
from linbound.lobby.connection import Reach
from linbound.lobby.hosting import HostedMatch
from linbound.lobby.players import Player
from linbound.lobby.room import Member, Room
from linbound.lobby.rooms import usual_settings
from linbound.wire.lobby_events import ComputerOffer

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

FIRST_WINDOW = 100
WIDENING_PER_SECOND = 25
USUAL_STRENGTH = "normal"
_SWEEP_SECONDS = 1
_NEIGHBOURS = 8  # Compared on each side, so that a few blocks keep nobody waiting.
_ROOM_NAME = "Quick match"


@dataclass(order=True, slots=True)
class _Waiting:
    rating: int
    account_id: int
    player: Player = field(compare=False)
    mobile: str = field(compare=False)
    since: float = field(compare=False)
    queued: bool = field(default=False, compare=False)
    offered: bool = field(default=False, compare=False)

    def blocks(self, other: "_Waiting") -> bool:
        return other.account_id in self.player.ties.blocked


class QuickMatch:
    """The queue is in order of rating, so only neighbours need comparing.

    It stays short, because two within the first window are paired on arrival, unless one blocks
    the other. Those who are away, or are being asked if they are there, wait outside it.
    """

    def __init__(self, lobby: "Lobby") -> None:
        self._lobby = lobby
        self._queue: list[_Waiting] = []
        self._waiting: dict[Player, _Waiting] = {}
        self._called: set[Player] = set()
        self._sweeps = LoopingCall(self._sweep)
        self._sweeps.clock = lobby.clock

    def __len__(self) -> int:
        return len(self._queue) + len(self._called)

    def join(self, player: Player, mobile: str) -> None:
        """Start a match with the nearest in rating who will do, or else wait."""
        if player in self._waiting:
            self._waiting[player].mobile = mobile
            return
        account, now = player.account, self._lobby.clock.seconds()
        new = self._waiting[player] = _Waiting(account.rating, account.id, player, mobile, now)
        self._line_up(new)

    def leave(self, player: Player) -> None:
        if (waiting := self._waiting.pop(player, None)) is not None:
            self._step_out(waiting)

    def reach_changed(self, player: Player) -> None:
        """Pass over a player who is away, until they are back."""
        if (waiting := self._waiting.get(player)) is not None:
            self._step_out(waiting)
            self._line_up(waiting)

    def play_computer(self, player: Player, mobile: str, strength: str) -> None:
        """Start a match against a computer."""
        room = self._new_room()
        self._seat(room, player, mobile)
        room.audience.send(seat_computer(room, strength, room.smallest_team()).describe())
        HostedMatch(self._lobby, room).start()

    def stop(self) -> None:
        """Empty the queue."""
        for player in list(self._waiting):
            self.leave(player)

    def _line_up(self, waiting: _Waiting) -> None:
        if not self._is_there(waiting) or waiting.player in self._called:
            return
        waiting.queued = True
        insort(self._queue, waiting)
        if opponent := self._opponent_for(waiting):
            self._call_up(opponent, waiting, since=waiting.player.connection.heard_at)
        elif not self._sweeps.running:
            self._sweeps.start(_SWEEP_SECONDS, now=False)

    def _step_out(self, waiting: _Waiting) -> None:
        if waiting.queued:
            waiting.queued = False
            del self._queue[bisect_left(self._queue, waiting)]
            if not self._queue and self._sweeps.running:
                self._sweeps.stop()

    def _is_there(self, waiting: _Waiting) -> bool:
        player = waiting.player
        return self._waiting.get(player) is waiting and player.connection.reach is Reach.HERE

    def _opponent_for(self, one: _Waiting) -> _Waiting | None:
        at = bisect_left(self._queue, one)
        near = self._queue[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS + 1]
        fitting = [other for other in near if other is not one and self._suit(one, other)]
        return min(fitting, key=lambda other: abs(other.rating - one.rating), default=None)

    def _suit(self, one: _Waiting, other: _Waiting) -> bool:
        if one.blocks(other) or other.blocks(one):
            return False
        waited = self._lobby.clock.seconds() - min(one.since, other.since)
        return abs(one.rating - other.rating) <= FIRST_WINDOW + WIDENING_PER_SECOND * waited

    def _sweep(self) -> None:
        for waiting in list(self._queue):
            if waiting.queued and (opponent := self._opponent_for(waiting)):
                self._call_up(waiting, opponent, since=self._lobby.clock.seconds())
        due = self._lobby.clock.seconds() - self._lobby.settings.battle.computer_offer_seconds
        for waiting in self._queue:
            if waiting.since <= due and not waiting.offered:
                waiting.offered = True
                waiting.player.connection.send(ComputerOffer(USUAL_STRENGTH).encode())

    def _call_up(self, *pair: _Waiting, since: float) -> None:
        """Start a pair's match once both have been heard from, at or after `since`."""
        probes: list[Deferred[None]] = []
        for waiting in pair:
            self._step_out(waiting)
            self._called.add(waiting.player)
            if waiting.player.connection.heard_at < since:
                probes.append(self._lobby.switchboard.reachability.probe(waiting.player.connection))
        gatherResults(probes).addCallback(lambda _: self._pair(*pair))

    def _pair(self, *pair: _Waiting) -> None:
        self._called -= {waiting.player for waiting in pair}
        if not all(map(self._is_there, pair)):
            for waiting in pair:
                self.reach_changed(waiting.player)
            return
        room = self._new_room()
        for waiting in pair:
            self._seat(room, waiting.player, waiting.mobile)
        HostedMatch(self._lobby, room).start()

    def _new_room(self) -> Room:
        maps, random = self._lobby.maps, self._lobby.random
        name = random.choice(list(maps))
        settings = usual_settings(name, random.choice(list(maps[name].sides)), team_size=1)
        return self._lobby.rooms.create(_ROOM_NAME, "", settings)

    def _seat(self, room: Room, player: Player, mobile: str) -> None:
        """Entering the room takes the player out of the queue."""
        lobby = self._lobby
        member = Member(room, player.account.id, player.login, room.smallest_team(), ready=True)
        member.mobiles = mobile, mobile
        member.items = choose_loadout(USUAL_STRENGTH, lobby.balance, None, lobby.random)
        player.connection.send(room.info().encode())
        lobby.rooms.seat(member, player)

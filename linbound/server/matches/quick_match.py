"""Groups waiting players by rating, and starts their matches."""

from bisect import bisect_left, insort
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random

from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

from linbound.server.matches.matches import Matches
from linbound.server.rooms.room import Room
from linbound.server.rooms.rooms import Rooms
from linbound.server.sessions.connection import Connection, Reach
from linbound.server.sessions.dispatch import handler
from linbound.server.sessions.logins import Player
from linbound.wire.codes import USUAL_STRENGTH
from linbound.wire.lobby_events import ComputerOffer
from linbound.wire.requests.rooms import FindMatch

FIRST_WINDOW = 100
WIDENING_PER_SECOND = 25
_SWEEP_SECONDS = 1
_NEIGHBOURS = 8  # Compared on each side, so that a few blocks keep nobody waiting.
_ROOM_NAME = "Quick match"


@dataclass(order=True, slots=True)
class _Waiting:
    game: str
    rating: int
    account_id: int
    player: Player = field(compare=False)
    choice: str = field(compare=False)
    since: float = field(compare=False)
    queued: bool = field(default=False, compare=False)
    offered: bool = field(default=False, compare=False)

    def blocks(self, other: "_Waiting") -> bool:
        return other.account_id in self.player.blocked


class QuickMatch:
    """The queue is in order of game and rating, so only neighbours need comparing.

    It stays short, because two within the first window are paired on arrival, unless one blocks
    the other. Those who are away, or are being asked if they are there, wait outside it.
    """

    def __init__(
        self,
        clock: IReactorTime,
        rooms: Rooms,
        matches: Matches,
        probe: Callable[[Connection], Deferred[None]],
        offer_seconds: float,
        random: Random,
    ) -> None:
        self._clock = clock
        self._rooms = rooms
        self._matches = matches
        self._probe = probe
        self._offer_seconds = offer_seconds
        self._random = random
        self._queue: list[_Waiting] = []
        self._waiting: dict[Player, _Waiting] = {}
        self._called: set[Player] = set()
        self._sweeps = LoopingCall(self._sweep)
        self._sweeps.clock = clock

    def __len__(self) -> int:
        return len(self._queue) + len(self._called)

    @handler
    def find_match(self, player: Player, request: FindMatch) -> None:
        if request.action == "leave":
            self.leave(player)
            return
        game, choice = request.game, request.mobile
        self._rooms.game(game).check_choice(choice)
        size = self._size(game)
        if request.action == "computer":
            self._rooms.require_computers(game)
        self._matches.spend_start(player)
        player.connection.done()
        if request.action == "computer" or size == 1:
            room = self._new_room(game, {player: choice})
            for _ in range(size - 1):
                team = room.smallest_team()
                computer = room.add_computer(request.strength, team, "", self._random)
                room.audience.send(computer.describe())
            self._matches.start(room)
        elif (waiting := self._waiting.get(player)) and waiting.game == game:
            waiting.choice = choice
        else:
            self.leave(player)
            account, now = player.account, self._clock.seconds()
            waiting = _Waiting(game, account.rating_in(game), account.id, player, choice, now)
            self._waiting[player] = waiting
            self._line_up(waiting)

    def leave(self, player: Player, *_: object) -> None:
        if (waiting := self._waiting.pop(player, None)) is not None:
            self._step_out(waiting)

    def reach_changed(self, player: Player) -> None:
        """Pass over a player who is away, until they are back."""
        if (waiting := self._waiting.get(player)) is not None:
            self._step_out(waiting)
            self._line_up(waiting)

    def stop(self) -> None:
        """Empty the queue."""
        for player in list(self._waiting):
            self.leave(player)

    def _line_up(self, waiting: _Waiting) -> None:
        if not self._is_there(waiting) or waiting.player in self._called:
            return
        waiting.queued = True
        insort(self._queue, waiting)
        if opponents := self._opponents_for(waiting):
            self._call_up(*opponents, waiting, since=waiting.player.connection.heard_at)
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

    def _size(self, game: str) -> int:
        """The fewest who can play a game, though not one alone if it allows more."""
        return next((count for count in self._rooms.game(game).seats if count > 1), 1)

    def _opponents_for(self, one: _Waiting) -> list[_Waiting]:
        """The nearest in rating who suit each other, if there are enough for a match."""
        at, size = bisect_left(self._queue, one), self._size(one.game)
        reach = _NEIGHBOURS + size - 2
        near = self._queue[max(0, at - reach) : at + reach + 1]
        group = [one]
        for other in sorted(near, key=lambda other: abs(other.rating - one.rating)):
            if other is not one and all(self._suit(each, other) for each in group):
                group.append(other)
                if len(group) == size:
                    return group[1:]
        return []

    def _suit(self, one: _Waiting, other: _Waiting) -> bool:
        if one.game != other.game or one.blocks(other) or other.blocks(one):
            return False
        waited = self._clock.seconds() - min(one.since, other.since)
        return abs(one.rating - other.rating) <= FIRST_WINDOW + WIDENING_PER_SECOND * waited

    def _sweep(self) -> None:
        for waiting in list(self._queue):
            if waiting.queued and (opponents := self._opponents_for(waiting)):
                self._call_up(waiting, *opponents, since=self._clock.seconds())
        due = self._clock.seconds() - self._offer_seconds
        for waiting in self._queue:
            has_computers = self._rooms.game(waiting.game).computers
            if waiting.since <= due and has_computers and not waiting.offered:
                waiting.offered = True
                waiting.player.connection.send(ComputerOffer(USUAL_STRENGTH).encode())

    def _call_up(self, *group: _Waiting, since: float) -> None:
        """Start a group's match once all have been heard from, at or after `since`."""
        probes: list[Deferred[None]] = []
        for waiting in group:
            self._step_out(waiting)
            self._called.add(waiting.player)
            if waiting.player.connection.heard_at < since:
                probes.append(self._probe(waiting.player.connection))
        gatherResults(probes).addCallback(lambda _: self._start(*group))

    def _start(self, *group: _Waiting) -> None:
        self._called -= {waiting.player for waiting in group}
        if not all(map(self._is_there, group)):
            for waiting in group:
                self.reach_changed(waiting.player)
            return
        choices = {waiting.player: waiting.choice for waiting in group}
        self._matches.start(self._new_room(group[0].game, choices))

    def _new_room(self, game: str, choices: Mapping[Player, str]) -> Room:
        """Entering the room takes the players out of the queue."""
        setup = self._rooms.game(game).quick_setup(self._random)
        room = self._rooms.create(_ROOM_NAME, "", game, setup)
        for player, choice in choices.items():
            player.connection.send(room.info().encode())
            self._rooms.join(room, player, choice=choice)
        return room

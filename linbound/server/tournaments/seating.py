"""Moves called players into their rooms and out again, by messages that every client follows."""

from collections.abc import Sequence
from contextlib import suppress
from math import inf
from random import Random

from twisted.internet.interfaces import IReactorTime

from linbound.server.rooms.room import Reservation, Room
from linbound.server.rooms.rooms import Rooms
from linbound.server.sessions.logins import Logins, Player
from linbound.server.tournaments.calls import Call
from linbound.server.tournaments.options import parse_options
from linbound.wire.codes import Refusal, Status
from linbound.wire.tournament_events import PairingState

REST_SECONDS = 10
"""For the players to see how their match ended, before they are moved."""
RECALL_SECONDS = 30
"""One who has left the room is seated again after so long. Some clients have no other way back."""


class Seating:
    """`pace` multiplies the rest."""

    def __init__(
        self, clock: IReactorTime, logins: Logins, rooms: Rooms, pace: float, random: Random
    ) -> None:
        self._clock = clock
        self._logins = logins
        self._rooms = rooms
        self._rest_seconds = REST_SECONDS * pace
        self._random = random
        self._resting_until: dict[Room, float] = {}

    def player(self, account_id: int) -> Player | None:
        """Whoever is online on this world."""
        login = self._logins.get(account_id)
        return login if isinstance(login, Player) and not login.is_gone else None

    def tell(self, call: Call, wall_time: float) -> None:
        """Tell a call's players of it, once for each login."""
        for account_id in call.seeds if call.pairing.state == PairingState.CALLED else ():
            if account_id not in call.told and (player := self.player(account_id)):
                call.told.add(account_id)
                player.connection.send(call.notice(account_id, wall_time).encode())

    def invite(self, call: Call) -> None:
        """Show this world's players the way to their room on another."""
        for account_id in call.seeds if call.pairing.room else ():
            player = self.player(account_id)
            if player and call.invited.get(account_id) != call.pairing.room:
                call.invited[account_id] = call.pairing.room
                player.connection.send(call.invitation().encode())

    def free_players(self, call: Call, room: Room | None) -> list[Player]:
        """Those who are not in their seats, and can be moved there now."""
        recalled = self._clock.seconds() - RECALL_SECONDS
        return [
            player
            for account_id in call.seeds
            if (player := self.player(account_id)) and self._is_free(account_id, room)
            if call.seated_at.get(account_id, -inf) <= recalled
        ]

    def seat(self, call: Call, room: Room | None, players: Sequence[Player]) -> Room | None:
        """Seat players in a call's room, which is made if need be, and if it can be."""
        for player in players:
            if member := self._rooms.seat_of(player.account.id):
                self._rooms.send_away(member)
        if room is None or room.closed:
            room = self._open(call)
        for player in players:
            call.seated_at[player.account.id] = self._clock.seconds()
            if room is not None:
                player.connection.send(room.info().encode())
                self._rooms.join(room, player)
                self._rooms.note_reach(player)
        return room

    def stand_up(self, player: Player, wanted: Room | None) -> None:
        """Take a player out of any room but the one that is wanted, or refuse."""
        member = self._rooms.seat_of(player.account.id)
        if member is not None and member.room is not wanted:
            if member.team and member.room.match is not None:
                raise Refusal(Status.INVALID, "Wait for the match to end.")
            self._rooms.send_away(member)

    def dismiss(self, room: Room) -> bool:
        """Put everyone out of a room, unless they are resting. Return whether it is gone."""
        if not room.closed and self._is_resting(room):
            return False
        self._resting_until.pop(room, None)
        for member in room.spectators + room.members:
            self._rooms.send_away(member)
        return True

    def _is_free(self, account_id: int, wanted: Room | None) -> bool:
        member = self._rooms.seat_of(account_id)
        if member is None or not member.team:
            return True
        room = member.room
        return room is not wanted and room.match is None and not self._is_resting(room)

    def _is_resting(self, room: Room) -> bool:
        now = self._clock.seconds()
        return room.is_spent and now < self._resting_until.setdefault(
            room, now + self._rest_seconds
        )

    def _open(self, call: Call) -> Room | None:
        header = call.tournament.header
        try:
            game = self._rooms.game(header.game)
        except Refusal:  # It has been uninstalled, so all that is left is to cancel.
            return None
        setup = game.duel_setup({}, self._random)
        with suppress(Refusal):  # The game may have lost a map or an option in a restart.
            setup = game.duel_setup(parse_options(header.options), self._random)
        with suppress(Refusal):
            reserved = Reservation(call.key, list(call.seeds))
            return self._rooms.create(call.title, "", header.game, setup, reserved)
        return None

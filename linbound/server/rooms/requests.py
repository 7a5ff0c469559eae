"""Making, finding, arranging and leaving rooms."""

from collections.abc import Callable
from random import Random

from twisted.internet.interfaces import IReactorTime

from linbound.server.accounts import notices
from linbound.server.rooms.room_list import RoomList
from linbound.server.rooms.rooms import Rooms
from linbound.server.sessions.dispatch import handler
from linbound.server.sessions.logins import Player
from linbound.server.social.community import Community
from linbound.server.social.router import PlayerRouter
from linbound.wire.codes import ANY_GAME, Refusal, Status
from linbound.wire.event import Event
from linbound.wire.lobby_events import Kicked, Rated, RoomInfo
from linbound.wire.requests import rooms as requests
from linbound.wire.requests.social import InviteToRoom

MAX_INVITED = 256


class RoomHandlers:
    def __init__(
        self,
        clock: IReactorTime,
        wall_time: Callable[[], float],
        max_spectators: int,
        rooms: Rooms,
        room_list: RoomList,
        community: Community,
        router: PlayerRouter,
        random: Random,
    ) -> None:
        self._clock = clock
        self._wall_time = wall_time
        self._max_spectators = max_spectators
        self._rooms = rooms
        self._room_list = room_list
        self._community = community
        self._router = router
        self._random = random

    @handler
    def create(self, player: Player, request: requests.CreateRoom) -> None:
        setup = self._rooms.game(request.game).new_setup()
        room = self._rooms.create(request.name, request.password, request.game, setup)
        if notices.binding(player.mutes, self._wall_time()):
            room.withdraw_name()
        else:
            self._rooms.credit_name(room, player.account.id)
        player.connection.done(room.number)
        self._rooms.join(room, player)

    @handler
    def join(self, player: Player, request: requests.JoinRoom) -> None:
        room = self._rooms.open_to(player, request, self._clock.seconds())
        room.require_seat_for(player.account.id)
        if room.match is not None and not self._rooms.game(room.game).open:
            raise Refusal(Status.INVALID, "A match is being played in that room.")
        member = self._rooms.new_member(room, player)
        if room.match is not None:
            room.match.admit(member, player)
        player.connection.done()
        self._rooms.seat(member, player)

    @handler
    def spectate(self, player: Player, request: requests.Spectate) -> None:
        room = self._rooms.open_to(player, request, self._clock.seconds())
        if len(room.spectators) >= self._max_spectators:
            raise Refusal(Status.FULL, "The room has no place for another spectator.")
        if room.match is not None and player.login in room.match.entrants:
            raise Refusal(Status.INVALID, "You cannot watch a match that you have left.")
        player.connection.done()
        self._rooms.join(room, player, watching=True)

    @handler
    def stop_spectating(self, player: Player, request: requests.StopSpectating) -> None:
        member = self._rooms.member(player)
        if member.team:
            raise Refusal(Status.INVALID, "You have a seat already.")
        member.room.require_seat_for(player.account.id)
        player.connection.done()
        self._rooms.move(member, watching=False)

    @handler
    def leave(self, player: Player, request: requests.LeaveRoom) -> None:
        player.connection.done()
        self._rooms.leave(self._rooms.member(player))

    @handler
    def list_rooms(self, player: Player, request: requests.ListRooms) -> list[RoomInfo]:
        if request.room_number:
            return [self._rooms.require(request.room_number, request.game).info()]
        return [room.info() for room in self._rooms.page(request.page, request.game)]

    @handler
    def watch_rooms(self, player: Player, request: requests.WatchRooms) -> list[Event]:
        if request.page < 0:
            self._room_list.forget(player.connection)
            return []
        if request.game != ANY_GAME:
            self._rooms.game(request.game)
        if request.page >= self._rooms.pages(request.game):
            raise Refusal(Status.NOT_FOUND, "The room list has no such page.")
        return self._room_list.watch(player.connection, request.game, request.page)

    @handler
    def take_seat(self, player: Player, request: requests.TakeSeat) -> None:
        member = self._rooms.member(player)
        member.require_team()
        room = member.room
        if moving := request.team != member.team:
            room.require_place_in(request.team)
        member.team, member.ready = request.team, bool(request.ready)
        room.changed()
        room.audience.relay(member.describe(), player.connection)
        if moving:
            room.trade_kits(member)
            self._rooms.relieve(room, member.team)

    @handler
    def set_rated(self, player: Player, request: requests.SetRated) -> None:
        room = self._rooms.owned_by(player)
        was_rated, room.rated = room.rated, bool(request.rated)
        room.changed()
        room.audience.relay(Rated(room.rated).encode(), player.connection)
        if room.rated != was_rated:  # Nobody has agreed to these stakes yet.
            for member in room.people:
                room.clear_readiness(member)

    @handler
    def add_computer(self, player: Player, request: requests.AddComputer) -> None:
        room = self._rooms.owned_by(player)
        self._rooms.require_computers(room.game)
        self._rooms.game(room.game).check_choice(request.mobile)
        team = request.team or room.smallest_team()
        room.require_place_in(team)
        computer = room.add_computer(request.strength, team, request.mobile, self._random)
        room.audience.relay(computer.describe(), player.connection)
        self._rooms.relieve(room, team)

    @handler
    def hand_over(self, player: Player, request: requests.HandOverRoom) -> None:
        room = self._rooms.owned_by(player)
        member = room.find(request.login)
        if member.player is None or not (member.team and member.connected):
            raise Refusal(Status.INVALID, "Only a connected player in a team can own the room.")
        room.owner = member
        room.changed()
        room.audience.relay(room.describe_owner(), player.connection)

    @handler
    def kick(self, player: Player, request: requests.Kick) -> None:
        room = self._rooms.owned_by(player)
        member = room.find(request.login)
        if member is room.owner:
            raise Refusal(Status.INVALID, "You cannot kick yourself; leave the room instead.")
        if member.team and room.match is not None:  # Or the owner could never lose.
            raise Refusal(Status.INVALID, "A player cannot be kicked during a match.")
        if member.account_id is not None:
            room.kicked.add(member.account_id)
        room.audience.relay(Kicked(member.login).encode(), player.connection)
        self._rooms.leave(member)

    @handler
    async def invite(self, player: Player, request: InviteToRoom) -> None:
        room = self._rooms.member(player).room
        notices.require_voice(player, self._wall_time())
        invitee_id, _ = await self._community.find_online(request.login)
        if (seat := self._rooms.seat_of(invitee_id)) and seat.player and seat.room is room:
            raise Refusal(Status.INVALID, "That player is here already.")
        if len(room.invited) >= MAX_INVITED and invitee_id not in room.invited:
            raise Refusal(Status.FULL, "Too many players have been invited to this room.")
        self._community.approaches.spend(player.account.id)
        room.invited.add(invitee_id)
        room.changed()
        self._router.invite(invitee_id, room.invitation(player.login), player.account.id)

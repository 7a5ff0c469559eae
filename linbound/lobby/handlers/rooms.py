"""Making, finding, arranging and leaving rooms."""

from typing import TYPE_CHECKING, Annotated

from linbound.battle.arsenal import allowed_items, check_loadout, check_mobile
from linbound.battle.computer import STRENGTHS
from linbound.battle.spawns import MAX_PLAYERS
from linbound.battle.sudden_death import SuddenDeathKind
from linbound.battle.terms import RANDOM_MOBILE, RoomType
from linbound.lobby.computers import seat_computer
from linbound.lobby.players import Player
from linbound.lobby.requests import IN_LOBBY, LOGGED_IN, SEATED, WAITING, request
from linbound.lobby.room import TEAMS
from linbound.lobby.rooms import usual_settings
from linbound.wire.codes import Code, Refusal, Status
from linbound.wire.fields import Secret, number, one_of, text
from linbound.wire.lobby_events import AllowedItems, Kicked, RoomSettings

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

RoomPassword = Annotated[str, Secret, text(128)]
RoomNumber = Annotated[int, number(0, 2**32)]
Page = Annotated[int, number(0, 2**32)]
Team = Annotated[str, one_of(*TEAMS)]


@request(Code.CREATE_ROOM, IN_LOBBY)
def create_room(
    lobby: "Lobby", player: Player, name: Annotated[str, text(48)], password: RoomPassword = ""
) -> None:
    """Make a room and own it. A muted player may play, but the server names their room."""
    room = lobby.rooms.create(name, password, usual_settings(next(iter(lobby.maps))))
    if lobby.community.is_muted(player):
        room.withdraw_name()
    else:
        lobby.rooms.credit_name(room, player.account.id)
    player.connection.done(room.number)
    lobby.rooms.join(room, player)


@request(Code.JOIN_ROOM, IN_LOBBY)
def join_room(
    lobby: "Lobby", player: Player, room_number: RoomNumber, password: Annotated[str, Secret] = ""
) -> None:
    """Join the smallest team of a room."""
    room = lobby.rooms.open_to(player, room_number, password, lobby.clock.seconds())
    if len(room.attending) >= room.seats:
        raise Refusal(Status.FULL, "The room is full.")
    if room.match is not None:
        raise Refusal(Status.INVALID, "A match is being played in that room.")
    player.connection.done()
    lobby.rooms.join(room, player)


@request(Code.SPECTATE, IN_LOBBY)
def spectate(
    lobby: "Lobby", player: Player, room_number: RoomNumber, password: Annotated[str, Secret] = ""
) -> None:
    """Watch a room, even in the middle of a match."""
    room = lobby.rooms.open_to(player, room_number, password, lobby.clock.seconds())
    if len(room.spectators) >= lobby.settings.battle.max_spectators:
        raise Refusal(Status.FULL, "The room has no place for another spectator.")
    if room.match is not None and player.login in room.match.entrants:
        raise Refusal(Status.INVALID, "You cannot watch a match that you have left.")
    player.connection.done()
    lobby.rooms.join(room, player, watching=True)


@request(Code.LEAVE_ROOM, SEATED)
def leave_room(lobby: "Lobby", player: Player) -> None:
    """Leave the room. In a match, that is desertion."""
    player.connection.done()
    lobby.rooms.leave(player.seat)


@request(Code.ROOMS, LOGGED_IN)
def list_rooms(lobby: "Lobby", player: Player, page: Page = 0, room_number: RoomNumber = 0) -> None:
    """List a page of rooms, oldest first, or else the one room of this number."""
    for room in [lobby.rooms.require(room_number)] if room_number else lobby.rooms.page(page):
        player.connection.send_row(room.info().encode())


@request(Code.ROOM_UPDATE, IN_LOBBY)
def watch_rooms(lobby: "Lobby", player: Player, page: Page = -1) -> None:
    """List a page of rooms and push its changes; with no page, stop."""
    if page < 0:
        lobby.room_list.forget(player.connection)
    elif page >= lobby.rooms.pages:
        raise Refusal(Status.NOT_FOUND, "The room list has no such page.")
    else:
        for row in lobby.room_list.watch(player.connection, page):
            player.connection.send_row(row)


@request(Code.ROOM_SETTINGS, WAITING)
def configure_room(
    lobby: "Lobby",
    player: Player,
    type: Annotated[str, one_of(*RoomType)],
    map: str,
    side: Annotated[str, one_of("A", "B")],
    teams: Annotated[int, number(2, len(TEAMS))],
    players_per_team: Annotated[int, number(1, MAX_PLAYERS // 2)],
    turns_before_sudden_death: Annotated[int, number(1, 1_000_000)],
    sudden_death: Annotated[str, one_of(*SuddenDeathKind)],
) -> None:
    """Change how the room's matches are played."""
    room = player.seat.room
    room.require_owner(player.seat)
    if map not in lobby.maps:
        raise Refusal(Status.INVALID, "This server has no such map.")
    if side not in lobby.maps[map].sides:
        raise Refusal(Status.INVALID, f"That map has no side {side}.")
    if teams * players_per_team > MAX_PLAYERS:
        raise Refusal(Status.INVALID, f"A room has at most {MAX_PLAYERS} seats.")
    if teams * players_per_team < len(room.members):
        raise Refusal(Status.INVALID, "The room has more members than that would seat.")
    settings = RoomSettings(
        type, map, side, teams, players_per_team, turns_before_sudden_death, sudden_death
    )
    room.audience.relay(settings.encode(), player.connection)
    room.configure(settings)


@request(Code.ALLOWED_ITEMS, WAITING)
def allow_items(lobby: "Lobby", player: Player, *items: str) -> None:
    """Allow these items and no others."""
    room = player.seat.room
    room.require_owner(player.seat)
    for item in items:
        check_loadout([item], lobby.balance)
    allowed = tuple(allowed_items(lobby.balance, items))
    room.audience.relay(AllowedItems(allowed).encode(), player.connection)
    room.allow_only(allowed)


@request(Code.SEAT, WAITING)
def take_seat(
    lobby: "Lobby", player: Player, team: Team, ready: Annotated[int, number(0, 1)]
) -> None:
    """Choose a team, and say whether one is ready."""
    member, room = player.team_seat, player.seat.room
    moving = team != member.team
    if moving:
        room.require_place_in(team)
    member.team, member.ready = team, bool(ready)
    room.audience.relay(member.describe(), player.connection)
    if moving:
        room.trade_loadouts(member)
        lobby.rooms.relieve(room, team)


@request(Code.MOBILE, WAITING)
def choose_mobile(lobby: "Lobby", player: Player, mobile: str, second_mobile: str = "") -> None:
    """Choose a mobile, and perhaps the reserve for `duo`."""
    member = player.team_seat
    mobiles = mobile, second_mobile or member.mobiles[1]
    for each in mobiles:
        check_mobile(each, lobby.balance)
    member.mobiles = mobiles
    member.room.audience.relay(member.describe(), player.connection)


@request(Code.LOADOUT, WAITING)
def change_loadout(lobby: "Lobby", player: Player, *changes: str) -> None:
    """Take up and put down items, all or none."""
    member, room = player.team_seat, player.seat.room
    items = list(member.items)
    for change in changes:
        sign, item = change[0], change[1:]
        if sign == "+":
            items.append(item)
        elif sign != "-":
            raise Refusal(Status.INVALID, "Each change must be +item or -item.")
        elif item in items:
            items.remove(item)
        else:
            raise Refusal(Status.INVALID, "You cannot put down an item that you do not carry.")
    check_loadout(items, lobby.balance, room.allowed_items)
    member.items = tuple(items)
    room.team_audience(member.team).relay(member.describe_loadout(), player.connection)


@request(Code.ADD_COMPUTER, WAITING)
def add_computer(
    lobby: "Lobby",
    player: Player,
    strength: Annotated[str, one_of(*STRENGTHS)],
    team: Team = "",
    mobile: str = RANDOM_MOBILE,
) -> None:
    """Seat a computer player, by default in the smallest team."""
    room = player.seat.room
    room.require_owner(player.seat)
    check_mobile(mobile, lobby.balance)
    team = team or room.smallest_team()
    room.require_place_in(team)
    room.audience.relay(seat_computer(room, strength, team, mobile).describe(), player.connection)
    lobby.rooms.relieve(room, team)


@request(Code.OWNER, SEATED)
def hand_over(lobby: "Lobby", player: Player, login: str) -> None:
    """Make another member the owner."""
    room = player.seat.room
    room.require_owner(player.seat)
    member = room.find(login)
    if member.player is None or not (member.team and member.connected):
        raise Refusal(Status.INVALID, "Only a connected player in a team can own the room.")
    room.owner = member
    room.audience.relay(room.describe_owner(), player.connection)


@request(Code.KICK, SEATED)
def kick(lobby: "Lobby", player: Player, login: str) -> None:
    """Put a player or a spectator out of the room for good, or remove a computer."""
    room = player.seat.room
    room.require_owner(player.seat)
    member = room.find(login)
    if member is player.seat:
        raise Refusal(Status.INVALID, "You cannot kick yourself; leave the room instead.")
    if member.team and room.match is not None:  # Or the owner could never lose.
        raise Refusal(Status.INVALID, "A player cannot be kicked during a match.")
    if member.account_id is not None:
        room.kicked.add(member.account_id)
    room.audience.relay(Kicked(member.login).encode(), player.connection)
    lobby.rooms.leave(member)

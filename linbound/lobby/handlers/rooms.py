"""Making, finding, arranging and leaving rooms."""

from hmac import compare_digest
from typing import TYPE_CHECKING, Annotated

from linbound.battle.spawns import MAX_PLAYERS
from linbound.battle.sudden_death import SuddenDeathKind
from linbound.identity.names import name_key
from linbound.lobby.fields import Secret, number, one_of, text
from linbound.lobby.players import Player
from linbound.lobby.requests import IN_LOBBY, LOGGED_IN, SEATED, WAITING, request
from linbound.lobby.room import TEAMS
from linbound.wire.codes import Code, Refusal, Status
from linbound.wire.lobby_events import RoomSettings

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

RoomPassword = Annotated[str, Secret, text(128)]


@request(Code.CREATE_ROOM, IN_LOBBY)
def create_room(
    lobby: "Lobby", player: Player, name: Annotated[str, text(48)], password: RoomPassword = ""
) -> None:
    """Make a room and own it."""
    settings = RoomSettings("solo", next(iter(lobby.maps)), "A", 2, 4, 40, "bigbomb")
    room = lobby.rooms.create(name, password, settings)
    player.connection.done(room.number)
    lobby.rooms.join(room, player)


@request(Code.JOIN_ROOM, IN_LOBBY)
def join_room(
    lobby: "Lobby",
    player: Player,
    room_number: Annotated[int, number(0, 2**32)],
    password: Annotated[str, Secret] = "",
) -> None:
    """Join the smallest team of a room."""
    room = lobby.rooms.get(room_number)
    if room is None:
        raise Refusal(Status.NOT_FOUND, "There is no such room.")
    if room.password and not compare_digest(room.password.encode(), password.encode()):
        raise Refusal(Status.FORBIDDEN, "Wrong password for this room.")
    if len(room.members) >= room.seats:
        raise Refusal(Status.FULL, "The room is full.")
    if room.match is not None:
        raise Refusal(Status.INVALID, "A match is being played in that room.")
    player.connection.done()
    lobby.rooms.join(room, player)


@request(Code.LEAVE_ROOM, SEATED)
def leave_room(lobby: "Lobby", player: Player) -> None:
    """Leave the room. In a match, that is desertion."""
    player.connection.done()
    lobby.rooms.leave(player.seat)


@request(Code.ROOMS, LOGGED_IN)
def list_rooms(lobby: "Lobby", player: Player, page: Annotated[int, number(0, 2**32)] = 0) -> None:
    """List a page of rooms, oldest first."""
    for room in lobby.rooms.page(page):
        player.connection.send_row(room.info().encode())


@request(Code.ROOM_SETTINGS, WAITING)
def configure_room(
    lobby: "Lobby",
    player: Player,
    type: Annotated[str, one_of("solo")],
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


@request(Code.SEAT, WAITING)
def take_seat(
    lobby: "Lobby",
    player: Player,
    team: Annotated[str, one_of(*TEAMS)],
    ready: Annotated[int, number(0, 1)],
) -> None:
    """Choose a team, and say whether one is ready."""
    member, room = player.seat, player.seat.room
    sizes = room.team_sizes()
    if team not in sizes:
        raise Refusal(Status.INVALID, f"This room has no team {team}.")
    if team != member.team and sizes[team] >= room.settings.team_size:
        raise Refusal(Status.FULL, f"Team {team} is full.")
    member.team, member.ready = team, bool(ready)
    room.audience.relay(member.describe(), player.connection)


@request(Code.OWNER, SEATED)
def hand_over(lobby: "Lobby", player: Player, login: str) -> None:
    """Make another member the owner."""
    room, key = player.seat.room, name_key(login)
    room.require_owner(player.seat)
    for member in room.members:
        if member.player is not None and member.player.account.key == key:
            room.owner = member
            room.audience.relay(room.describe_owner(), player.connection)
            return
    raise Refusal(Status.NOT_FOUND, "That player is not in the room.")

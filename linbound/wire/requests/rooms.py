"""The requests about rooms and their matches, in any game."""

from typing import Annotated

from linbound.wire.codes import STRENGTHS, TEAMS, USUAL_STRENGTH, Code
from linbound.wire.fields import Flag, Hidden, Page, RoomNumber, Secret, one_of, text
from linbound.wire.request import IN_LOBBY, SEATED, WAITING, Request

RoomPassword = Annotated[str, Secret, text(128)]
Team = Annotated[str, one_of(*TEAMS)]
Strength = Annotated[str, one_of(*STRENGTHS)]


class CreateRoom(Request, code=Code.CREATE_ROOM, states=IN_LOBBY):
    """Make a room and own it. A muted player may play, but the server names their room."""

    name: Annotated[str, text(48)]
    password: RoomPassword = ""


class JoinRoom(Request, code=Code.JOIN_ROOM, states=IN_LOBBY):
    """Join the smallest team of a room."""

    room_number: RoomNumber
    password: Hidden = ""


class Spectate(Request, code=Code.SPECTATE, states=IN_LOBBY):
    """Watch a room, even in the middle of a match."""

    room_number: RoomNumber
    password: Hidden = ""


class LeaveRoom(Request, code=Code.LEAVE_ROOM, states=SEATED):
    """Leave the room. In a match, that is desertion."""


class ListRooms(Request, code=Code.ROOMS):
    """List a page of rooms, oldest first, or else the one room of this number."""

    page: Page = 0
    room_number: RoomNumber = 0


class WatchRooms(Request, code=Code.ROOM_UPDATE, states=IN_LOBBY):
    """List a page of rooms and push its changes; with no page, stop."""

    page: Page = -1


class TakeSeat(Request, code=Code.SEAT, states=WAITING):
    """Choose a team, and say whether one is ready."""

    team: Team
    ready: Flag


class AddComputer(Request, code=Code.ADD_COMPUTER, states=WAITING, owner_only=True):
    """Seat a computer player, by default in the smallest team."""

    strength: Strength
    team: Team = ""
    mobile: str = ""


class HandOverRoom(Request, code=Code.OWNER, states=SEATED, owner_only=True):
    """Make another member the owner."""

    login: str


class Kick(Request, code=Code.KICK, states=SEATED, owner_only=True):
    """Put a player or a spectator out of the room for good, or remove a computer."""

    login: str


class FindMatch(Request, code=Code.QUICK_MATCH, states=IN_LOBBY):
    """Join or leave the queue, or play a computer at once."""

    action: Annotated[str, one_of("join", "leave", "computer")]
    mobile: str = ""
    strength: Strength = USUAL_STRENGTH


class FetchReplay(Request, code=Code.REPLAY):
    """Send a stored replay, or the log so far of the match in one's room."""

    match_id: str


class StartMatch(Request, code=Code.MATCH, states=WAITING, owner_only=True):
    """Start a match, if everyone else is ready and the teams are equal."""

    start: Annotated[str, one_of("start")]

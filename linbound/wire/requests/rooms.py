"""The requests about rooms and their matches, in any game."""

from typing import Annotated, NamedTuple

from linbound.wire import lobby_events as events
from linbound.wire.codes import DEFAULT_GAME, STRENGTHS, TEAMS, USUAL_STRENGTH, Code
from linbound.wire.fields import Flag, GameId, Hidden, Page, RoomNumber, Secret, one_of, text
from linbound.wire.match_events import MatchStarted
from linbound.wire.request import IN_LOBBY, SEATED, WAITING, Request

RoomPassword = Annotated[str, Secret, text(128)]
Team = Annotated[str, one_of(*TEAMS)]
Strength = Annotated[str, one_of(*STRENGTHS)]


class NewRoom(NamedTuple):
    number: int


class CreateRoom(Request[NewRoom], code=Code.CREATE_ROOM, states=IN_LOBBY):
    """Make a room and own it; its description follows. The server names a muted player's room."""

    name: Annotated[str, text(48)]
    password: RoomPassword = ""
    game: GameId = DEFAULT_GAME


class JoinRoom(Request[None], code=Code.JOIN_ROOM, states=IN_LOBBY):
    """Join a room's smallest team; its description follows. An invitation replaces the password.

    It gets NOT_FOUND if that game has no such room, BANNED if you were kicked from it, FORBIDDEN
    for a wrong password, BUSY once your address has tried ten in a minute, FULL without a free
    seat, and INVALID during a match of a game that is not open. The game `*` stands for any.

    You start not ready. In the artillery game you have a `tank` and no items.
    """

    room_number: RoomNumber
    password: Hidden = ""
    game: GameId = DEFAULT_GAME


class Spectate(Request[None], code=Code.SPECTATE, states=IN_LOBBY):
    """Watch a room, even during a match; the description of both follows.

    It is refused as `JoinRoom` is, but FULL means too many spectators, and INVALID that you left
    this match.

    You get what the whole room gets, but no team's chat or items, and your team chat reaches only
    other spectators. A request to play or to change the room gets FORBIDDEN.
    """

    room_number: RoomNumber
    password: Hidden = ""
    game: GameId = DEFAULT_GAME


class LeaveRoom(Request[None], code=Code.LEAVE_ROOM, states=SEATED):
    """Leave the room and hear no more of it, not even `Results`. In a match, that is desertion."""


class ListRooms(Request[list[events.RoomInfo]], code=Code.ROOMS):
    """List a page of 20 rooms, oldest first, or one room. An unknown number gets NOT_FOUND.

    The game `*` stands for all, here and in `WatchRooms`.
    """

    page: Page = 0
    room_number: RoomNumber = 0
    game: GameId = DEFAULT_GAME


class WatchRooms(
    Request[list[events.PageCount | events.RoomListed]], code=Code.ROOM_UPDATE, states=IN_LOBBY
):
    """List a page of rooms and follow it, or with no page stop. A page too far gets NOT_FOUND.

    From then on, at most once a second, you get a `RoomListed`, `RoomGone` or `PageCount` for each
    change. Keep the rooms in order of number. You follow one page at a time, until you enter a
    room.
    """

    page: Page = -1
    game: GameId = DEFAULT_GAME


class StopSpectating(Request[None], code=Code.STOP_SPECTATING, states=WAITING):
    """As a spectator, join the smallest team. Your `Left` follows, and then the room anew.

    It gets FULL without a free seat, and INVALID if you have one.
    """


class TakeSeat(Request[events.Seat], code=Code.SEAT, states=WAITING):
    """Choose a team, and say whether you are ready. A team with no free seat gets FULL."""

    team: Team
    ready: Flag


class SetRated(Request[events.Rated], code=Code.RATED, states=WAITING, owner_only=True):
    """Make the room's matches unrated, or rated again. A `Seat` follows for each who was ready."""

    rated: Flag


class AddComputer(Request[events.Seat], code=Code.ADD_COMPUTER, states=WAITING, owner_only=True):
    """Seat a computer, by default in the smallest team and a random mobile. No seat means FULL.

    A computer is always ready, and never owns a room.
    """

    strength: Strength
    team: Team = ""
    mobile: str = ""


class HandOverRoom(Request[events.Owner], code=Code.OWNER, states=SEATED, owner_only=True):
    """Make another member the owner.

    An unknown name gets NOT_FOUND. A computer, a spectator or a player who is away gets INVALID.
    """

    login: str


class Kick(Request[events.Kicked], code=Code.KICK, states=SEATED, owner_only=True):
    """Put a player or a spectator out for good, or remove a computer. A `Left` follows.

    An unknown name gets NOT_FOUND. Your own, or a player's during a match, gets INVALID.
    """

    login: str


class FindMatch(Request[None], code=Code.QUICK_MATCH, states=IN_LOBBY):
    """Join or leave the queue, or play a computer. All but `leave` can get BUSY as a start does.

    Players meet when their ratings are within 100, plus 25 for each second that either has waited,
    unless one has blocked the other. After `computer_offer_seconds` you get one `ComputerOffer`,
    which the action `computer` accepts, though it needs none. Entering a room or losing the
    connection takes you out of the queue.

    An artillery match is one against one, `solo`, on a random map. The mobile is by default `tank`,
    and the server picks your items. Afterwards the room is an ordinary one, owned by the player in
    team A.
    """

    action: Annotated[str, one_of("join", "leave", "computer")]
    mobile: str = ""
    strength: Strength = USUAL_STRENGTH
    game: GameId = DEFAULT_GAME


class ListMatchAccounts(Request[list[events.MatchAccount]], code=Code.MATCH_ACCOUNTS):
    """List the accounts that played a finished match and still exist. A replay has old names."""

    match_id: str


class FetchReplay(Request[list[events.ReplayRow]], code=Code.REPLAY):
    """Fetch a replay, or the log so far of your room's match. An unknown ID gets NOT_FOUND.

    Anyone who knows the ID may, and it cannot be guessed. Replays are kept for `replay_days`, and
    at most `max_replays` of them. A match whose log passes 512 KiB compressed has none.
    """

    match_id: str


class RefreshMatch(Request[None], code=Code.TURN, states=SEATED):
    """Get a snapshot of your room's match, if it has one, to set a clock after an outage.

    It has no YourTurn: the one that you had still stands. Past 12 a minute it gets BUSY.
    """


class StartMatch(Request[MatchStarted], code=Code.MATCH, states=WAITING, owner_only=True):
    """Start a match.

    It gets INVALID unless everyone else is there and ready and the teams are equal, and BUSY past
    `matches_per_minute` or while the server drains.
    """

    start: Annotated[str, one_of("start")]

"""What the server says outside a match."""

from linbound.wire.codes import DEFAULT_GAME, Code
from linbound.wire.event import Event


class ServerInfo(Event, code=Code.SERVER_INFO):
    """The answer to a hello. Load is in percent; versions are separated by commas.

    The name has at most 64 bytes.
    """

    name: str
    min_level: int
    max_level: int
    load: int
    versions: str


class Closed(Event, code=Code.CLOSED):
    """The connection is over. The login is empty if there was none."""

    login: str
    reason: str


class PlayerInfo(Event, code=Code.PLAYER_INFO, optional=True):
    """An account's figures. The worn items are IDs in the order of the slots, with commas."""

    login: str
    level: int
    guild: str
    points: int
    gold: int
    wins: int
    games: int
    worn_items: str
    program: bool = False


class Chat(Event, code=Code.CHAT):
    """Text for the scope or the login that `recipient` names."""

    recipient: str
    author: str
    text: str


class TeamChat(Event, code=Code.TEAM_CHAT):
    """Text for your team, from the sender. The recipient is `TEAM`."""

    sender: str
    text: str


class RoomChat(Event, code=Code.ROOM_CHAT):
    """Text for the room, from the sender. The recipient is `ROOM`."""

    sender: str
    text: str


class ServerChat(Event, code=Code.SERVER_CHAT):
    """Text for everyone on the server, from the sender. The recipient is `SERVER`."""

    sender: str
    text: str


class RoomInfo(Event, code=Code.ROOMS, optional=True):
    """A row of the room list or, with response ID 0, the room that you are now in.

    The status is `waiting` or `playing`. Players include computers, and in a waiting room leave out
    those who are gone.
    """

    number: int
    name: str
    has_password: bool
    status: str
    type: str
    map: str
    players: int
    seats: int
    spectators: int
    game: str = DEFAULT_GAME
    unrated: bool = False


class RoomListed(RoomInfo, code=Code.ROOM_UPDATE, tag="room", optional=True):
    """A room is new on the watched page, or has changed."""


class RoomGone(Event, code=Code.ROOM_UPDATE, tag="gone"):
    """A room on the watched page has closed, or moved to the page before."""

    number: int


class PageCount(Event, code=Code.ROOM_UPDATE, tag="pages"):
    """How many pages the room list has, which is at least 1."""

    count: int


class RoomSettings(Event, code=Code.ROOM_SETTINGS):
    """How the room's matches are played."""

    type: str
    map: str
    side: str
    teams: int
    team_size: int
    sudden_death_turn: int
    sudden_death: str


class Rated(Event, code=Code.RATED):
    """Whether the room's matches may change ratings. Until one comes, they may."""

    rated: bool


class Seat(Event, code=Code.SEAT):
    """A member, new or changed. Only a computer has a strength, or a space in its name."""

    login: str
    team: str
    ready: bool
    mobile: str
    second_mobile: str
    strength: str


class Program(Event, code=Code.PROGRAM):
    """Someone in the room has an account that is marked as a program's. It holds until `Left`."""

    login: str


class Spectator(Event, code=Code.SPECTATE):
    """Someone watches the room."""

    login: str


class Presence(Event, code=Code.PRESENCE, optional=True):
    """A player in a team is away, or is back. One who is `gone` no longer holds up a start."""

    login: str
    connected: bool
    gone: bool = False


class Dressed(Event, code=Code.DRESSED):
    """Someone in the room has put an item on or taken one off."""

    login: str
    worn_items: str


class Loadout(Event, code=Code.LOADOUT):
    """The items that a member of your team brings to a match. Until one comes, there are none."""

    login: str
    items: tuple[str, ...]


class AllowedItems(Event, code=Code.ALLOWED_ITEMS):
    """The only items that the room allows. Until one comes, all are allowed."""

    items: tuple[str, ...]


class Kicked(Event, code=Code.KICK):
    """The owner puts someone out of the room for good. If it is you, you are in the lobby."""

    login: str


class ComputerOffer(Event, code=Code.QUICK_MATCH):
    """Nobody has been found for a quick match, but a computer would play. You are still queued."""

    strength: str


class Owner(Event, code=Code.OWNER):
    """The room's owner."""

    login: str


class Left(Event, code=Code.LEFT):
    """A member or spectator has left the room. If it names you, the room has closed."""

    login: str


class MapRow(Event, code=Code.MAP):
    """A piece of a ground mask, without craters. Joined, they are base64 of zlib of the mask."""

    width: int
    height: int
    data: str


class MapInfo(Event, code=Code.MAPS):
    """A map, with one side or two. The size is side A's, and the colour is `#rrggbb`."""

    name: str
    title: str
    sides: int
    width: int
    height: int
    background_color: str


class MatchAccount(Event, code=Code.MATCH_ACCOUNTS):
    """An account that played in a match, by its present login."""

    login: str
    team: str


class ReplayRow(Event, code=Code.REPLAY):
    """A piece of a replay. Joined, the pieces are base64 of `size` bytes."""

    size: int
    data: str

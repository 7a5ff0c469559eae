"""What the server says outside a match."""

from linbound.wire.codes import Code
from linbound.wire.event import Event


class ServerInfo(Event, code=Code.SERVER_INFO):
    """The answer to a hello. Load is in percent; versions are separated by commas."""

    name: str
    min_level: int
    max_level: int
    load: int
    versions: str


class Closed(Event, code=Code.CLOSED):
    """The connection is over."""

    login: str
    reason: str


class PlayerInfo(Event, code=Code.PLAYER_INFO):
    """An account's public figures."""

    login: str
    level: int
    guild: str
    points: int
    gold: int
    wins: int
    games: int
    worn_items: str


class Chat(Event, code=Code.CHAT):
    """Text for the scope or the login that `recipient` names."""

    recipient: str
    author: str
    text: str


class TeamChat(Event, code=Code.TEAM_CHAT):
    """Text for one's team."""

    sender: str
    text: str


class RoomChat(Event, code=Code.ROOM_CHAT):
    """Text for the room."""

    sender: str
    text: str


class ServerChat(Event, code=Code.SERVER_CHAT):
    """Text for everyone on the server."""

    sender: str
    text: str


class RoomInfo(Event, code=Code.ROOMS):
    """A row of the room list. Status is `waiting` or `playing`."""

    number: int
    name: str
    has_password: bool
    status: str
    type: str
    map: str
    players: int
    seats: int


class RoomSettings(Event, code=Code.ROOM_SETTINGS):
    """How the room's matches are played."""

    type: str
    map: str
    side: str
    teams: int
    team_size: int
    sudden_death_turn: int
    sudden_death: str


class Seat(Event, code=Code.SEAT):
    """A member of the room, new or changed."""

    login: str
    team: str
    ready: bool


class Owner(Event, code=Code.OWNER):
    """The room's owner."""

    login: str


class Left(Event, code=Code.LEFT):
    """A member has left the room."""

    login: str


class MapRow(Event, code=Code.MAP):
    """A piece of a ground mask. Joined, the pieces are base64 of zlib of one bit a pixel."""

    width: int
    height: int
    data: str

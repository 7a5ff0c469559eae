"""What the server tells its admins."""

from linbound.wire.codes import Code
from linbound.wire.event import Event


class Overview(Event, code=Code.OVERVIEW):
    """The server now. The traffic figures are totals since it started."""

    players: int
    connections: int
    rooms: int
    matches: int
    queued: int
    datagrams_in: int
    datagrams_out: int
    round_trip_ms: float
    draining: bool


class OnlinePlayer(Event, code=Code.ONLINE):
    """Someone who is logged in. The room is 0 outside one."""

    login: str
    role: str
    guest: bool
    place: str
    room: int
    carrier: str
    address: str


class ExportPiece(Event, code=Code.ADMINISTER):
    """Part of an account's export. Joined and decoded from base64, the pieces are JSON."""

    piece: str

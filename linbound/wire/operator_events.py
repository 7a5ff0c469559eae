"""What the server tells its admins."""

from linbound.wire.codes import Code
from linbound.wire.event import Event


class Overview(Event, code=Code.OVERVIEW):
    """The server now. Datagrams count from its start; the round trip is a recent one, or 0."""

    players: int
    connections: int
    rooms: int
    matches: int
    queued: int
    datagrams_in: int
    datagrams_out: int
    round_trip_ms: float
    draining: bool


class PastOverview(Event, code=Code.PAST_OVERVIEWS):
    """Some of what an `Overview` would have said a moment ago."""

    seconds_ago: float
    players: int
    datagrams_in: int
    datagrams_out: int
    round_trip_ms: float


class TargetInfo(Event, code=Code.STANDING):
    """An account, or an address, which has no role. `subject` says whether you may act on it."""

    target: str
    role: str
    guest: bool
    subject: bool
    online: bool


class OnlinePlayer(Event, code=Code.ONLINE):
    """Someone who is logged in. The room is 0 outside one, and another admin's address is empty.

    The place is `lobby`, `room`, `match`, or `bare` for that dialect, which has no role or address.
    """

    login: str
    role: str
    guest: bool
    place: str
    room: int
    carrier: str
    address: str


class AccountInfo(Event, code=Code.ACCOUNTS):
    """A row of the list of all accounts. One that has never logged in was last seen at 0."""

    login: str
    role: str
    guest: bool
    program: bool
    on_boards: bool
    level: int
    since: int
    last_seen: int
    banned: bool
    muted: bool


class PasswordLink(Event, code=Code.PASSWORD_LINK):
    """A secret for `UsePasswordLink`. The server cannot show it again."""

    login: str
    secret: str
    until: int


class ExportPiece(Event, code=Code.ADMINISTER):
    """Part of an account's export. Joined and decoded from base64, the pieces are JSON."""

    piece: str

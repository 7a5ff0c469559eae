"""What the server says about friends, guilds, worlds and moderation.

Times are Unix seconds. A field `world` is empty for the receiver's own.
"""

from enum import StrEnum

from linbound.wire.codes import Code
from linbound.wire.event import Event

GUILD_SCOPE = "#guild"


class Role(StrEnum):
    """What an account may do to others, from least to most."""

    PLAYER = "player"
    MODERATOR = "moderator"
    ADMIN = "admin"


class Relation(StrEnum):
    """What another account is to one's own."""

    NONE = "none"
    FRIEND = "friend"
    INCOMING = "incoming"
    OUTGOING = "outgoing"
    BLOCKED = "blocked"


class Place(StrEnum):
    """Where a friend is."""

    OFFLINE = "offline"
    LOBBY = "lobby"
    ROOM = "room"
    MATCH = "match"


class Measure(StrEnum):
    """The sanctions that last."""

    BAN = "ban"
    MUTE = "mute"


class Renamed(Event, code=Code.REGISTER):
    """A friend or a member of one's guild has registered under a new name."""

    old_login: str
    login: str


class RoomInvitation(Event, code=Code.INVITE):
    """Someone asks one into a room, which then needs no password."""

    inviter: str
    room: int
    room_name: str
    world: str = ""


class GuildInvitation(Event, code=Code.GUILD_INVITE):
    """A guild that one may join."""

    guild: str
    inviter: str


class GuildChange(Event, code=Code.JOIN_GUILD):
    """News of one's guild. The change is `joined`, `left`, `expelled` or `leads`."""

    guild: str
    login: str
    change: str


class GuildMember(Event, code=Code.GUILD):
    """A row of a guild's list. Only its members are told who is online."""

    guild: str
    login: str
    leads: bool
    level: int
    online: bool


class Contact(Event, code=Code.FRIENDS):
    """A row of the friend list, or a change to it. Only a friend has a place."""

    login: str
    relation: str
    place: str
    room: int
    world: str = ""


class Location(Event, code=Code.LOCATION):
    """A friend has moved. The room is 0 outside one."""

    login: str
    place: str
    room: int
    world: str = ""


class World(Event, code=Code.WORLDS):
    """A row of the world list. An empty host is the one asked, and a port of 0 is not offered."""

    name: str
    min_level: int
    max_level: int
    load: int
    players: int
    host: str
    port: int
    tls_port: int
    url: str


class Notice(Event, code=Code.NOTICE):
    """A sentence from the server. `seconds` is what is left of a ban or mute that ends."""

    kind: str
    text: str
    seconds: int


class SanctionInfo(Event, code=Code.BANS):
    """A ban or mute in force, on an `account` or an `address`. `until` is 0 if it never ends."""

    measure: str
    kind: str
    target: str
    since: int
    until: int
    reason: str


class AuditEntry(Event, code=Code.AUDIT):
    """Something that a moderator, or the host, did."""

    time: int
    actor: str
    action: str
    target: str
    until: int
    detail: str


class ReportInfo(Event, code=Code.REPORTS, tag="report"):
    """One player's complaint about another."""

    number: int
    time: int
    reporter: str
    login: str
    open: bool
    reason: str


class ReportLine(Event, code=Code.REPORTS, tag="line"):
    """Something that a reported player said."""

    time: int
    scope: str
    text: str


class AddressUse(Event, code=Code.SHARED_ADDRESSES):
    """An account has logged in from an address. `last_seen` is when it last came or went."""

    address: str
    login: str
    last_seen: int
    banned: bool


class InvitationCode(Event, code=Code.INVITATION_CODE):
    """A secret that lets one person register."""

    secret: str
    until: int


class OwnRole(Event, code=Code.ROLE, tag="role"):
    """One's role: at login if it is above player, and whenever it changes."""

    role: str


class Admission(Event, code=Code.ROLE, tag="admission"):
    """How a newcomer can get in. Registration is `open`, `invitation` or `closed`."""

    guests: bool
    registration: str

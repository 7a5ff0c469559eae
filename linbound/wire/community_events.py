"""What the server says about friends, guilds, worlds and moderation.

Times are Unix seconds, and an `until` of 0 means no end. A `world` is empty for your own.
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
    """A player has taken a new name. A friend who is also in their guild hears twice."""

    old_login: str
    login: str


class RoomInvitation(Event, code=Code.INVITE):
    """Someone asks you into a room, which then needs no password. Log in to its world first."""

    inviter: str
    room: int
    room_name: str
    world: str = ""


class GuildInvitation(Event, code=Code.GUILD_INVITE):
    """A guild that you may join."""

    guild: str
    inviter: str


class GuildChange(Event, code=Code.JOIN_GUILD):
    """News of your guild, even about you. The change is `joined`, `left`, `expelled` or `leads`."""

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
    """A row of the friend list or, with response ID 0, a change to it. Only a friend has a place.

    The relation is `friend`, `incoming`, `outgoing`, `blocked`, or `none` for a row that has gone.
    """

    login: str
    relation: str
    place: str
    room: int
    world: str = ""


class Location(Event, code=Code.LOCATION):
    """A friend is `offline`, or in the `lobby`, a `room` or a `match`. Room 0 means none."""

    login: str
    place: str
    room: int
    world: str = ""


class World(Event, code=Code.WORLDS):
    """A row of the world list. An empty host is the one asked, and a port of 0 is not offered.

    Load is in percent, and `url` is for browsers. Outside a cluster the last four are empty or 0.
    """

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
    """A sentence to show. `seconds` is what is left of a ban or mute that ends, or else 0.

    The kind is `announcement`, `muted`, `unmuted`, `banned`, `kicked`, `report`, `tournament`,
    `turn` or one of those below. Nothing is sent when a mute runs out.

    - `waiting`: your whisper is kept for a friend who is offline.
    - `refused`: a line of yours was not delivered, although it was echoed.
    - `match`: it says why a match has ended early.
    - `paused` and `resumed`: a match's clock stops after a restart, and runs again.
    - `reloaded`: ask again for any list of maps, arsenal or catalogue.
    """

    kind: str
    text: str
    seconds: int


class WhisperWaited(Event, code=Code.WHISPER_WAITED):
    """The `Chat` that comes next was whispered at this time, while you were offline."""

    time: int


class Announcement(Event, code=Code.ANNOUNCEMENTS):
    """An announcement that is shown once to each who logs in until it ends."""

    number: int
    since: int
    until: int
    maker: str
    text: str


class SanctionInfo(Event, code=Code.BANS):
    """A ban or mute in force, on an `account` or an `address`. `until` is 0 if it never ends."""

    measure: str
    kind: str
    target: str
    since: int
    until: int
    reason: str


class AuditEntry(Event, code=Code.AUDIT):
    """Something that a moderator, or the `#host`, did.

    The action is `ban`, `mute`, `unban`, `unmute` or `kick`, each also with ` address` after it, or
    `role`, `announce`, `withdraw`, `close report`, `make code`, `revoke code`, `admit`, `add user`,
    `reset password`, `make password link`, `use password link`, `rename`, `program`,
    `export`, `delete`, `drain` or `cancel-drain`.
    """

    time: int
    actor: str
    action: str
    target: str
    until: int
    detail: str


class ReportInfo(Event, code=Code.REPORTS, tag="report"):
    """One player's complaint about another. The reporter is `#deleted` if that account is gone."""

    number: int
    time: int
    reporter: str
    login: str
    open: bool
    reason: str


class ReportLine(Event, code=Code.REPORTS, tag="line"):
    """Something that a reported player said. The scope is the chat's recipient, or `whisper`."""

    time: int
    scope: str
    text: str


class AddressUse(Event, code=Code.SHARED_ADDRESSES):
    """An account, perhaps banned, has used an address, where it last came or went at this time."""

    address: str
    login: str
    last_seen: int
    banned: bool


class InvitationCode(Event, code=Code.INVITATION_CODE):
    """A secret that lets people register. The server cannot show it again."""

    secret: str
    until: int


class InvitationCodeInfo(Event, code=Code.INVITATION_CODES):
    """An invitation code that still works. Its ID can revoke it, and lets nobody in."""

    id: str
    maker: str
    used: int
    uses: int
    until: int


class OwnRole(Event, code=Code.ROLE, tag="role"):
    """You are a `player`, `moderator` or `admin`. It comes on a change, and at a staff login."""

    role: str


class Admission(Event, code=Code.ROLE, tag="admission"):
    """Whether new guests may log in. Registration is `open`, `invitation` or `closed`."""

    guests: bool
    registration: str

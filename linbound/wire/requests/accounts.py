"""The requests about connections, accounts and worlds.

A login has 2 to 16 characters in 48 bytes: letters and digits of any script, and ASCII punctuation.
Comparisons ignore case (RFC 8265), take both Turkish forms of I for `i` and `ß` for `ss`, and read
a phone's curly quotes and dashes as ASCII. The server always writes the spelling that was
registered. A new login must not start with `#`, or look like an existing one (UTS 39) or like
`SERVER`, `CHANNEL`, `ROOM` or `TEAM`.

A password has 8 to 128 bytes and no control or invisible characters. Send it as it was typed,
because the server normalizes it, as it does a room's.

Only guests may play over plain HTTP from the LAN. There `LogIn`, `ChangePassword`, `Register` and a
full account's `LogInByTicket` get FORBIDDEN. While a world is cut off from its cluster, a login,
whisper or invitation that needs the other worlds gets BUSY.
"""

from typing import NamedTuple

from linbound.wire.codes import Code
from linbound.wire.community_events import World
from linbound.wire.envelope import Message
from linbound.wire.fields import Flag, Hidden, Version
from linbound.wire.lobby_events import Closed, PlayerInfo
from linbound.wire.operator_events import ExportPiece
from linbound.wire.request import ALWAYS, ANONYMOUS, IN_LOBBY, Request


class LoginTicket(NamedTuple):
    login: str
    ticket: str


class AccountName(NamedTuple):
    login: str


class TicketCode(NamedTuple):
    code: str


class CollectedTicket(NamedTuple):
    login: str
    ticket: str
    guest: bool


class Register(Request[LoginTicket | None], code=Code.REGISTER, states=ALWAYS):
    """Make an account without logging in, or make a guest's account a full one.

    Only a guest's answer has fields. It gets INVALID if a field is unfit or the login is taken,
    FORBIDDEN if registration is closed or needs a good code, and BANNED from a banned address or
    for a muted guest's new name.

    A guest keeps their progress, and can change their login only outside a room. Their earlier
    tickets end, so store the one in the answer.
    """

    login: str
    password: Hidden
    invitation_code: Hidden = ""


class LogIn(Request[LoginTicket], code=Code.LOGIN, states=ANONYMOUS):
    """Log in by password, and get a ticket. The version is `1`.

    It gets the first that applies of UNSUPPORTED_VERSION, NOT_FOUND, FORBIDDEN, BANNED, FULL and
    INVALID, which means that the account's level is outside the server's range.

    After DONE come your `PlayerInfo`, any seat that was kept for you, an `OwnRole` if you are
    staff, and a `Notice` if you are muted. Send `ListFriends` and `ListGuild` for what has waited.
    """

    login: str
    password: Hidden
    version: Version


class LogInByTicket(Request[LoginTicket], code=Code.TICKET_LOGIN, states=ANONYMOUS):
    """Log in as `LogIn` does, and keep the ticket. A guest gets FORBIDDEN if guests are off.

    A ticket lasts 30 days from its last use, and an account keeps its 16 newest. A guest's lasts
    365 days and is their only way back in. To change worlds, send this to the other world; the
    first login then closes as `replaced`.
    """

    login: str
    ticket: Hidden
    version: Version


class LogInAsGuest(Request[LoginTicket], code=Code.GUEST_LOGIN, states=ANONYMOUS):
    """Make a guest account, and log in to it as `LogIn` does.

    An unfit or taken name gets INVALID, and a server that takes no new guests answers FORBIDDEN.
    """

    name: str
    version: Version


class ChangePassword(Request[None], code=Code.CHANGE_PASSWORD):
    """Change the password and end every ticket. A wrong one gets FORBIDDEN, and a guest INVALID."""

    old_password: Hidden
    new_password: Hidden


class UsePasswordLink(Request[AccountName], code=Code.USE_PASSWORD_LINK, states=ALWAYS):
    """Set the password of a link's account, or with none only ask whose account it is.

    Setting it ends the link, every ticket and any login. A wrong, used or old secret gets
    NOT_FOUND, and an unfit password gets INVALID and leaves the link working.
    """

    secret: Hidden
    password: Hidden = ""


class Rename(Request[AccountName], code=Code.RENAME, states=IN_LOBBY):
    """Take a new name, and keep your tickets. A guest needs no password.

    It gets INVALID for an unfit or taken name, FORBIDDEN for a wrong password, BANNED while you
    are muted, and BUSY within a week of the last time.
    """

    login: str
    password: Hidden = ""


class ExportOwnAccount(Request[list[ExportPiece]], code=Code.EXPORT_OWN_ACCOUNT):
    """Get what is stored about you. A guest needs no password.

    It gets FORBIDDEN for a wrong password, and BUSY past three in an hour.
    """

    password: Hidden = ""


class DeleteOwnAccount(Request[None], code=Code.DELETE_OWN_ACCOUNT, states=IN_LOBBY):
    """Delete your account for good, naming it to confirm. A `Notice` and `Closed` follow.

    It gets INVALID for another name, FORBIDDEN for a wrong password, and BANNED while you are
    muted.
    """

    login: str
    password: Hidden = ""


class MarkProgram(Request[None], code=Code.MARK_PROGRAM):
    """Say whether your account is a program's, which takes it off the leaderboards.

    Only an admin may name another account, leave a program on the boards, or undo an admin's
    mark. Anyone else gets FORBIDDEN.
    """

    program: Flag = 1
    login: str = ""
    on_boards: Flag = 0


class EndTicket(Request[None], code=Code.END_TICKET, states=ALWAYS):
    """Make a ticket stop working. It succeeds even for a wrong one, and closes no connection."""

    login: str
    ticket: Hidden


class LookUpPlayer(Request[PlayerInfo], code=Code.PLAYER_INFO):
    """Describe an account, by default your own. An unknown login gets NOT_FOUND."""

    login: str = ""


class Ping(Request[Message], code=Code.PING, states=ALWAYS):
    """Ask for a Pong, which has code 9 and the same content, any bytes.

    The server sends these too. If a Ping's ID is 0, so is the Pong's. Otherwise the Pong has an ID
    of its own, and the Ping's as its response ID.
    """


class RelaxAcks(Request[None], code=Code.RELAX_ACKS, states=ALWAYS):
    """From now on, take up to a second to ack chat. With `on streams`, ack rarely on a stream."""

    on_streams: Flag = 0


class LogOut(Request[Closed], code=Code.LOGOUT, states=ALWAYS):
    """Leave any room as `LeaveRoom` does, and close this connection.

    The ticket still works. To log a device out for good, send `EndTicket` first.
    """


class ListWorlds(Request[list[World]], code=Code.WORLDS, states=ALWAYS):
    """List every world by name. Another world's row is up to 4 seconds old.

    A daemon outside a cluster lists only itself.
    """


class SendTicket(Request[TicketCode], code=Code.SEND_TICKET, states=ALWAYS):
    """Swap a ticket for a code that is fit for a link: it works once, there, for two minutes.

    The world may be this one, to go from HTTP to HTTPS. It gets FORBIDDEN or NOT_FOUND as a login
    does, NOT_FOUND if there is no such world, and BUSY past ten a minute.
    """

    world: str
    login: str
    ticket: Hidden


class CollectTicket(Request[CollectedTicket], code=Code.COLLECT_TICKET, states=ANONYMOUS):
    """Swap a code back for its ticket. A wrong, used or old code gets NOT_FOUND."""

    link_code: Hidden

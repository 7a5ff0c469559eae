"""The requests about reports, moderation and administration.

All but `ReportPlayer` and the question of `SetRole` get FORBIDDEN from a player, or when aimed at
an equal or higher role. `kind` says whether `target` is a login, or an address or CIDR block. An
unknown login gets NOT_FOUND. A moderator's reason has at most 160 bytes, and a page has 20 rows.

A muted moderator gets BANNED for `Mute`, `Announce`, `BanPlayer` and `Disconnect`. A request that
is for an admin gets FORBIDDEN from anyone else.
"""

from typing import Annotated, NamedTuple

from linbound.wire import community_events as events
from linbound.wire.codes import Code
from linbound.wire.fields import Flag, Hidden, RoomNumber, number, one_of, text
from linbound.wire.operator_events import (
    AccountInfo,
    ExportPiece,
    OnlinePlayer,
    Overview,
    PasswordLink,
    PastOverview,
    TargetInfo,
)
from linbound.wire.request import ALWAYS, Request

MAX_SECONDS = 3650 * 24 * 3600
CODE_SECONDS = 7 * 24 * 3600
MAX_ANNOUNCEMENT_BYTES = 700
MAX_CODE_USES = 10_000
LINK_SECONDS = 24 * 3600
MAX_LINK_SECONDS = 30 * 24 * 3600

Kind = Annotated[str, one_of("account", "address")]
Seconds = Annotated[int, number(0, MAX_SECONDS)]
ShortPage = Annotated[int, number(0, 10_000)]
ReportNumber = Annotated[int, number(1, 2**31 - 1)]


class ReportReceipt(NamedTuple):
    number: int


class ReportPlayer(Request[ReportReceipt], code=Code.REPORT):
    """Complain of a player. The server attaches what they said within your hearing.

    It gets INVALID if your last report about them is open, and FULL if ten of yours are.
    """

    login: str
    reason: Annotated[str, text(400)]


class SetRole(Request[events.Admission | None], code=Code.ROLE, states=ALWAYS):
    """With no fields, ask how newcomers can get in. With both, as an admin, set a role.

    An account of equal role gets FORBIDDEN, and a guest's gets INVALID.
    """

    login: str = ""
    role: Annotated[str, one_of(*events.Role)] = ""


class Mute(Request[None], code=Code.MUTE):
    """Keep a target from chatting for some seconds, or with 0 for good.

    It gets INVALID if it would replace a longer one and `shorten` is not 1, and FORBIDDEN for a
    block that holds your own address.
    """

    kind: Kind
    target: str
    seconds: Seconds
    reason: str
    shorten: Flag = 0


class BanPlayer(Request[None], code=Code.BAN):
    """Keep a target off the server, on the terms of `Mute`, and disconnect it."""

    kind: Kind
    target: str
    seconds: Seconds
    reason: str
    shorten: Flag = 0


class LiftSanction(Request[None], code=Code.UNBAN):
    """Undo a ban or a mute. It gets NOT_FOUND if there is none on exactly that target."""

    measure: Annotated[str, one_of(*events.Measure)]
    kind: Kind
    target: str
    reason: str = ""


class Disconnect(Request[None], code=Code.DISCONNECT):
    """Close a target's connections, if it has any, with a `Notice` and then `Closed`."""

    kind: Kind
    target: str
    reason: str


class Announce(Request[None], code=Code.NOTICE):
    """Send everyone a `Notice` of at most 700 bytes.

    For some seconds, it is also sent once to each who logs in. It gets FULL if ten such last.
    """

    text: str
    seconds: Seconds = 0


class ListAnnouncements(Request[list[events.Announcement]], code=Code.ANNOUNCEMENTS):
    """List the announcements that last, oldest first."""


class WithdrawAnnouncement(Request[None], code=Code.WITHDRAW_ANNOUNCEMENT):
    """End an announcement early. An unknown number gets NOT_FOUND."""

    number: Annotated[int, number(1, 2**31 - 1)]


class ListSanctions(Request[list[events.SanctionInfo]], code=Code.BANS):
    """List the bans and mutes in force, newest first."""

    page: ShortPage = 0


class InspectTarget(Request[list[TargetInfo | events.SanctionInfo]], code=Code.STANDING):
    """Describe a target of any role, and list up to a page of the bans and mutes that reach it.

    Those on an address where a player was seen count as the player's.
    """

    kind: Kind
    target: str


class ListAudit(Request[list[events.AuditEntry]], code=Code.AUDIT):
    """List what moderators have done, newest first."""

    page: ShortPage = 0


class ListReports(Request[list[events.ReportInfo | events.ReportLine]], code=Code.REPORTS):
    """List the open reports, oldest first, or give one report and then its lines.

    A report that is not there for you gets NOT_FOUND.
    """

    page: ShortPage = 0
    report: ReportNumber = 0


class CloseReport(Request[None], code=Code.CLOSE_REPORT):
    """Mark a report as dealt with. One not there for you gets NOT_FOUND, a closed one INVALID."""

    report: ReportNumber
    reason: str = ""


class ListSharedAddresses(Request[list[events.AddressUse]], code=Code.SHARED_ADDRESSES):
    """List the accounts seen at an address, or at any of an account's, the last seen first."""

    kind: Kind
    target: str
    page: ShortPage = 0


class MakeInvitationCode(Request[events.InvitationCode], code=Code.INVITATION_CODE):
    """Make a code that lets some people register. It gets FULL if 1,000 codes still work."""

    seconds: Seconds = CODE_SECONDS
    uses: Annotated[int, number(1, MAX_CODE_USES)] = 1


class ListInvitationCodes(Request[list[events.InvitationCodeInfo]], code=Code.INVITATION_CODES):
    """List the codes that still work, the last to expire first."""

    page: ShortPage = 0


class RevokeInvitationCode(Request[None], code=Code.REVOKE_CODE):
    """End a code, given itself or its ID. One that does not work gets NOT_FOUND."""

    code_or_id: Hidden


class ListAccounts(Request[list[AccountInfo]], code=Code.ACCOUNTS):
    """As an admin, list accounts by name, from the one after a page's last.

    The search is how a login begins, in any case.
    """

    search: str = ""
    after: str = ""


class MakePasswordLink(Request[PasswordLink], code=Code.PASSWORD_LINK):
    """As an admin, let an account's owner set a new password, once. It ends any earlier link."""

    login: str
    seconds: Annotated[int, number(1, MAX_LINK_SECONDS)] = LINK_SECONDS


class GetOverview(Request[Overview], code=Code.OVERVIEW):
    """As an admin, get the server's counts."""


class ListPastOverviews(Request[list[PastOverview]], code=Code.PAST_OVERVIEWS):
    """As an admin, get the last two minutes' counts, two seconds apart, the oldest first."""


class ListOnline(Request[list[OnlinePlayer]], code=Code.ONLINE):
    """As an admin, list those online, the longest online first.

    The search is part of a login, in any case. An unknown room gets NOT_FOUND.
    """

    page: Annotated[int, number(0, 100000)] = 0
    search: str = ""
    room: RoomNumber = 0


class Administer(Request[list[ExportPiece]], code=Code.ADMINISTER):
    """As an admin, act on an account or drain the server. Only `export` has rows.

    `add-user` and `reset-password` need a login and a password, and `export` and `delete` a login.
    An account that is reset or deleted gets a `Notice` and is closed as `kicked`. Those who listed
    a deleted account get a `Contact`, and its guild gets a `GuildChange`.

    At a `drain` everyone gets a `Notice`, and from then on starting a match or joining the queue
    gets BUSY. `seconds` is its deadline, or 0 for none.

    An admin's login gets FORBIDDEN. An unfit password, or an unfit or taken new login, gets
    INVALID.
    """

    action: Annotated[
        str, one_of("add-user", "reset-password", "export", "delete", "drain", "cancel-drain")
    ]
    login: str = ""
    password: Hidden = ""
    seconds: Seconds = 0

"""The requests about reports, moderation and administration."""

from typing import Annotated

from linbound.wire.codes import Code
from linbound.wire.community_events import Measure, Role
from linbound.wire.fields import Flag, Hidden, RoomNumber, number, one_of, text
from linbound.wire.request import ALWAYS, Request

MAX_SECONDS = 3650 * 24 * 3600
CODE_SECONDS = 7 * 24 * 3600

Kind = Annotated[str, one_of("account", "address")]
Seconds = Annotated[int, number(0, MAX_SECONDS)]
ShortPage = Annotated[int, number(0, 10_000)]
ReportNumber = Annotated[int, number(1, 2**31 - 1)]


class ReportPlayer(Request, code=Code.REPORT):
    """Complain of a player. The server attaches what they said within the reporter's hearing."""

    login: str
    reason: Annotated[str, text(400)]


class SetRole(Request, code=Code.ROLE, states=ALWAYS):
    """With no fields, say how newcomers can get in. With both, set an account's role."""

    login: str = ""
    role: Annotated[str, one_of(*Role)] = ""


class Mute(Request, code=Code.MUTE):
    """Keep a target from chatting for some seconds, or with 0 for good."""

    kind: Kind
    target: str
    seconds: Seconds
    reason: str
    shorten: Flag = 0


class BanPlayer(Request, code=Code.BAN):
    """Keep a target off the server for some seconds, or with 0 for good."""

    kind: Kind
    target: str
    seconds: Seconds
    reason: str
    shorten: Flag = 0


class LiftSanction(Request, code=Code.UNBAN):
    """Undo a ban or a mute."""

    measure: Annotated[str, one_of(*Measure)]
    kind: Kind
    target: str
    reason: str = ""


class Disconnect(Request, code=Code.DISCONNECT):
    """Close a target's connections."""

    kind: Kind
    target: str
    reason: str


class Announce(Request, code=Code.NOTICE):
    """Send a notice to everyone."""

    text: str


class ListSanctions(Request, code=Code.BANS):
    """List the bans and mutes in force."""

    page: ShortPage = 0


class ListAudit(Request, code=Code.AUDIT):
    """List what moderators have done."""

    page: ShortPage = 0


class ListReports(Request, code=Code.REPORTS):
    """List the open reports, or give one with its chat."""

    page: ShortPage = 0
    report: ReportNumber = 0


class CloseReport(Request, code=Code.CLOSE_REPORT):
    """Mark a report as dealt with."""

    report: ReportNumber
    reason: str = ""


class ListSharedAddresses(Request, code=Code.SHARED_ADDRESSES):
    """List the accounts seen at an address, or at any of an account's."""

    kind: Kind
    target: str
    page: ShortPage = 0


class MakeInvitationCode(Request, code=Code.INVITATION_CODE):
    """Make a code that lets one person register."""

    seconds: Seconds = CODE_SECONDS


class GetOverview(Request, code=Code.OVERVIEW):
    """Give the server's counts."""


class ListOnline(Request, code=Code.ONLINE):
    """List those online: all, those whose login holds some text, or those in a room."""

    page: Annotated[int, number(0, 100000)] = 0
    search: str = ""
    room: RoomNumber = 0


class Administer(Request, code=Code.ADMINISTER):
    """Act on an account, or drain the server."""

    action: Annotated[str, one_of("add-user", "reset-password", "export", "delete", "drain")]
    login: str = ""
    password: Hidden = ""

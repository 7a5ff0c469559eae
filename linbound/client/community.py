"""The client's methods for friends, guilds and moderation."""

from linbound.client.session import Session
from linbound.wire.codes import Code
from linbound.wire.community_events import (
    GUILD_SCOPE,
    AddressUse,
    Admission,
    AuditEntry,
    Contact,
    GuildInvitation,
    GuildMember,
    InvitationCode,
    Measure,
    OwnRole,
    Relation,
    ReportInfo,
    ReportLine,
    Role,
    SanctionInfo,
)
from linbound.wire.envelope import Message
from linbound.wire.event import Event


class CommunityRequests(Session):
    """Part of Client. A moderator's `target` is a login, or with `address` an address or block."""

    role: str = Role.PLAYER

    async def admission(self) -> Admission:
        """Whether the server takes guests and registrations. It needs no login."""
        return await self.request_event(Admission, Code.ROLE)

    async def add_friend(self, login: str) -> bool:
        """Ask a player to be friends, or accept their request. True means that you now are."""
        return (await self.request(Code.ADD_FRIEND, login)).fields[0] == Relation.FRIEND

    async def remove_friend(self, login: str) -> None:
        """End a friendship, or decline or withdraw a request."""
        await self.request(Code.REMOVE_FRIEND, login)

    async def list_friends(self) -> list[Contact]:
        """Friends, waiting requests and blocks."""
        return await self.request_rows(Contact, Code.FRIENDS)

    async def block(self, login: str) -> None:
        """Hear nothing more from a player."""
        await self.request(Code.BLOCK, login, True)

    async def unblock(self, login: str) -> None:
        """End a block."""
        await self.request(Code.BLOCK, login, False)

    async def invite(self, login: str) -> None:
        """Ask a player into one's room."""
        await self.request(Code.INVITE, login)

    async def report(self, login: str, reason: str) -> int:
        """Complain of a player to the moderators, and return the report's number."""
        return int((await self.request(Code.REPORT, login, reason)).fields[0])

    async def create_guild(self, name: str) -> None:
        """Found a guild, and lead it."""
        await self.request(Code.CREATE_GUILD, name)

    async def invite_to_guild(self, login: str) -> None:
        """Let a player join the guild that one leads."""
        await self.request(Code.GUILD_INVITE, login)

    async def guild_invitations(self) -> list[GuildInvitation]:
        """The guilds that one may join."""
        return await self.request_rows(GuildInvitation, Code.GUILD)

    async def join_guild(self, name: str) -> None:
        """Take up an invitation."""
        await self.request(Code.JOIN_GUILD, name)

    async def decline_guild(self, name: str) -> None:
        """Turn an invitation down."""
        if not name:  # The server would take that as leaving.
            raise ValueError("the guild's name is empty")
        await self.request(Code.LEAVE_GUILD, name)

    async def leave_guild(self) -> None:
        """Leave one's guild."""
        await self.request(Code.LEAVE_GUILD)

    async def guild_members(self, name: str = "") -> list[GuildMember]:
        """A guild's members, leader first; by default, those of one's own."""
        return await self.request_rows(GuildMember, Code.GUILD, name)

    async def expel(self, login: str) -> None:
        """Take a member out of the guild that one leads."""
        await self.request(Code.GUILD_EXPEL, login)

    async def hand_guild_over(self, login: str) -> None:
        """Make another member the guild's leader."""
        await self.request(Code.GUILD_LEADER, login)

    async def say_to_guild(self, text: str) -> None:
        """Chat to one's guild."""
        await self.request(Code.CHAT, "", text, recipient=GUILD_SCOPE)

    async def mute(
        self,
        target: str,
        seconds: int | None,
        reason: str,
        *,
        address: bool = False,
        shorten: bool = False,
    ) -> None:
        """Keep a target from chatting for some seconds, or with None for good.

        A mute that would last longer is replaced only with `shorten`.
        """
        await self.request(Code.MUTE, _kind(address), target, _term(seconds), reason, int(shorten))

    async def ban(
        self,
        target: str,
        seconds: int | None,
        reason: str,
        *,
        address: bool = False,
        shorten: bool = False,
    ) -> None:
        """Keep a target off the server for some seconds, or with None for good.

        A ban that would last longer is replaced only with `shorten`.
        """
        await self.request(Code.BAN, _kind(address), target, _term(seconds), reason, int(shorten))

    async def unmute(self, target: str, reason: str = "", *, address: bool = False) -> None:
        """Undo a mute."""
        await self.request(Code.UNBAN, Measure.MUTE, _kind(address), target, reason)

    async def unban(self, target: str, reason: str = "", *, address: bool = False) -> None:
        """Undo a ban."""
        await self.request(Code.UNBAN, Measure.BAN, _kind(address), target, reason)

    async def disconnect_player(self, target: str, reason: str, *, address: bool = False) -> None:
        """Close a target's connections."""
        await self.request(Code.DISCONNECT, _kind(address), target, reason)

    async def announce(self, text: str) -> None:
        """Send a notice to everyone."""
        await self.request(Code.NOTICE, text)

    async def list_sanctions(self, page: int = 0) -> list[SanctionInfo]:
        """A page of the bans and mutes in force, newest first."""
        return await self.request_rows(SanctionInfo, Code.BANS, page)

    async def audit_log(self, page: int = 0) -> list[AuditEntry]:
        """A page of what moderators have done, newest first."""
        return await self.request_rows(AuditEntry, Code.AUDIT, page)

    async def shared_addresses(
        self, target: str, page: int = 0, *, address: bool = False
    ) -> list[AddressUse]:
        """A page of the accounts seen at an address, or at any of an account's."""
        kind = _kind(address)
        return await self.request_rows(AddressUse, Code.SHARED_ADDRESSES, kind, target, page)

    async def list_reports(self, page: int = 0) -> list[ReportInfo]:
        """A page of the open reports, oldest first."""
        return await self.request_rows(ReportInfo, Code.REPORTS, page)

    async def report_chat(self, number: int) -> list[ReportLine]:
        """The chat attached to a report."""
        return await self.request_rows(ReportLine, Code.REPORTS, "", number)

    async def close_report(self, number: int, reason: str = "") -> None:
        """Mark a report as dealt with."""
        await self.request(Code.CLOSE_REPORT, number, reason)

    async def make_invitation_code(self, seconds: int | None = None) -> InvitationCode:
        """Make a code that lets one person register within some seconds, by default a week."""
        lifetime = "" if seconds is None else seconds
        return await self.request_event(InvitationCode, Code.INVITATION_CODE, lifetime)

    async def grant_role(self, login: str, role: Role | str) -> None:
        """Set an account's role."""
        await self.request(Code.ROLE, login, role)

    def _logged_in(self, answer: Message) -> None:
        self.role = Role.PLAYER
        super()._logged_in(answer)

    def _follow(self, event: Event, message_id: int) -> None:
        if isinstance(event, OwnRole):
            self.role = event.role
        super()._follow(event, message_id)


def _kind(address: bool) -> str:
    return "address" if address else "account"


def _term(seconds: int | None) -> int:
    if seconds == 0:  # The protocol's 0 means for good, which arithmetic should not arrive at.
        raise ValueError("seconds must be positive, or None for good")
    return seconds or 0

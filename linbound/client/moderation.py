"""The client's methods for reports, moderators and admins."""

import json
from base64 import b64decode
from typing import Any

from linbound.client.session import ClientSession, only, sends
from linbound.wire import community_events as events
from linbound.wire.codes import Refusal, Status
from linbound.wire.requests import moderation


class ModerationRequests(ClientSession):
    """Moderating. A `target` is a login, or with `address` an address or block.

    A mute or ban of None seconds is for good, and replaces a longer one only with `shorten`.
    """

    announce = sends(moderation.Announce)
    list_announcements = sends(moderation.ListAnnouncements)
    withdraw_announcement = sends(moderation.WithdrawAnnouncement)
    list_invitation_codes = sends(moderation.ListInvitationCodes)
    revoke_invitation_code = sends(moderation.RevokeInvitationCode)
    list_accounts = sends(moderation.ListAccounts)
    make_password_link = sends(moderation.MakePasswordLink)
    list_sanctions = sends(moderation.ListSanctions)
    audit_log = sends(moderation.ListAudit)
    grant_role = sends(moderation.SetRole)
    overview = sends(moderation.GetOverview)
    list_online = sends(moderation.ListOnline)

    async def admission(self) -> events.Admission:
        """Whether the server takes guests and registrations. It needs no login."""
        return await self.request_event(events.Admission, moderation.SetRole.code)

    async def report(self, login: str, reason: str) -> int:
        """Complain of a player to the moderators, and return the report's number."""
        return (await self.send(moderation.ReportPlayer(login, reason))).number

    async def mute(
        self,
        target: str,
        seconds: int | None,
        reason: str,
        *,
        address: bool = False,
        shorten: bool = False,
    ) -> None:
        await self.send(moderation.Mute(_kind(address), target, _term(seconds), reason, shorten))

    async def ban(
        self,
        target: str,
        seconds: int | None,
        reason: str,
        *,
        address: bool = False,
        shorten: bool = False,
    ) -> None:
        await self.send(
            moderation.BanPlayer(_kind(address), target, _term(seconds), reason, shorten)
        )

    async def unmute(self, target: str, reason: str = "", *, address: bool = False) -> None:
        await self.send(moderation.LiftSanction("mute", _kind(address), target, reason))

    async def unban(self, target: str, reason: str = "", *, address: bool = False) -> None:
        await self.send(moderation.LiftSanction("ban", _kind(address), target, reason))

    async def disconnect_player(self, target: str, reason: str, *, address: bool = False) -> None:
        await self.send(moderation.Disconnect(_kind(address), target, reason))

    async def shared_addresses(
        self, target: str, page: int = 0, *, address: bool = False
    ) -> list[events.AddressUse]:
        return await self.send(moderation.ListSharedAddresses(_kind(address), target, page))

    async def list_reports(self, page: int = 0) -> list[events.ReportInfo]:
        return only(events.ReportInfo, await self.send(moderation.ListReports(page)))

    async def report_chat(self, number: int) -> list[events.ReportLine]:
        if number == 0:  # The request's default would list the reports.
            raise Refusal(Status.INVALID, "Reports count from 1.")
        return only(events.ReportLine, await self.send(moderation.ListReports(report=number)))

    async def close_report(self, number: int, reason: str = "") -> None:
        await self.send(moderation.CloseReport(number, reason))

    async def make_invitation_code(
        self, seconds: int | None = None, uses: int = 1
    ) -> events.InvitationCode:
        lifetime = moderation.CODE_SECONDS if seconds is None else seconds
        return await self.send(moderation.MakeInvitationCode(lifetime, uses))

    async def add_user(self, login: str, password: str) -> None:
        await self.send(moderation.Administer("add-user", login, password))

    async def reset_password(self, login: str, password: str) -> None:
        await self.send(moderation.Administer("reset-password", login, password))

    async def export_account(self, login: str) -> Any:
        rows = await self.send(moderation.Administer("export", login))
        return json.loads(b64decode("".join(row.piece for row in rows)))

    async def delete_account(self, login: str) -> None:
        await self.send(moderation.Administer("delete", login))

    async def drain_server(self, seconds: int = 0) -> None:
        await self.send(moderation.Administer("drain", seconds=seconds))

    async def cancel_drain(self) -> None:
        await self.send(moderation.Administer("cancel-drain"))


def _kind(address: bool) -> str:
    return "address" if address else "account"


def _term(seconds: int | None) -> int:
    if seconds == 0:  # The protocol's 0 means for good, which arithmetic should not arrive at.
        raise ValueError("seconds must be positive, or None for good")
    return seconds or 0

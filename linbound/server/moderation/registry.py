"""How moderators, admins and the host let people in, and find and mark their accounts."""

from collections.abc import Callable

from linbound.server.accounts.last_seen import LastSeen
from linbound.server.backend import Backend
from linbound.server.moderation.moderation import check_line, check_term
from linbound.store import account_list, invitation_codes, password_links, programs
from linbound.store.accounts import Account
from linbound.store.authority import Actor
from linbound.wire.codes import Refusal, Status
from linbound.wire.community_events import InvitationCode, InvitationCodeInfo
from linbound.wire.operator_events import AccountInfo, PasswordLink
from linbound.wire.requests.moderation import CODE_SECONDS, MAX_CODE_USES, MAX_LINK_SECONDS

_MAX_SEARCH_BYTES = 64


class Registry:
    """Each method is one transaction, which checks the actor's role, or raises Refusal.

    `keep_current` is given each account that has changed.
    """

    def __init__(
        self,
        backend: Backend,
        keep_current: Callable[[Account], None] = lambda account: None,
        last_seen: LastSeen | None = None,
    ) -> None:
        self._transact = backend.transact
        self._now = backend.wall_time
        self._keep_current = keep_current
        self._last_seen = last_seen

    async def make_code(
        self, actor: Actor, seconds: int = CODE_SECONDS, uses: int = 1
    ) -> InvitationCode:
        """Make a code that lets some people register within some seconds."""
        if not 0 < uses <= MAX_CODE_USES:
            raise Refusal(Status.INVALID, f"A code is for 1 to {MAX_CODE_USES:,} people.")
        now = self._now()
        until = now + check_term(seconds)
        code = await self._transact(invitation_codes.make, actor, until, now, uses)
        return InvitationCode(code, int(until))

    async def codes(self, actor: Actor, page: int = 0) -> list[InvitationCodeInfo]:
        """The codes that still work, the last to expire first."""
        return await self._transact(invitation_codes.working, actor, page, self._now())

    async def revoke_code(self, actor: Actor, code_or_id: str) -> None:
        await self._transact(invitation_codes.revoke, actor, code_or_id, self._now())

    async def make_password_link(self, actor: Actor, login: str, seconds: int) -> PasswordLink:
        """Let an account's owner set a new password, once, within some seconds."""
        if not 0 < seconds <= MAX_LINK_SECONDS:
            raise Refusal(Status.INVALID, "A password link lasts for 30 days at most.")
        now = self._now()
        return await self._transact(password_links.make, actor, login, now + seconds, now)

    async def accounts(self, actor: Actor, search: str = "", after: str = "") -> list[AccountInfo]:
        """The next page of the accounts whose logins begin with `search`."""
        for name, text in ("search", search), ("name", after):
            if text:
                check_line(name, text, _MAX_SEARCH_BYTES)
        if self._last_seen:
            self._last_seen.flush()
        return await self._transact(account_list.page, actor, search, after, self._now())

    async def mark_program(self, actor: Actor, login: str, program: bool, on_boards: bool) -> None:
        """Say whether an account is a program's, and if so whether it is on the leaderboards."""
        marking = self._transact(programs.mark, actor, login, program, on_boards, self._now())
        self._keep_current(await marking)

    async def mark_own(self, account_id: int, program: bool) -> None:
        self._keep_current(
            await self._transact(programs.mark_own, account_id, program, self._now())
        )

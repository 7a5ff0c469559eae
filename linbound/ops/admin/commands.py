"""The host's commands, as rows of plain data. The running daemon and the stopped one share them."""

import os
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Mapping, Sequence
from itertools import count
from typing import Any

from pydantic import ValidationError, validate_call

from linbound import __version__
from linbound.ops.admin.control import CommandFailed, NotRunning, Row
from linbound.ops.admin.tournaments import TournamentCommands
from linbound.runtime.workers import Overloaded
from linbound.server.moderation.moderation import Moderation, parse_block
from linbound.server.moderation.registry import Registry
from linbound.server.overview import ServerStatus, describe
from linbound.store import invitation_codes
from linbound.store.authority import HOST
from linbound.store.errors import StoreError
from linbound.store.sanctions import Target
from linbound.wire.codes import Refusal, Status
from linbound.wire.community_events import Measure, Role
from linbound.wire.event import Event
from linbound.wire.requests.moderation import CODE_SECONDS, LINK_SECONDS

Rows = AsyncIterator[Row]

_EXPORT_PIECE = 1024
_UNKNOWN = "The daemon does not understand that command. Has it been restarted since an upgrade?"


class Commands:
    """A method `do_x` is the command `x`. With no status, those that need one raise NotRunning."""

    def __init__(
        self,
        moderation: Moderation,
        registry: Registry,
        secure_url: Callable[[], str],
        status: ServerStatus | None = None,
        facts: Callable[[], Row] = dict,
        tournaments: TournamentCommands | None = None,
    ) -> None:
        self._moderation = moderation
        self._registry = registry
        self._secure_url = secure_url
        self._running = status
        self._facts = facts
        self._tournaments = tournaments

    async def perform(
        self, command: str, arguments: Mapping[str, Any]
    ) -> AsyncGenerator[Row, None]:
        """Carry out a command, or raise CommandFailed."""
        name = f"do_{command.replace('-', '_')}"
        method = getattr(self, name, None) or getattr(self._tournaments, name, None)
        if method is None:
            raise CommandFailed(_UNKNOWN)
        try:
            work: Rows | Awaitable[None] = validate_call(method)(**arguments)
            if isinstance(work, AsyncIterator):
                async for row in work:
                    yield row
            else:
                await work
        except ValidationError:  # Not quoted, since it may hold a password.
            raise CommandFailed(_UNKNOWN) from None
        except (Refusal, StoreError) as error:
            raise CommandFailed(str(error)) from None
        except Overloaded:
            raise CommandFailed("The daemon is busy or stopping; try again.") from None

    @property
    def _status(self) -> ServerStatus:
        if self._running is None:
            raise NotRunning
        return self._running

    def _link(self, page: str, secret: str) -> str | None:
        """Browsers send no server what follows the #, so no log holds the secret."""
        return f"{url}/#{page}={secret}" if (url := self._secure_url()) else None

    async def do_status(self) -> Rows:
        counts = vars(self._status.overview())
        name = self._status.logins.server_info().name
        yield {"name": name, "version": __version__, "pid": os.getpid(), **self._facts(), **counts}

    async def do_who(self, search: str = "", room: int = 0) -> Rows:
        for player in list(self._status.find_players(search, room)):
            yield vars(describe(player))

    async def do_rooms(self) -> Rows:
        for room in self._status.rooms:
            yield vars(room.info()) | {"members": [member.login for member in room.members]}

    async def do_add_user(self, login: str, password: str, role: Role = Role.PLAYER) -> None:
        await self._moderation.add_user(HOST, login, password, role)

    async def do_reset_password(self, login: str, password: str) -> None:
        await self._moderation.reset_password(HOST, login, password)

    async def do_role(self, login: str, role: Role) -> None:
        await self._moderation.grant(HOST, login, role)

    async def do_export(self, login: str) -> Rows:
        document = await self._moderation.export(HOST, login)
        for start in range(0, len(document), _EXPORT_PIECE):
            yield {"piece": document[start : start + _EXPORT_PIECE]}

    async def do_delete(self, login: str) -> None:
        await self._moderation.delete(HOST, login)

    async def do_kick(self, target: str, address: bool, reason: str) -> None:
        await self._moderation.disconnect(HOST, _target(target, address), reason)

    async def do_impose(
        self,
        measure: Measure,
        target: str,
        address: bool,
        seconds: int | None,
        reason: str,
        shorten: bool = False,
    ) -> None:
        whom = _target(target, address)
        await self._moderation.impose(HOST, measure, whom, seconds, reason, shorten=shorten)

    async def do_lift(self, measure: Measure, target: str, address: bool, reason: str) -> None:
        await self._moderation.lift(HOST, measure, _target(target, address), reason)

    def do_bans(self) -> Rows:
        return _pages(lambda page: self._moderation.sanctions(HOST, page))

    def do_audit(self, limit: int) -> Rows:
        return _pages(lambda page: self._moderation.audit(HOST, page), limit)

    def do_addresses(self, target: str, address: bool) -> Rows:
        return _pages(lambda page: self._moderation.sharing(HOST, _target(target, address), page))

    def do_reports(self) -> Rows:
        return _pages(lambda page: self._moderation.reports(HOST, page))

    async def do_report(self, number: int) -> Rows:
        report, lines = await self._moderation.read_report(HOST, number)
        yield vars(report) | {"chat": [vars(line) for line in lines]}

    async def do_close_report(self, number: int, note: str) -> None:
        await self._moderation.close_report(HOST, number, note)

    async def do_invite(self, seconds: int | None, uses: int = 1) -> Rows:
        made = await self._registry.make_code(HOST, seconds or CODE_SECONDS, uses)
        yield {
            "code": made.secret,
            "until": made.until,
            "uses": uses,
            "id": invitation_codes.id_of(made.secret),
            "link": self._link("invitation", made.secret),
        }

    def do_codes(self) -> Rows:
        return _pages(lambda page: self._registry.codes(HOST, page))

    async def do_revoke_code(self, code: str) -> None:
        await self._registry.revoke_code(HOST, code)

    async def do_password_link(self, login: str, seconds: int | None) -> Rows:
        made = await self._registry.make_password_link(HOST, login, seconds or LINK_SECONDS)
        yield vars(made) | {"link": self._link("password", made.secret)}

    async def do_accounts(self, search: str, after: str, limit: int) -> Rows:
        while limit and (page := await self._registry.accounts(HOST, search, after)):
            for account in page[:limit]:
                yield vars(account)
            after, limit = page[-1].login, max(limit - len(page), 0)

    async def do_program(self, login: str, program: bool, on_boards: bool) -> None:
        await self._registry.mark_program(HOST, login, program, on_boards)

    async def do_announce(self, text: str) -> None:
        await self._moderation.announce(HOST, text)

    async def do_announce_for(self, text: str, seconds: int) -> Rows:
        yield {"number": await self._moderation.announce_for(HOST, text, seconds)}

    async def do_announcements(self) -> Rows:
        for announcement in await self._moderation.announcements(HOST):
            yield vars(announcement)

    async def do_withdraw(self, number: int) -> None:
        await self._moderation.withdraw(HOST, number)

    async def do_drain(self, seconds: int | None = None) -> Rows:
        matches = self._status.matches
        await self._moderation.drain(HOST, seconds)
        yield {"matches": len(matches)}

    async def do_cancel_drain(self) -> None:
        if not self._status.matches.draining:
            raise Refusal(Status.INVALID, "The server is not draining.")
        await self._moderation.cancel_drain(HOST)


def _target(text: str, address: bool) -> Target:
    return parse_block(text) if address else text


async def _pages(
    read: Callable[[int], Awaitable[Sequence[Event]]], limit: int | None = None
) -> Rows:
    """The rows of a list in the store, with one short transaction for each page."""
    given = 0
    for page in count():
        events = await read(page)
        for event in events:
            if given == limit:
                return
            given += 1
            yield vars(event)
        if not events:
            return

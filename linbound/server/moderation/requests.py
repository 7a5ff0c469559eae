"""Reports, roles, and the requests of moderators and admins."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from twisted.internet.interfaces import IReactorTime

from linbound.config.community import CommunitySettings
from linbound.hooks import Report
from linbound.server.accounts.notices import require_voice
from linbound.server.backend import Backend
from linbound.server.moderation.moderation import Moderation, parse_block
from linbound.server.moderation.registry import Registry
from linbound.server.quota import Quota
from linbound.server.sessions.connection import Connection
from linbound.server.sessions.dispatch import handler
from linbound.server.sessions.logins import OFFLINE, Logins, Player
from linbound.server.social.chat_memory import ChatMemory
from linbound.server.social.router import PlayerRouter
from linbound.store import reports
from linbound.store.authority import Actor, require_role
from linbound.store.sanctions import Target
from linbound.wire.codes import Refusal, Status
from linbound.wire.community_events import Admission, Measure, Notice, Role
from linbound.wire.event import Event, base64_pieces
from linbound.wire.operator_events import ExportPiece
from linbound.wire.requests import moderation as requests
from linbound.wire.requests.accounts import MarkProgram

REPORTS_PER_HOUR = 20


class ModerationHandlers:
    def __init__(
        self,
        clock: IReactorTime,
        backend: Backend,
        settings: CommunitySettings,
        logins: Logins,
        router: PlayerRouter,
        chat: ChatMemory,
        moderation: Moderation,
        registry: Registry,
    ) -> None:
        self._clock = clock
        self._backend = backend
        self._settings = settings
        self._logins = logins
        self._router = router
        self._chat = chat
        self._moderation = moderation
        self._registry = registry
        objection = "Too many reports from your address; try later."
        self._reports = Quota(clock, REPORTS_PER_HOUR, 3600, objection)

    @handler
    async def report(self, player: Player, request: requests.ReportPlayer) -> None:
        transact, own_id = self._backend.transact, player.account.id
        with self._reports.spending(player.origin):
            reported = await transact(reports.vet, own_id, request.login)
            now = self._backend.wall_time()
            lines = self._chat.quote(reported.id, own_id, player.origin, self._clock.seconds(), now)
            filed, staff = await transact(
                reports.file, own_id, reported, request.reason, lines, now
            )
        notice = Notice("report", f"Report {filed} is about {reported.login}.", 0)
        self._router.tell(staff, notice.encode())
        player.connection.done(filed)
        self._moderation.on_reported(Report(filed, player.login, reported.login, request.reason))

    @handler
    async def set_role(self, connection: Connection, request: requests.SetRole) -> Admission | None:
        if not (request.login or request.role):
            return Admission(self._settings.admits_new_guests, self._settings.registration)
        if (player := self._logins.player_on(connection)) is None:
            raise Refusal(Status.INVALID, "Log in first.")
        if not request.role:
            raise Refusal(Status.INVALID, "The role is missing; 0x03 separates fields.")
        await self._moderation.grant(_actor(player), request.login, Role(request.role))
        return None

    @handler
    async def mute(self, player: Player, request: requests.Mute) -> None:
        await self._impose(player, Measure.MUTE, request)

    @handler
    async def ban(self, player: Player, request: requests.BanPlayer) -> None:
        await self._impose(player, Measure.BAN, request)

    @handler
    async def lift(self, player: Player, request: requests.LiftSanction) -> None:
        actor, target = _actor(player), _target(request.kind, request.target)
        await self._moderation.lift(actor, Measure(request.measure), target, request.reason)

    @handler
    async def disconnect(self, player: Player, request: requests.Disconnect) -> None:
        actor, target = self._speaker(player), _target(request.kind, request.target)
        await self._moderation.disconnect(actor, target, request.reason)

    @handler
    async def announce(self, player: Player, request: requests.Announce) -> None:
        if request.seconds:
            await self._moderation.announce_for(
                self._speaker(player), request.text, request.seconds
            )
        else:
            await self._moderation.announce(self._speaker(player), request.text)

    @handler
    async def list_announcements(
        self, player: Player, request: requests.ListAnnouncements
    ) -> Iterable[Event]:
        return await self._moderation.announcements(_actor(player))

    @handler
    async def withdraw(self, player: Player, request: requests.WithdrawAnnouncement) -> None:
        await self._moderation.withdraw(_actor(player), request.number)

    @handler
    async def list_sanctions(
        self, player: Player, request: requests.ListSanctions
    ) -> Iterable[Event]:
        return await self._moderation.sanctions(_actor(player), request.page)

    @handler
    async def inspect(self, player: Player, request: requests.InspectTarget) -> list[Event]:
        actor, target = _actor(player), _target(request.kind, request.target)
        account_id, info, held = await self._moderation.inspect(actor, target)
        places = await self._router.locate([account_id] if account_id else [])
        return [replace(info, online=any(each != OFFLINE for each in places.values())), *held]

    @handler
    async def list_audit(self, player: Player, request: requests.ListAudit) -> Iterable[Event]:
        return await self._moderation.audit(_actor(player), request.page)

    @handler
    async def list_reports(self, player: Player, request: requests.ListReports) -> Iterable[Event]:
        if not request.report:
            return await self._moderation.reports(_actor(player), request.page)
        info, lines = await self._moderation.read_report(_actor(player), request.report)
        return iter([info, *lines])

    @handler
    async def close_report(self, player: Player, request: requests.CloseReport) -> None:
        await self._moderation.close_report(_actor(player), request.report, request.reason)

    @handler
    async def list_sharing(
        self, player: Player, request: requests.ListSharedAddresses
    ) -> Iterable[Event]:
        actor, target = _actor(player), _target(request.kind, request.target)
        return await self._moderation.sharing(actor, target, request.page)

    @handler
    async def make_code(self, player: Player, request: requests.MakeInvitationCode) -> Event:
        return await self._registry.make_code(_actor(player), request.seconds, request.uses)

    @handler
    async def list_codes(
        self, player: Player, request: requests.ListInvitationCodes
    ) -> Iterable[Event]:
        return await self._registry.codes(_actor(player), request.page)

    @handler
    async def revoke_code(self, player: Player, request: requests.RevokeInvitationCode) -> None:
        await self._registry.revoke_code(_actor(player), request.code_or_id)

    @handler
    async def list_accounts(
        self, player: Player, request: requests.ListAccounts
    ) -> Iterable[Event]:
        return await self._registry.accounts(_admin(player), request.search, request.after)

    @handler
    async def make_link(self, player: Player, request: requests.MakePasswordLink) -> Event:
        return await self._registry.make_password_link(
            _admin(player), request.login, request.seconds
        )

    @handler
    async def mark_program(self, player: Player, request: MarkProgram) -> None:
        program, on_boards = bool(request.program), bool(request.on_boards)
        if request.login or on_boards:
            login = request.login or player.login
            await self._registry.mark_program(_admin(player), login, program, on_boards)
        else:
            await self._registry.mark_own(player.account.id, program)

    @handler
    async def administer(
        self, player: Player, request: requests.Administer
    ) -> Iterator[Event] | None:
        actor, moderation = _admin(player), self._moderation
        match request.action:
            case "add-user":
                await moderation.add_user(actor, request.login, request.password, Role.PLAYER)
            case "reset-password":
                await moderation.reset_password(actor, request.login, request.password)
            case "export":
                document = await moderation.export(actor, request.login)
                return map(ExportPiece, base64_pieces(document.encode()))
            case "delete":
                await moderation.delete(actor, request.login)
            case "drain":
                await moderation.drain(actor, request.seconds or None)
            case "cancel-drain":
                await moderation.cancel_drain(actor)
        return None

    async def _impose(
        self, player: Player, measure: Measure, request: requests.Mute | requests.BanPlayer
    ) -> None:
        actor, target = self._speaker(player), _target(request.kind, request.target)
        seconds, shorten = request.seconds or None, bool(request.shorten)
        await self._moderation.impose(
            actor, measure, target, seconds, request.reason, shorten=shorten
        )

    def _speaker(self, player: Player) -> Actor:
        """The actor of a request whose text players will be shown."""
        actor = _actor(player)
        require_voice(player, self._backend.wall_time())
        return actor


def _actor(player: Player) -> Actor:
    require_role(player.role, Role.MODERATOR)  # Spares the store, which has the last word.
    return Actor(player.account.id, player.login, player.origin)


def _admin(player: Player) -> Actor:
    require_role(player.role, Role.ADMIN)
    return Actor(player.account.id, player.login)


def _target(kind: str, target: str) -> Target:
    return parse_block(target) if kind == "address" else target

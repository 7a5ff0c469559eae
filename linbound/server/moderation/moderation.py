"""All that moderators, admins and the host can do, whichever way they ask."""

from collections.abc import Awaitable, Callable

from twisted.logger import Logger

from linbound.hooks import Report
from linbound.net.addresses import AddressSet
from linbound.runtime.workers import Overloaded
from linbound.server.accounts.last_seen import LastSeen
from linbound.server.backend import Backend
from linbound.server.signal import Signal
from linbound.server.social.changes import Appointed, Change, Sanctioned, Unmuted
from linbound.server.social.router import PlayerRouter
from linbound.store import (
    announcements,
    authority,
    deletion,
    export,
    replays,
    reports,
    sanctions,
    tickets,
    tidying,
)
from linbound.store.accounts import Sanction
from linbound.store.addresses import Block
from linbound.store.authority import Actor
from linbound.store.contacts import Related
from linbound.store.deletion import Deleted
from linbound.store.errors import StoreError
from linbound.store.identity.names import prepare_name
from linbound.store.identity.passwords import hash_password, prepare_password
from linbound.store.sanctions import Inspection, Target
from linbound.wire import fields
from linbound.wire.codes import Refusal, Status
from linbound.wire.community_events import (
    AddressUse,
    Announcement,
    AuditEntry,
    GuildChange,
    Measure,
    Notice,
    Relation,
    ReportInfo,
    ReportLine,
    Role,
    SanctionInfo,
)
from linbound.wire.requests.moderation import MAX_ANNOUNCEMENT_BYTES, MAX_SECONDS

MAX_REASON_BYTES = 160  # With the rest of its sentence, it must fit in a refusal.

_log = Logger(namespace="linbound")


def parse_block(text: str) -> Block:
    """Read one address or CIDR block, or refuse."""
    try:
        [network] = AddressSet.parse(text).networks
    except ValueError:
        raise Refusal(Status.INVALID, "That is not an IP address or a CIDR block.") from None
    return Block.covering(network)


class Moderation:
    """Each method is one transaction, which checks the actor's role, or raises Refusal.

    A target is a login, or what `parse_block` returns. With no router, nobody is online to tell.
    """

    def __init__(
        self, backend: Backend, router: PlayerRouter | None, last_seen: LastSeen | None = None
    ) -> None:
        self.on_reported = Signal[[Report]]()
        self.on_deleted = Signal[[int]]()
        self.on_drain = Signal[[int | None]]()
        self.on_drain_cancelled = Signal[[]]()
        self._backend = backend
        self._transact = backend.transact
        self._now = backend.wall_time
        self._router = router
        self._last_seen = last_seen

    async def impose(
        self,
        actor: Actor,
        measure: Measure,
        target: Target,
        seconds: int | None,
        reason: str,
        *,
        shorten: bool = False,
    ) -> None:
        """Ban or mute for some seconds, or for good. Only `shorten` replaces a longer one."""
        now = self._now()
        sanction = Sanction(_reason(reason), None if seconds is None else now + check_term(seconds))
        reach = await self._transact(
            sanctions.impose, actor, measure, target, sanction, now, shorten=shorten
        )
        self._change(reach.account_ids, Sanctioned(measure, sanction, _block(target)))

    async def lift(self, actor: Actor, measure: Measure, target: Target, note: str = "") -> None:
        """Undo a ban or a mute."""
        note = note and _reason(note)
        reach = await self._transact(sanctions.lift, actor, measure, target, note, self._now())
        if measure is Measure.MUTE:
            self._change(reach.account_ids, Unmuted(_block(target)))

    async def disconnect(self, actor: Actor, target: Target, reason: str) -> None:
        """Close the connections of a target, which may log in again."""
        reach = await self._transact(sanctions.kick, actor, target, _reason(reason), self._now())
        sentence = f"A moderator has removed you from the server: {reason}"
        self._change(reach.account_ids, Sanctioned.kick(sentence, _block(target)))

    async def grant(self, actor: Actor, login: str, role: Role) -> None:
        """Set an account's role."""
        person = await self._transact(authority.grant, actor, login, role, self._now())
        self._change([person.id], Appointed(role))

    async def announce(self, actor: Actor, text: str) -> None:
        """Send a notice to everyone."""
        check_line("text", text, MAX_ANNOUNCEMENT_BYTES)
        await self._transact(authority.announce, actor, text, self._now())
        if self._router:
            self._router.tell_everyone(Notice("announcement", text, 0).encode())

    async def announce_for(self, actor: Actor, text: str, seconds: int) -> int:
        """Send a notice once to all who are online within some seconds. Returns its number."""
        check_line("text", text, MAX_ANNOUNCEMENT_BYTES)
        now = self._now()
        number = await self._transact(
            announcements.add, actor, text, now + check_term(seconds), now
        )
        if self._router:
            self._router.announce_stored()
        return number

    async def announcements(self, actor: Actor) -> list[Announcement]:
        """The announcements that last, oldest first."""
        return await self._transact(announcements.lasting, actor, self._now())

    async def withdraw(self, actor: Actor, number: int) -> None:
        """End an announcement early."""
        await self._transact(announcements.withdraw, actor, number, self._now())

    async def sanctions(self, actor: Actor, page: int = 0) -> list[SanctionInfo]:
        """The bans and mutes in force, newest first."""
        return await self._transact(sanctions.current, actor, page, self._now())

    async def inspect(self, actor: Actor, target: Target) -> Inspection:
        """Who a target is, and the bans and mutes that reach it."""
        return await self._transact(sanctions.inspect, actor, target, self._now())

    async def audit(self, actor: Actor, page: int = 0) -> list[AuditEntry]:
        """The audit log, newest first."""
        return await self._transact(authority.audit, actor, page)

    async def sharing(self, actor: Actor, target: Target, page: int = 0) -> list[AddressUse]:
        """The accounts seen at an address, or at any of an account's."""
        if self._last_seen:
            self._last_seen.flush()
        return await self._transact(sanctions.sharing, actor, target, page, self._now())

    async def reports(self, actor: Actor, page: int = 0) -> list[ReportInfo]:
        """The open reports, oldest first."""
        return await self._transact(reports.waiting, actor, page)

    async def read_report(self, actor: Actor, number: int) -> tuple[ReportInfo, list[ReportLine]]:
        """A report and its chat."""
        return await self._transact(reports.read, actor, number)

    async def close_report(self, actor: Actor, number: int, note: str = "") -> None:
        """Mark a report as dealt with."""
        await self._transact(reports.close, actor, number, note and _reason(note), self._now())

    async def add_user(self, actor: Actor, login: str, password: str, role: Role) -> None:
        """Make an account."""
        name = prepare_name(login)
        hashed = await self._backend.hash_worker.run(hash_password, prepare_password(password))
        await self._transact(authority.add_user, actor, name, hashed, role, self._now())

    async def reset_password(self, actor: Actor, login: str, password: str) -> None:
        """Set a password, and shut out whoever had got in with the old one."""
        hashed = await self._backend.hash_worker.run(hash_password, prepare_password(password))
        person = await self._transact(authority.reset_password, actor, login, hashed, self._now())
        self._change(
            [person.id], Sanctioned.kick("Your password has been reset. Log in with the new one.")
        )

    async def export(self, actor: Actor, login: str) -> str:
        """All that is stored about an account, as JSON."""
        if self._last_seen:
            self._last_seen.flush()
        return await self._transact(export.export, actor, login, self._now())

    async def delete(self, actor: Actor, login: str) -> None:
        """Delete an account. In a match it deserts, and the others get their results."""
        self.forget(await self._transact(deletion.delete_account, actor, login, self._now()))

    async def purge(self, replay_days: int) -> None:
        """Delete what has expired. Players' transactions get their turns between the batches."""
        now = self._now()
        steps: list[Callable[[], Awaitable[bool]]] = [
            lambda: self._transact(tickets.purge_expired, now),
            lambda: self._transact(replays.purge_expired, now, replay_days),
            lambda: self._transact(tidying.purge, now),
            self._delete_abandoned_guests,
        ]
        try:
            for step in steps:
                while not self._backend.stopping and await step():
                    pass
        except (StoreError, Overloaded) as error:
            cause = str(error) or "the database is too busy"
            _log.error("Could not delete what has expired: {cause}", cause=cause)

    async def drain(self, actor: Actor, seconds: int | None = None) -> None:
        """Start no more matches, so that the daemon exits after the last, or after `seconds`."""
        await self._transact(authority.order, actor, "drain", self._now())
        self.on_drain(seconds)

    async def cancel_drain(self, actor: Actor) -> None:
        await self._transact(authority.order, actor, "cancel-drain", self._now())
        self.on_drain_cancelled()

    async def _delete_abandoned_guests(self) -> bool:
        """Delete a few guests whose tickets have expired. True means that more may be left."""
        guests = await self._transact(deletion.delete_abandoned_guests, self._now())
        for guest in guests:
            self.forget(guest)
        return len(guests) == deletion.GUESTS_AT_ONCE

    def forget(self, gone: Deleted) -> None:
        """End the login of an account that has been deleted, and tell those who knew it."""
        if self._router is None or self._backend.stopping:
            return
        self._change([gone.id], Sanctioned.kick("Your account has been deleted."))
        self.on_deleted(gone.id)
        self._router.change(gone.contacts, Related(gone.id, gone.login, Relation.NONE))
        for login, change in (gone.login, "left"), (gone.heir, "leads"):
            if gone.guild and login:
                news = GuildChange(gone.guild.name, login, change)
                self._router.tell_guild(gone.guild.id, news.encode())

    def _change(self, account_ids: list[int], change: Change) -> None:
        if self._router:
            self._router.change(account_ids, change)


def _block(target: Target) -> Block | None:
    return target if isinstance(target, Block) else None


def check_term(seconds: int) -> int:
    if not 0 < seconds <= MAX_SECONDS:
        raise Refusal(Status.INVALID, "The time must be from one second to ten years.")
    return seconds


def _reason(text: str) -> str:
    return check_line("reason", text, MAX_REASON_BYTES)


def check_line(name: str, text: str, most_bytes: int) -> str:
    try:
        return fields.text(most_bytes)(text)
    except ValueError as error:
        raise Refusal(Status.INVALID, f"The {name} {error}.") from None

"""What only admins and the host can do, whichever way they ask."""

from collections.abc import Awaitable, Callable

from twisted.logger import Logger

from linbound.runtime.workers import Overloaded
from linbound.server.accounts.last_seen import LastSeen
from linbound.server.backend import Backend
from linbound.server.signal import Signal
from linbound.server.social.changes import Sanctioned
from linbound.server.social.router import PlayerRouter
from linbound.store import authority, deletion, export, replays, tickets, tidying
from linbound.store.authority import Actor
from linbound.store.contacts import Related
from linbound.store.deletion import Deleted
from linbound.store.errors import StoreError
from linbound.store.identity.names import prepare_name
from linbound.store.identity.passwords import hash_password, prepare_password
from linbound.wire.community_events import GuildChange, Relation, Role

_log = Logger(namespace="linbound")


class Administration:
    """Each method checks the actor's role in its transaction, or raises Refusal.

    With no router, the daemon is stopped and nobody is online to tell.
    """

    def __init__(
        self, backend: Backend, router: PlayerRouter | None, last_seen: LastSeen | None = None
    ) -> None:
        self.on_deleted = Signal[[int]]()
        self.on_drain = Signal[[]]()
        self.draining = False
        self._backend = backend
        self._transact = backend.transact
        self._hashers = backend.hash_worker
        self._now = backend.wall_time
        self._router = router
        self._last_seen = last_seen

    async def add_user(self, actor: Actor, login: str, password: str, role: Role) -> None:
        """Make an account."""
        name = prepare_name(login)
        hashed = await self._hashers.run(hash_password, prepare_password(password))
        await self._transact(authority.add_user, actor, name, hashed, role, self._now())

    async def reset_password(self, actor: Actor, login: str, password: str) -> None:
        """Set a password, and shut out whoever had got in with the old one."""
        hashed = await self._hashers.run(hash_password, prepare_password(password))
        person = await self._transact(authority.reset_password, actor, login, hashed, self._now())
        self._disconnect(person.id, "your password has been reset.")

    async def export(self, actor: Actor, login: str) -> str:
        """All that is stored about an account, as JSON."""
        if self._last_seen:
            self._last_seen.flush()
        return await self._transact(export.export, actor, login, self._now())

    async def delete(self, actor: Actor, login: str) -> None:
        """Delete an account. In a match it deserts, and the others get their results."""
        self._forget(await self._transact(deletion.delete_account, actor, login, self._now()))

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

    async def drain(self, actor: Actor) -> None:
        """Start no more matches, so that the daemon exits after the last."""
        if not self.draining:
            await self._transact(authority.drain, actor, self._now())
        if not self.draining:
            self.draining = True
            self.on_drain()

    async def _delete_abandoned_guests(self) -> bool:
        """Delete a few guests whose tickets have expired. True means that more may be left."""
        guests = await self._transact(deletion.delete_abandoned_guests, self._now())
        for guest in guests:
            self._forget(guest)
        return len(guests) == deletion.GUESTS_AT_ONCE

    def _disconnect(self, account_id: int, reason: str) -> None:
        if self._router:
            self._router.change([account_id], Sanctioned.kick(reason))

    def _forget(self, gone: Deleted) -> None:
        if self._router is None or self._backend.stopping:
            return
        self._disconnect(gone.id, "your account has been deleted.")
        self.on_deleted(gone.id)
        self._router.change(gone.contacts, Related(gone.id, gone.login, Relation.NONE))
        for login, change in (gone.login, "left"), (gone.heir, "leads"):
            if gone.guild and login:
                news = GuildChange(gone.guild.name, login, change)
                self._router.tell_guild(gone.guild.id, news.encode())

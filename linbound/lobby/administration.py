"""What only admins and the host can do, whichever way they ask."""

from typing import TYPE_CHECKING

from linbound.lobby.ties import Related, Sanctioned
from linbound.store import authority, deletion, enrolment, export
from linbound.store.authority import Actor
from linbound.store.deletion import Deleted
from linbound.store.identity.names import prepare_name
from linbound.store.identity.passwords import hash_password, prepare_password
from linbound.store.standing import Sanction
from linbound.wire.community_events import GuildChange, Relation, Role

if TYPE_CHECKING:
    from linbound.lobby.lobby import Backend, Lobby


class Administration:
    """Each method checks the actor's role in its transaction, or raises Refusal.

    With no lobby, the daemon is stopped and nobody is online to tell.
    """

    def __init__(self, backend: "Backend", lobby: "Lobby | None") -> None:
        self._transact = backend.transact
        self._hashers = backend.hash_worker
        self._now = backend.wall_time
        self._lobby = lobby

    async def add_user(self, actor: Actor, login: str, password: str, role: Role) -> None:
        """Make an account."""
        name = prepare_name(login)
        hashed = await self._hashers.run(hash_password, prepare_password(password))
        await self._transact(enrolment.add_user, actor, name, hashed, role, self._now())

    async def reset_password(self, actor: Actor, login: str, password: str) -> None:
        """Set a password, and shut out whoever had got in with the old one."""
        hashed = await self._hashers.run(hash_password, prepare_password(password))
        person = await self._transact(enrolment.reset_password, actor, login, hashed, self._now())
        self._disconnect(person.id, "your password has been reset.")

    async def export(self, actor: Actor, login: str) -> str:
        """All that is stored about an account, as JSON."""
        if self._lobby:
            self._lobby.community.last_seen.flush()
        return await self._transact(export.export, actor, login, self._now())

    async def delete(self, actor: Actor, login: str) -> None:
        """Delete an account. In a match it deserts, and the others get their results."""
        self._forget(await self._transact(deletion.delete_account, actor, login, self._now()))

    async def delete_abandoned_guests(self) -> bool:
        """Delete a few guests whose tickets have expired. True means that more may be left."""
        guests = await self._transact(deletion.delete_abandoned_guests, self._now())
        for guest in guests:
            self._forget(guest)
        return len(guests) == deletion.GUESTS_AT_ONCE

    async def drain(self, actor: Actor) -> None:
        """Start no more matches, so that the daemon exits after the last."""
        assert self._lobby is not None
        if not self._lobby.draining:
            await self._transact(authority.drain, actor, self._now())
            self._lobby.drain()

    def _disconnect(self, account_id: int, reason: str) -> None:
        if self._lobby:
            kick = Sanctioned(None, Sanction(reason, None), None)
            self._lobby.community.courier.change([account_id], kick)

    def _forget(self, gone: Deleted) -> None:
        if self._lobby is None or self._lobby.stopping:
            return
        courier, rooms = self._lobby.community.courier, self._lobby.rooms
        self._disconnect(gone.id, "your account has been deleted.")
        if kept_seat := rooms.seat_of(gone.id):
            rooms.leave(kept_seat)
        courier.change(gone.contacts, Related(gone.id, gone.login, Relation.NONE))
        for login, change in (gone.login, "left"), (gone.heir, "leads"):
            if gone.guild and login:
                news = GuildChange(gone.guild.name, login, change)
                courier.tell_guild(gone.guild.id, news.encode())

"""Players rename, export and delete their own accounts."""

from collections.abc import Iterator
from math import ceil

from sqlalchemy import Connection as Transaction
from twisted.internet.interfaces import IReactorTime

from linbound.server.accounts.credentials import Credentials
from linbound.server.accounts.gate import LoginGate
from linbound.server.accounts.last_seen import LastSeen
from linbound.server.accounts.notices import refuse_under
from linbound.server.accounts.requests import require_privacy
from linbound.server.accounts.worlds import Worlds
from linbound.server.backend import Backend
from linbound.server.quota import Quota
from linbound.server.sessions.dispatch import handler
from linbound.server.sessions.logins import Logins, Player
from linbound.server.signal import Signal
from linbound.store import accounts, authority, deletion, export, former_names, people, standing
from linbound.store.accounts import Account
from linbound.store.authority import Actor, Subject
from linbound.store.deletion import Deleted
from linbound.store.identity.names import Name, name_key, prepare_name
from linbound.store.tickets import DAY
from linbound.wire.codes import Refusal, Status
from linbound.wire.community_events import Measure, Renamed
from linbound.wire.event import Event, base64_pieces
from linbound.wire.operator_events import ExportPiece
from linbound.wire.requests.accounts import DeleteOwnAccount, ExportOwnAccount, Rename

EXPORTS_PER_HOUR = 3


class OwnAccountHandlers:
    """Each asks for the password, since a device may have been left logged in."""

    def __init__(
        self,
        clock: IReactorTime,
        backend: Backend,
        logins: Logins,
        credentials: Credentials,
        gate: LoginGate,
        worlds: Worlds,
        last_seen: LastSeen,
    ) -> None:
        self.on_renaming = Signal[[Player]]()
        self.on_renamed = Signal[[Player, Renamed]]()
        self.on_deleted = Signal[[Deleted]]()
        self._transact = backend.transact
        self._now = backend.wall_time
        self._logins = logins
        self._credentials = credentials
        self._gate = gate
        self._worlds = worlds
        self._last_seen = last_seen
        objection = "You have just had a copy of your data; try again in 20 minutes."
        self._exports = Quota(clock, EXPORTS_PER_HOUR, 3600, objection)

    @handler
    async def rename(self, player: Player, request: Rename) -> None:
        name, old = prepare_name(request.login), player.account
        if name.display == old.login:
            raise Refusal(Status.INVALID, "That is your name already.")
        await self._confirm(player, request.password)
        if player.room_number:  # A match has been found meanwhile.
            raise Refusal(Status.INVALID, "Leave your room before you change your name.")
        self.on_renaming(player)
        with self._gate.renaming(old.id):
            account = await self._transact(_rename, old.id, player.origin, name, self._now())
        self._worlds.keep_current(account)
        player.connection.done(account.login)
        self.on_renamed(player, Renamed(old.login, account.login))

    @handler
    async def export(self, player: Player, request: ExportOwnAccount) -> Iterator[Event]:
        with self._exports.spending(player.account.id):
            await self._confirm(player, request.password)
            self._last_seen.flush()
            document = await self._transact(_export, player.account.id, self._now())
        return map(ExportPiece, base64_pieces(document.encode()))

    @handler
    async def delete(self, player: Player, request: DeleteOwnAccount) -> None:
        if name_key(request.login) != name_key(player.login):
            raise Refusal(Status.INVALID, f"To confirm, give your own name: {player.login}")
        await self._confirm(player, request.password)
        gone = await self._transact(_delete, player.account.id, player.origin, self._now())
        player.connection.done()
        self.on_deleted(gone)

    async def _confirm(self, player: Player, password: str) -> None:
        if not player.account.is_guest:
            require_privacy(player.connection)
            await self._credentials.confirm(player.origin, player.account.id, password)
        if self._logins.get(player.account.id) is not player:
            raise _ended()


def _ended() -> Refusal:
    return Refusal(Status.FORBIDDEN, "That login has ended; log in again.")


def _lock(transaction: Transaction, account_id: int, now: float) -> Account:
    if account := accounts.lock(transaction, [account_id], now).get(account_id):
        return account
    raise _ended()


def _lock_unsanctioned(
    transaction: Transaction, account_id: int, origin: bytes, now: float
) -> Account:
    """A new name would speak for one who is muted, and a new account would be free of the mute."""
    people.lock(transaction, account_id)  # First, so that a ban that we wait for is read.
    account = _lock(transaction, account_id, now)
    held = standing.read(transaction, account, origin, now)
    refuse_under(Measure.BAN, held.bans, now)
    refuse_under(Measure.MUTE, held.mutes, now)
    return account


def _rename(
    transaction: Transaction, account_id: int, origin: bytes, name: Name, now: float
) -> Account:
    old = _lock_unsanctioned(transaction, account_id, origin, now)
    if (wait := former_names.held_until(transaction, account_id) - now) > 0:
        days = "a day" if wait <= DAY else f"{ceil(wait / DAY)} days"
        raise Refusal(Status.BUSY, f"You can change your name again in {days}.")
    account = accounts.rename(transaction, account_id, name, now)
    subject = Subject(account.login, account_id)
    authority.record(transaction, Actor(account_id, old.login), "rename", subject, "", now)
    return account


def _export(transaction: Transaction, account_id: int, now: float) -> str:
    return export.export_own(transaction, _lock(transaction, account_id, now).login, now)


def _delete(transaction: Transaction, account_id: int, origin: bytes, now: float) -> Deleted:
    account = _lock_unsanctioned(transaction, account_id, origin, now)
    return deletion.delete_own(transaction, account_id, account.login, now)

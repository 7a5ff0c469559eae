"""Checks passwords and tickets and makes accounts, within the limits on guessing."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sqlalchemy import Connection as Transaction
from twisted.internet.interfaces import IReactorTime

from linbound.config import LimitsSettings
from linbound.identity.names import Name, name_key
from linbound.identity.passwords import hash_password, prepare_password, verify_password
from linbound.net.limits import Allowances
from linbound.store import accounts, tickets
from linbound.store.accounts import Account, NameTaken, NotAGuest
from linbound.wire.codes import Refusal, Status
from linbound.workers import FairShares

if TYPE_CHECKING:
    from linbound.lobby.lobby import Backend

_ACCOUNTS_GUESSED_PER_ADDRESS = 10


class Credentials:
    """Shared by both dialects. An `origin` is an address as limits count it."""

    def __init__(self, clock: IReactorTime, backend: "Backend", limits: LimitsSettings) -> None:
        self._clock = clock
        self._backend = backend
        self._hashing = FairShares(backend.hash_worker, limits.connections_per_address)
        failures = limits.failed_logins_per_minute
        self._failures_by_pair = Allowances(failures / 60, failures)
        failures *= _ACCOUNTS_GUESSED_PER_ADDRESS
        self._failures_by_origin = Allowances(failures / 60, failures)
        self._new_accounts = Allowances(limits.accounts_per_hour / 3600, limits.accounts_per_hour)

    async def find(self, login: str) -> Account:
        """Return the account with this login, or refuse."""
        key, now = name_key(login), self._backend.wall_time()
        return _found(await self._backend.transact(accounts.find, key, now) if key else None)

    async def check_password(self, origin: bytes, login: str, password: str) -> Account:
        """Return the account that this password opens, or refuse."""
        with self._guess(origin, login):
            account = await self.find(login)
            hashed = account.password_hash
            if hashed is None or not await self._hashing.run(
                origin, verify_password, hashed, password
            ):
                raise _wrong_password()
        return account

    async def check_ticket(self, origin: bytes, login: str, ticket: str) -> Account:
        """Return the account that this ticket opens, or refuse."""
        with self._guess(origin, login):
            key, now = name_key(login), self._backend.wall_time()
            return await self._backend.transact(_redeem, key or "", ticket, now)

    async def issue_ticket(self, account: Account) -> tuple[Account, str]:
        """Return an account's present state and a new ticket, if its password still stands."""
        return await self._backend.transact(_issue, account, self._backend.wall_time())

    async def register(self, origin: bytes, name: Name, password: str) -> None:
        """Make a full account."""
        prepared = prepare_password(password)
        with self._new_account(origin), _name_free():
            await self._backend.transact(accounts.require_free, name)  # Far cheaper than a hash.
            hashed = await self._hashing.run(origin, hash_password, prepared)
            await self._backend.transact(accounts.create, name, hashed, self._backend.wall_time())

    async def create_guest(self, origin: bytes, name: Name) -> tuple[Account, str]:
        """Make an account that only its ticket opens."""
        with self._new_account(origin), _name_free():
            return await self._backend.transact(_create_guest, name, self._backend.wall_time())

    async def promote(self, origin: bytes, guest: Account, name: Name, password: str) -> Account:
        """Give a guest a password, and perhaps another name."""
        prepared = prepare_password(password)
        with _name_free():
            await self._backend.transact(accounts.require_free, name, guest.id)
            hashed = await self._hashing.run(origin, hash_password, prepared)
            now = self._backend.wall_time()
            return await self._backend.transact(accounts.promote_guest, guest.id, name, hashed, now)

    async def change_password(self, origin: bytes, login: str, old: str, new: str) -> None:
        """Set a new password, and end every ticket."""
        prepared = prepare_password(new)
        account = await self.check_password(origin, login, old)
        hashed = await self._hashing.run(origin, hash_password, prepared)
        await self._backend.transact(accounts.change_password, account.id, hashed)

    @contextmanager
    def _guess(self, origin: bytes, login: str) -> Iterator[None]:
        """Count a failure. Guesses that were in flight when the limit was hit learn nothing."""
        pair = origin, name_key(login)

        def check_limits() -> None:
            now = self._clock.seconds()
            by_pair, by_origin = self._failures_by_pair, self._failures_by_origin
            if not (by_pair.available(pair, now) and by_origin.available(origin, now)):
                raise Refusal(Status.BUSY, "Too many failed logins; wait a minute.")

        check_limits()
        try:
            yield
        except Refusal:
            check_limits()
            self._failures_by_pair[pair].take(self._clock.seconds())
            self._failures_by_origin[origin].take(self._clock.seconds())
            raise
        check_limits()

    @contextmanager
    def _new_account(self, origin: bytes) -> Iterator[None]:
        allowance = self._new_accounts[origin]
        if not allowance.take(self._clock.seconds()):
            raise Refusal(Status.BUSY, "Too many new accounts from your address; try later.")
        try:
            yield
        except Exception:
            allowance.give_back()
            raise


@contextmanager
def _name_free() -> Iterator[None]:
    try:
        yield
    except NameTaken:
        raise Refusal(Status.INVALID, "That name, or one that looks like it, is taken.") from None
    except NotAGuest:
        raise Refusal(Status.INVALID, "This account has just been registered.") from None


def _wrong_password() -> Refusal:
    return Refusal(Status.FORBIDDEN, "Wrong password.")


def _found(account: Account | None) -> Account:
    if account is None:
        raise Refusal(Status.NOT_FOUND, "There is no such login.")
    return account


def _redeem(transaction: Transaction, key: str, ticket: str, now: float) -> Account:
    account = _found(accounts.find(transaction, key, now))
    if not tickets.redeem(transaction, account.id, ticket, now):
        raise Refusal(Status.FORBIDDEN, "That ticket is wrong or has expired.")
    return account


def _issue(transaction: Transaction, checked: Account, now: float) -> tuple[Account, str]:
    account = _found(accounts.find(transaction, checked.key, now))
    if account.password_hash != checked.password_hash:
        raise _wrong_password()
    return account, tickets.issue(transaction, account.id, now)


def _create_guest(transaction: Transaction, name: Name, now: float) -> tuple[Account, str]:
    account = accounts.create(transaction, name, None, now)
    return account, tickets.issue(transaction, account.id, now)

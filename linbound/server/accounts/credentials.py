"""Checks passwords and tickets and makes accounts, within the limits on guessing."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import Connection as Transaction
from twisted.internet.interfaces import IReactorTime

from linbound.config import LimitsSettings
from linbound.net.limits import TokenBuckets
from linbound.runtime.workers import FairShares
from linbound.server.accounts.notices import refuse_under
from linbound.server.backend import Backend
from linbound.server.quota import Quota
from linbound.store import (
    accounts,
    former_names,
    invitation_codes,
    password_links,
    people,
    standing,
    tickets,
)
from linbound.store.accounts import Account
from linbound.store.authority import Subject
from linbound.store.identity.names import Name, fold, name_key
from linbound.store.identity.passwords import hash_password, prepare_password, verify_password
from linbound.store.standing import Standing
from linbound.wire.codes import Refusal, Status
from linbound.wire.community_events import Measure

_ACCOUNTS_GUESSED_PER_ADDRESS = 10


class Entry(NamedTuple):
    """All that a login needs from the store."""

    account: Account
    ticket: str
    standing: Standing


class Applicant(NamedTuple):
    """Someone who registers. If there is an invitation code, it must be good."""

    origin: bytes
    name: Name
    code: str | None
    guest_id: int | None = None


class Credentials:
    """Shared by both dialects. An `origin` is an address as limits count it.

    A login's last transaction checks for bans, so any later ban finds the player online.
    """

    def __init__(self, clock: IReactorTime, backend: Backend, limits: LimitsSettings) -> None:
        self._clock = clock
        self._backend = backend
        self._hashing = FairShares(backend.hash_worker, limits.connections_per_address)
        self._failures_by_pair = TokenBuckets()
        self._failures_by_origin = TokenBuckets()
        self._new_accounts = Quota(
            clock, 1, 3600, "Too many new accounts from your address; try later."
        )
        self.apply_limits(limits)

    def apply_limits(self, limits: LimitsSettings) -> None:
        """What was counted under a limit that stays the same is kept."""
        self._hashing.most_per_key = limits.connections_per_address
        failures = limits.failed_logins_per_minute
        self._failures_by_pair.set_rate(failures / 60, failures)
        failures *= _ACCOUNTS_GUESSED_PER_ADDRESS
        self._failures_by_origin.set_rate(failures / 60, failures)
        self._new_accounts.set_count(limits.accounts_per_hour)

    async def check_password(self, origin: bytes, login: str, password: str) -> Account:
        """Return the account that this password opens, or refuse it or its ban."""
        key, now = name_key(login) or "", self._backend.wall_time()
        with self._guess(origin, key):
            account, held = await self._backend.transact(_look_up, key, origin, now)
            await self._verify(origin, account, password)
        refuse_under(Measure.BAN, held.bans, now)
        return account

    async def enter_by_ticket(self, origin: bytes, login: str, ticket: str) -> Entry:
        """Open the account that this ticket is for, or refuse.

        Nobody can guess a ticket, so a good one works whatever else its address has tried.
        """
        key, now = name_key(login) or "", self._backend.wall_time()
        try:
            entry = await self._backend.transact(_redeem, key, ticket, origin, now)
        except Refusal:
            with self._guess(origin, key):
                raise
        refuse_under(Measure.BAN, entry.standing.bans, now)
        return entry

    async def end_ticket(self, login: str, ticket: str) -> None:
        """Make a ticket stop working. One that does not work is no error."""
        await self._backend.transact(_revoke, name_key(login) or "", ticket)

    async def enter_with_new_ticket(self, origin: bytes, checked: Account) -> Entry:
        """Open an account as it is now, if the password that was checked still stands."""
        return await self._backend.transact(_issue, checked, origin, self._backend.wall_time())

    async def enter_without_ticket(self, origin: bytes, checked: Account) -> Account:
        """Like `enter_with_new_ticket`, for the bare dialect."""
        now = self._backend.wall_time()
        account, _ = await self._backend.transact(_reopen, checked, origin, now)
        return account

    async def register(self, applicant: Applicant, password: str) -> None:
        """Make a full account."""
        prepared = prepare_password(password)
        with self._new_accounts.spending(applicant.origin):
            hashed = await self._vet_and_hash(applicant, prepared)
            await self._backend.transact(_register, applicant, hashed, self._backend.wall_time())

    async def sign_up(self, applicant: Applicant, password: str) -> tuple[Account, str]:
        """Make a guest's account a full one, and return it with what is now its only ticket."""
        hashed = await self._vet_and_hash(applicant, prepare_password(password))
        return await self._backend.transact(_sign_up, applicant, hashed, self._backend.wall_time())

    async def enter_as_guest(self, origin: bytes, name: Name) -> Entry:
        """Make an account that only its ticket opens."""
        with self._new_accounts.spending(origin):
            now = self._backend.wall_time()
            return await self._backend.transact(_create_guest, name, origin, now)

    async def change_password(self, origin: bytes, account_id: int, old: str, new: str) -> None:
        """Set a new password, and end every ticket."""
        prepared = prepare_password(new)
        await self.confirm(origin, account_id, old)
        hashed = await self._hashing.run(origin, hash_password, prepared)
        await self._backend.transact(accounts.change_password, account_id, hashed)

    async def confirm(self, origin: bytes, account_id: int, password: str) -> None:
        """Refuse a wrong password from one who is logged in."""
        # The guesser is known, so a neighbour's failures do not count against them.
        with self._guess(account_id, ""):
            account = await self._backend.transact(_read, account_id, self._backend.wall_time())
            await self._verify(origin, account, password)

    async def owner_of_link(self, secret: str) -> Account:
        """Return the account of a password link, or refuse. Nobody can guess a link."""
        return await self._backend.transact(password_links.owner, secret, self._backend.wall_time())

    async def use_link(self, origin: bytes, secret: str, password: str) -> Account:
        """Set the password of a link's account, and end the link and every ticket."""
        await self.owner_of_link(secret)  # Far cheaper than a hash.
        hashed = await self._hashing.run(origin, hash_password, prepare_password(password))
        now = self._backend.wall_time()
        return await self._backend.transact(password_links.use, secret, hashed, now)

    async def _verify(self, origin: bytes, account: Account, password: str) -> None:
        hashed = account.password_hash
        if hashed is None or not await self._hashing.run(origin, verify_password, hashed, password):
            raise _wrong_password()

    async def _vet_and_hash(self, applicant: Applicant, prepared: str) -> str:
        """The checks come first, because they are far cheaper than a hash."""
        await self._backend.transact(_vet, applicant, self._backend.wall_time())
        return await self._hashing.run(applicant.origin, hash_password, prepared)

    @contextmanager
    def _guess(self, origin: Hashable, key: str) -> Iterator[None]:
        """Count a failure. Guesses that were in flight when the limit was hit learn nothing."""
        pair = origin, fold(key)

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


def _wrong_password() -> Refusal:
    return Refusal(Status.FORBIDDEN, "Wrong password.")


def find_account(transaction: Transaction, key: str, now: float) -> Account:
    """Return the account whose name has this key, or refuse."""
    return _existing(accounts.find(transaction, key, now))


def _read(transaction: Transaction, account_id: int, now: float) -> Account:
    return _existing(accounts.read(transaction, [account_id], now).get(account_id))


def _existing(account: Account | None) -> Account:
    if account is None:
        raise Refusal(Status.NOT_FOUND, "There is no player of that name.")
    return account


def _look_up(
    transaction: Transaction, key: str, origin: bytes, now: float
) -> tuple[Account, Standing]:
    account = find_account(transaction, key, now)
    return account, standing.read(transaction, account, origin, now)


def _redeem(transaction: Transaction, key: str, ticket: str, origin: bytes, now: float) -> Entry:
    account = accounts.find(transaction, key, now)
    if account is None:  # Its other devices know a renamed account by the old name.
        account = find_account(transaction, former_names.present_key(transaction, key) or key, now)
    if not tickets.redeem(transaction, account.id, ticket, now):
        raise Refusal(Status.FORBIDDEN, "That login has ended or expired.")
    return Entry(account, ticket, standing.arrive(transaction, account, origin, now))


def _revoke(transaction: Transaction, key: str, ticket: str) -> None:
    if account := accounts.find(transaction, key, now=0):
        tickets.revoke(transaction, account.id, ticket)


def _reopen(
    transaction: Transaction, checked: Account, origin: bytes, now: float
) -> tuple[Account, Standing]:
    people.lock(transaction, checked.id)  # Or a new ticket could outlive a change of password.
    account = _read(transaction, checked.id, now)
    if account.password_hash != checked.password_hash:
        raise _wrong_password()
    return account, _arrive(transaction, account, origin, now)


def _issue(transaction: Transaction, checked: Account, origin: bytes, now: float) -> Entry:
    account, held = _reopen(transaction, checked, origin, now)
    return Entry(account, tickets.issue(transaction, account.id, now), held)


def _create_guest(transaction: Transaction, name: Name, origin: bytes, now: float) -> Entry:
    account = accounts.create(transaction, name, None, now)
    held = _arrive(transaction, account, origin, now)
    return Entry(account, tickets.issue(transaction, account.id, now), held)


def _vet(transaction: Transaction, applicant: Applicant, now: float) -> None:
    origin, name, code, guest_id = applicant
    refuse_under(Measure.BAN, standing.read(transaction, None, origin, now).bans, now)
    if code is not None:
        invitation_codes.require_valid(transaction, code, now)
    accounts.require_free(transaction, name, guest_id)


def _register(transaction: Transaction, applicant: Applicant, hashed: str, now: float) -> Account:
    origin, name, code, guest_id = applicant
    if guest_id is None:
        account = accounts.create(transaction, name, hashed, now)
    else:
        account = accounts.promote_guest(transaction, guest_id, name, hashed, now)
    if code is not None:
        invitation_codes.use(transaction, code, Subject(account.login, account.id), now)
    _arrive(transaction, account, origin, now)
    return account


def _sign_up(
    transaction: Transaction, applicant: Applicant, hashed: str, now: float
) -> tuple[Account, str]:
    account = _register(transaction, applicant, hashed, now)
    return account, tickets.issue(transaction, account.id, now)


def _arrive(transaction: Transaction, account: Account, origin: bytes, now: float) -> Standing:
    """Refusing a ban here undoes the whole transaction."""
    held = standing.arrive(transaction, account, origin, now)
    refuse_under(Measure.BAN, held.bans, now)
    return held

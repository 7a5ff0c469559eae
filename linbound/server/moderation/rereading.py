"""Catches up from the store with changes to accounts that this world may not have heard of."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import NamedTuple

from sqlalchemy import Connection as Transaction
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from linbound.net.timers import PendingCall
from linbound.runtime.workers import Overloaded
from linbound.server.accounts.worlds import Worlds
from linbound.server.backend import Backend
from linbound.server.moderation.enforcement import Enforcement
from linbound.server.sessions.logins import BarePlayer, Login, Logins, Player
from linbound.server.social.changes import Appointed, Enrolled, Sanctioned
from linbound.server.social.community import Community
from linbound.store import accounts, contacts, standing
from linbound.store.accounts import Account
from linbound.store.contacts import Related
from linbound.store.errors import StoreError
from linbound.store.standing import Standing, longest
from linbound.wire.community_events import Location, Measure, Relation

RETRY_SECONDS = 2
_AT_ONCE = 25  # So that other work for the store gets its turn.


class _Known(NamedTuple):
    origin: bytes
    contacts: frozenset[int]


class _Stored(NamedTuple):
    account: Account
    standing: Standing
    contacts: dict[int, Related]


class Rereader:
    """Holds at most one entry for each player, however long the store is down."""

    def __init__(
        self,
        clock: IReactorTime,
        backend: Backend,
        logins: Logins,
        worlds: Worlds,
        community: Community,
        enforcement: Enforcement,
    ) -> None:
        self._backend = backend
        self._logins = logins
        self._worlds = worlds
        self._community = community
        self._enforcement = enforcement
        self._due: dict[int, bool] = {}
        self._is_working = False
        self._is_in_doubt = False
        self._retry = PendingCall(clock)
        backend.on_unconfirmed.connect(self._doubt)

    def reread(self, account_ids: Iterable[int], show_friends: bool = False) -> None:
        """Bring players up to date, and perhaps tell them again where each friend is."""
        for account_id in account_ids:
            if account_id in self._logins:
                self._due[account_id] = show_friends or self._due.get(account_id, False)
        if not self._is_working:
            self._is_working = True
            Deferred.fromCoroutine(self._work())

    def stop(self) -> None:
        self._retry.cancel()

    def _doubt(self) -> None:
        """A commit that was not confirmed may have changed anyone, on any world."""
        self._is_in_doubt = True
        self._work_in(0)

    def _work_in(self, seconds: float) -> None:
        self.stop()
        if not self._backend.stopping:
            self._retry.start(seconds, self.reread, ())

    async def _work(self) -> None:
        try:
            while (self._due or self._is_in_doubt) and not self._backend.stopping:
                batch = {each: self._due.pop(each) for each in list(islice(self._due, _AT_ONCE))}
                try:
                    await self._catch_up(batch)
                    if self._is_in_doubt:  # The store answers, so that commit is settled.
                        self._is_in_doubt = False
                        self._worlds.outdate_everyone()
                except (StoreError, Overloaded):
                    self._due |= batch
                    self._work_in(RETRY_SECONDS)
                    return
        finally:
            self._is_working = False

    async def _catch_up(self, batch: Mapping[int, bool]) -> None:
        backend, logins = self._backend, self._logins
        players = {each: player for each in batch if (player := logins.get(each))}
        before = {each: _state(player) for each, player in players.items()}
        known = {each: _known(player) for each, player in players.items()}
        found = await backend.transact(_read, known, backend.wall_time())
        for each, player in players.items():
            if logins.get(each) is not player or _state(player) != before[each]:
                self.reread([each], batch[each])  # What was read may be the older of the two.
            elif self._apply(player, found.get(each)) and batch[each]:
                Deferred.fromCoroutine(self._show_friends(player, found[each]))

    def _apply(self, player: Login, stored: _Stored | None) -> bool:
        """Return whether the player may stay."""
        account_id, enforce = player.account.id, self._enforcement.apply
        if stored is None or (player.account.is_guest and not stored.account.is_guest):
            reason = f"Your account has been {'signed up' if stored else 'deleted'}."
            enforce(account_id, Sanctioned.kick(reason))
            return False
        if ban := longest(stored.standing.bans.values()):
            enforce(account_id, Sanctioned(Measure.BAN, ban, None))
            return False
        player.account = stored.account
        if isinstance(player, Player):
            now = stored.standing
            if player.role is not now.role:
                enforce(account_id, Appointed(now.role))
            if player.guild != now.guild:
                self._community.apply(account_id, Enrolled(now.guild))
            self._enforcement.set_mutes(player, now.mutes)
            for other_id in (player.friends ^ now.friends) | (player.blocked ^ now.blocked):
                deleted = Related(other_id, "", Relation.NONE)
                self._community.apply(account_id, stored.contacts.get(other_id, deleted))
        return True

    async def _show_friends(self, player: Login, stored: _Stored) -> None:
        friends = [each for each in stored.contacts.values() if each.relation is Relation.FRIEND]
        for friend in await self._community.describe(friends):
            if isinstance(player, Player) and not player.connection.closed:
                location = Location(friend.login, friend.place, friend.room, friend.world)
                player.connection.send(location.encode())


def _known(player: Login) -> _Known:
    contacts = player.friends | player.blocked if isinstance(player, Player) else frozenset()
    return _Known(player.origin, contacts)


def _state(player: Login) -> tuple[object, ...]:
    if isinstance(player, BarePlayer):
        return (player.account,)
    return player.account, player.role, player.guild, player.friends, player.blocked, player.mutes


def _read(transaction: Transaction, known: Mapping[int, _Known], now: float) -> dict[int, _Stored]:
    found = {}
    for each, account in accounts.read(transaction, known, now).items():
        listed = {entry.other_id: entry for entry in contacts.list_for(transaction, each)}
        if former := known[each].contacts - listed.keys():
            for other in accounts.read(transaction, former, now).values():
                listed[other.id] = Related(other.id, other.login, Relation.NONE)
        held = standing.read(transaction, account, known[each].origin, now)
        found[each] = _Stored(account, held, listed)
    return found

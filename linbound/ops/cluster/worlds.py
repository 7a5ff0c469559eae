"""A world's logins in the cluster's directory, and the changes that it sends to other worlds."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from twisted.internet.defer import Deferred, DeferredList
from twisted.internet.interfaces import IReactorTime
from twisted.python.failure import Failure

from linbound.ops.cluster import passes
from linbound.ops.cluster.bus import Bus
from linbound.ops.cluster.line import BusDown
from linbound.ops.cluster.messages import Outdated, OutdatedEveryone, address, write
from linbound.server.accounts.passes import Pass
from linbound.server.accounts.worlds import Worlds
from linbound.server.sessions.logins import Login, Logins, Player, whereabouts
from linbound.server.social.changes import Change, Sanctioned
from linbound.wire.codes import CloseReason, Refusal, Status
from linbound.wire.community_events import World

MAX_UNSENT_CHANGES = 10_000
_RESTORED_AT_ONCE = 200
_CUT_OFF = "The other worlds are out of reach; try again in a moment."


@contextmanager
def refusing_when_down() -> Iterator[None]:
    try:
        yield
    except BusDown:
        raise Refusal(Status.BUSY, _CUT_OFF) from None


@dataclass(slots=True)
class _Claim:
    stamp: int = 0
    """When it was made, by Valkey's clock. Of two logins, the later stays."""


class ClusterWorlds(Worlds):
    """Copies this world's logins to Valkey, and writes them again if Valkey has lost them."""

    def __init__(
        self,
        bus: Bus,
        clock: IReactorTime,
        logins: Logins,
        end: Callable[[Login, CloseReason], None],
    ) -> None:
        super().__init__(clock, logins, end)
        self.name = logins.server_info().name
        self.others: list[World] = []
        self.reached_at: Callable[[], dict[str, Any]] = dict
        """Gives the fields of this world's row that say how to reach it."""
        self._bus = bus
        self._claims: dict[int, _Claim] = {}
        self._unsent: deque[tuple[str, Change | Outdated]] = deque(maxlen=MAX_UNSENT_CHANGES)
        self._owes_outdating = False

    @property
    def is_cut_off(self) -> bool:
        return not self._bus.is_up

    def rows(self) -> list[World]:
        return sorted([self.own_row(), *self.others], key=lambda world: world.name)

    def own_row(self) -> World:
        return replace(super().rows()[0], **self.reached_at())

    def check_entry(self, account_id: int | None) -> None:
        if self.is_cut_off and account_id not in self._claims:
            raise Refusal(Status.BUSY, _CUT_OFF)

    async def claim(self, login: Login) -> None:
        account_id = login.account.id
        earlier = self._claims.get(account_id)
        claim = self._claims[account_id] = _Claim(earlier.stamp if earlier else 0)
        try:
            claim.stamp, has_changed = await self._bus.ask("claim", **self._record(login))
            if has_changed:
                self.on_outdated([account_id], False)
        except BusDown:
            if earlier is None and self._logins.get(account_id) is login:
                self._end(login, CloseReason.SLOW)  # With this reason, a client tries again.

    def release(self, account_id: int) -> None:
        if self._claims.pop(account_id, None):
            self._bus.send("release", id=account_id)

    def update(self, account_id: int) -> None:
        self._put(account_id)

    def outdate(self, account_id: int) -> None:
        self.send_change(address([account_id]), Outdated())

    def outdate_everyone(self) -> None:
        def keep(failure: Failure) -> None:
            failure.trap(BusDown)
            self._owes_outdating = True
            self.reread_everyone()  # The message will not come back to us.

        self._owes_outdating = False
        message = write(OutdatedEveryone())
        self._bus.ask("tell_all", channel=self._bus.common_channel, message=message).addErrback(
            keep
        )

    async def send_ahead(self, world: str, held: Pass) -> str:
        if not any(each.name == world for each in self.others):
            return await super().send_ahead(world, held)
        self._passes.spend(held.login)
        with refusing_when_down():
            return await passes.leave(self._bus, world, held)

    async def collect(self, code: str) -> Pass | None:
        with refusing_when_down():
            return await super().collect(code) or await passes.take(self._bus, self.name, code)

    def send_change(self, accounts: str, change: Change | Outdated) -> None:
        """Send a change to whichever worlds hold some accounts, now or when the bus is back."""

        def keep(failure: Failure) -> None:
            failure.trap(BusDown)
            self._unsent.append((accounts, change))

        self._bus.ask("change", accounts=accounts, message=write(change)).addErrback(keep)

    async def restore(self) -> None:
        """Write every record anew."""
        accounts = list(self._claims)
        for start in range(0, len(accounts), _RESTORED_AT_ONCE):
            if self._bus.is_up:
                puts = map(self._put, accounts[start : start + _RESTORED_AT_ONCE])
                await DeferredList(filter(None, puts))

    def catch_up(self) -> None:
        """Make good what was neither sent nor received while the bus was down."""
        unsent = list(self._unsent)
        self._unsent.clear()
        for accounts, change in unsent:
            # A later change may have undone this one. Only of a kick has the store no record.
            is_kick = isinstance(change, Sanctioned) and change.measure is None
            self.send_change(accounts, change if is_kick else Outdated())
        if self._owes_outdating:
            self.outdate_everyone()
        self.reread_everyone(show_friends=True)

    def _put(self, account_id: int) -> Deferred[Any] | None:
        """Bring an account's record up to date, or end its login if a later one has it."""
        claim, login = self._claims.get(account_id), self._logins.get(account_id)
        if claim is None or login is None:
            return None

        def settle(is_ours: bool) -> None:
            login = self._logins.get(account_id)
            if not is_ours and self._claims.get(account_id) is claim and login is not None:
                del self._claims[account_id]
                record = self._record(login)
                # A bare player is told of any end but this one's.
                self._end(
                    login, CloseReason.REPLACED if isinstance(login, Player) else CloseReason.KICKED
                )
                self.on_evicted(account_id)
                self._bus.send("evicted", **record)
                # It may have bought or won something here since the other world read it.
                self.outdate(account_id)

        putting = self._bus.ask("put", stamp=claim.stamp, **self._record(login))
        return putting.addCallback(settle).addErrback(Failure.trap, BusDown)

    def _record(self, login: Login) -> dict[str, object]:
        account, where = login.account, whereabouts(login)
        player = login if isinstance(login, Player) else None
        return {
            "id": account.id,
            "key": account.key,
            "login": account.login,
            "world": self.name,
            "place": where.place,
            "room": where.room,
            "guild": player.guild.id if player and player.guild else 0,
            "friends": address(player.friends) if player else "",
        }

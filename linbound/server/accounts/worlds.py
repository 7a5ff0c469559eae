"""The server's dealings with other worlds. A lone server has none; a cluster subclasses this."""

from collections.abc import Callable, Iterable

from twisted.internet.interfaces import IReactorTime

from linbound.server.accounts.passes import LocalPasses, Pass
from linbound.server.quota import Quota
from linbound.server.sessions.logins import Login, Logins
from linbound.server.signal import Signal
from linbound.store.accounts import Account
from linbound.wire.codes import CloseReason, Refusal, Status
from linbound.wire.community_events import World

PASSES_PER_MINUTE = 10


class Worlds:
    """A world that is alone. `end` ends a login."""

    def __init__(
        self, clock: IReactorTime, logins: Logins, end: Callable[[Login, CloseReason], None]
    ) -> None:
        self.on_outdated = Signal[[Iterable[int], bool]]()
        """Accounts must be read again, and perhaps be told anew where their friends are."""
        self.on_evicted = Signal[[int]]()
        """A login on another world has replaced an account's here."""
        self._logins = logins
        self._end = end
        self._passes = Quota(clock, PASSES_PER_MINUTE, 60, "You are changing worlds too fast.")
        self._local_passes = LocalPasses(clock)

    @property
    def is_cut_off(self) -> bool:
        """Whether other worlds exist and are out of reach."""
        return False

    def rows(self) -> list[World]:
        """Every world, by name."""
        info, players = self._logins.server_info(), self._logins.online_count
        return [World(info.name, info.min_level, info.max_level, info.load, players, "", 0, 0, "")]

    def keep_current(self, account: Account) -> None:
        """Replace the copy of an account that the store has just changed, wherever it is online."""
        if self._logins.update(account) is None:
            self.outdate(account.id)

    def outdate(self, account_id: int) -> None:
        """Have any other world that holds an account read it again."""

    def outdate_everyone(self) -> None:
        """Have every world read its players' accounts again."""
        self.reread_everyone()

    def reread_everyone(self, show_friends: bool = False) -> None:
        self.on_outdated([each.account.id for each in self._logins], show_friends)

    def check_entry(self, account_id: int | None) -> None:
        """Refuse a login that could not be made the account's only one."""

    async def claim(self, login: Login) -> None:
        """End any login to the account on another world."""

    def release(self, account_id: int) -> None:
        """Record that an account has left this world."""

    def update(self, account_id: int) -> None:
        """Record a player's new name, place, guild or friends."""

    async def send_ahead(self, world: str, held: Pass) -> str:
        """Leave a ticket for a world, and return the code that collects it there."""
        if world != self._logins.server_info().name:
            raise Refusal(Status.NOT_FOUND, "There is no such world.")
        self._passes.spend(held.login)
        return self._local_passes.leave(held)

    async def collect(self, code: str) -> Pass | None:
        """Take a ticket that was left for this world."""
        return self._local_passes.take(code)

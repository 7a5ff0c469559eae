"""Decides whether there is a place for a login."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from linbound.config import LinBoundSettings
from linbound.server.accounts.worlds import Worlds
from linbound.server.sessions.logins import Logins
from linbound.store.accounts import Account
from linbound.store.identity.levels import STARTING_POINTS, level_for
from linbound.wire.codes import Refusal, Status


class LoginGate:
    """An account that is logged in, or has a seat kept for it, always has a place."""

    def __init__(
        self,
        settings: LinBoundSettings,
        logins: Logins,
        worlds: Worlds,
        has_seat: Callable[[int], bool],
    ) -> None:
        self._settings = settings
        self._logins = logins
        self._worlds = worlds
        self._has_seat = has_seat
        self._reservations: Counter[Hashable] = Counter()
        self._renaming: set[int] = set()

    def check(self, account: Account | None = None) -> None:
        """Refuse a login, of this account or of a new one, that is banned or does not fit."""
        settings = self._settings
        if account and account.ban:
            raise Refusal(Status.BANNED, f"You are banned: {account.ban.reason}")
        if account and account.id in self._renaming:
            raise Refusal(Status.BUSY, "This account is being renamed; try again in a moment.")
        self._worlds.check_entry(account.id if account else None)
        if account and self._has_place(account.id):
            return
        if self._is_full():
            raise Refusal(Status.FULL, "The server is full.")
        level = level_for(account.points if account else STARTING_POINTS)
        if not settings.min_level <= level <= settings.max_level:
            levels = f"{settings.min_level} to {settings.max_level}"
            raise Refusal(Status.INVALID, f"This server is for levels {levels}.")

    @contextmanager
    def place_reserved(self, account: Account | None = None) -> Iterator[None]:
        """Check a login that must wait for the store, and keep a place for it meanwhile."""
        self.check(account)
        key = account.id if account else object()
        self._reservations[key] += 1
        try:
            yield
        finally:
            self._reservations[key] -= 1
            if not self._reservations[key]:
                del self._reservations[key]

    @contextmanager
    def renaming(self, account_id: int) -> Iterator[None]:
        """Keep out new logins, which could seat an account under its old name."""
        self._renaming.add(account_id)
        try:
            yield
        finally:
            self._renaming.remove(account_id)

    def _is_full(self) -> bool:
        free = self._settings.max_players - self._logins.online_count
        if free > len(self._reservations):  # Spares a rush of logins the count below.
            return False
        return free <= sum(key not in self._logins for key in self._reservations)

    def _has_place(self, account_id: int) -> bool:
        is_here = account_id in self._logins or account_id in self._reservations
        return is_here or self._has_seat(account_id)

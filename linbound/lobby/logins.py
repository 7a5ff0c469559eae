"""The logins of this world."""

from collections.abc import Iterator

from linbound.lobby.players import BarePlayer, Player
from linbound.store.accounts import Account

Login = Player | BarePlayer


class Logins:
    """At most one login for each account id.

    A player who is gone keeps the login until the idle timeout, but is not online.
    """

    def __init__(self) -> None:
        self._by_id: dict[int, Login] = {}
        self._by_name: dict[str, Login] = {}
        self._gone: set[int] = set()
        self.get = self._by_id.get

    def __contains__(self, account_id: object) -> bool:
        return account_id in self._by_id

    def __iter__(self) -> Iterator[Login]:
        return iter(self._by_id.values())

    @property
    def online_count(self) -> int:
        return len(self._by_id) - len(self._gone)

    def online(self) -> Iterator[Login]:
        """Those who are online, the earliest login first."""
        return (login for each, login in self._by_id.items() if each not in self._gone)

    def online_as(self, key: str) -> Login | None:
        """Whoever is online under a name's key."""
        login = self._by_name.get(key)
        return None if login is None or login.account.id in self._gone else login

    def add(self, login: Login) -> None:
        self._by_id[login.account.id] = self._by_name[login.account.key] = login

    def remove(self, login: Login) -> None:
        del self._by_id[login.account.id]
        self._gone.discard(login.account.id)
        self._drop_name(login)

    def set_gone(self, player: Player, is_gone: bool) -> None:
        (self._gone.add if is_gone else self._gone.discard)(player.account.id)

    def update(self, account: Account) -> Login | None:
        """Give an account's login, if it has one, this newer copy of the account."""
        if login := self._by_id.get(account.id):
            self._drop_name(login)
            login.account = account
            self.add(login)
        return login

    def _drop_name(self, login: Login) -> None:
        # Another account may have taken a name that this one's copy is late to give up.
        if self._by_name.get(login.account.key) is login:
            del self._by_name[login.account.key]

"""The shop."""

from typing import TYPE_CHECKING

from linbound.store.accounts import Account

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby


class Shop:
    def __init__(self, lobby: "Lobby") -> None:
        self._lobby = lobby

    def worn(self, account: Account) -> str:
        """The `worn items` field of a 220."""
        return ""

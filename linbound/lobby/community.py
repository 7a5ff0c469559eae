"""The community."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby
    from linbound.lobby.players import Player


class Ties:
    """What is known of a player's friends, blocks, guild and standing while online."""


class Community:
    def __init__(self, lobby: "Lobby") -> None:
        self._lobby = lobby

    def moved(self, player: "Player") -> None:
        """A player has entered or left a room, or its match has begun or ended."""

    def departed(self, player: "Player", replaced: bool) -> None:
        """A player's connection has closed."""

    def stop(self) -> None:
        """Leave no timer behind."""

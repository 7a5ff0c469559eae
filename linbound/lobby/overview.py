"""What the lobby holds right now, in counts that cost nothing to take."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby


class Census(NamedTuple):
    """A match counts until its result is on disk. `queued` players wait for a quick match."""

    players: int
    connections: int
    rooms: int
    matches: int
    queued: int


def census(lobby: "Lobby") -> Census:
    """Count without walking anything."""
    return Census(
        len(lobby.online),
        len(lobby.switchboard.connections),
        len(lobby.rooms),
        len(lobby.matches),
        len(lobby.quick_match),
    )

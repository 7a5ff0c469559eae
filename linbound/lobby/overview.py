"""What the lobby holds right now, as admins and metrics see it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from linbound.lobby.players import BarePlayer, Player
from linbound.store.identity.names import fold, name_key
from linbound.wire.operator_events import OnlinePlayer, Overview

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
        lobby.logins.online_count,
        len(lobby.switchboard.connections),
        len(lobby.rooms),
        len(lobby.matches),
        len(lobby.quick_match),
    )


def summary(lobby: "Lobby") -> Overview:
    """The census, with the traffic so far and a typical round trip, or 0 if none is known."""
    vitals = lobby.switchboard.vitals
    milliseconds = round(1000.0 * (vitals.round_trip() or 0), 1)
    return Overview(
        *census(lobby), vitals.datagrams_in, vitals.datagrams_out, milliseconds, lobby.draining
    )


def find_players(lobby: "Lobby", search: str = "", room: int = 0) -> Iterable[Player | BarePlayer]:
    """Those online, longest first. Use the result before the lobby changes."""
    text = fold(name_key(search) or search)
    players: Iterable[Player | BarePlayer] = lobby.logins.online()
    if room:
        members = lobby.rooms.require(room).everyone
        players = [member.player for member in members if member.player and not member.is_gone]
    return (each for each in players if text in fold(each.account.key)) if search else players


def describe(player: Player | BarePlayer) -> OnlinePlayer:
    """A row of the list of those online."""
    login, guest = player.account.login, player.account.is_guest
    if isinstance(player, BarePlayer):
        role, place, room, peer = "", "bare", 0, player.peer
    else:
        role, place, peer = player.ties.role, player.state.name.lower(), player.connection.peer
        room = player.member.room.number if player.member else 0
    return OnlinePlayer(login, role, guest, place, room, peer.carrier, str(peer.address))

"""Starting a match, playing a turn, and fetching the ground."""

from base64 import b64encode
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated

from linbound.battle.terrain import Mask
from linbound.lobby.fields import number, one_of
from linbound.lobby.hosting import HostedMatch
from linbound.lobby.players import Player
from linbound.lobby.requests import LOGGED_IN, PLAYING, WAITING, request
from linbound.wire.codes import Code, Refusal, Status
from linbound.wire.lobby_events import MapRow

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

_BYTES_PER_ROW = 702  # A multiple of three, so that rows decode alone or joined.


@request(Code.MATCH, WAITING)
def start_match(lobby: "Lobby", player: Player, start: Annotated[str, one_of("start")]) -> None:
    """Start a match, if everyone else is ready and the teams are equal."""
    room = player.seat.room
    room.require_owner(player.seat)
    if lobby.stopping:
        raise Refusal(Status.BUSY, "The server is shutting down.")
    if len(set(room.team_sizes().values())) > 1:
        raise Refusal(Status.INVALID, "Every team needs the same number of players.")
    if waiting := [m.login for m in room.members if not m.ready and m is not room.owner]:
        raise Refusal(Status.INVALID, f"Not ready: {', '.join(waiting)}.")
    room.match = HostedMatch(lobby, room)
    room.match.start(player.connection)


@request(Code.POSITION, PLAYING)
def walk(lobby: "Lobby", player: Player, x: Annotated[int, number(-100_000, 100_000)]) -> None:
    """Walk towards x, as far as the ground and the turn's allowance permit."""
    _match_of(player).walk(player, x)


@request(Code.SHOT, PLAYING)
def shoot(
    lobby: "Lobby",
    player: Player,
    power: Annotated[int, number(0, 1000)],
    angle: Annotated[int, number(0, 180)],
    weapon: Annotated[str, one_of("1", "2", "55")] = "1",
) -> None:
    """Fire, which ends the turn."""
    _match_of(player).shoot(player, power, angle, int(weapon))


@request(Code.SKIP, PLAYING)
def skip(lobby: "Lobby", player: Player) -> None:
    """End the turn without firing."""
    _match_of(player).skip(player)


@request(Code.MAP, LOGGED_IN)
async def send_map(
    lobby: "Lobby", player: Player, map: str, side: Annotated[str, one_of("A", "B")] = "A"
) -> None:
    """Send a map's ground mask, no faster than the client takes it."""
    if map not in lobby.maps or side not in lobby.maps[map].sides:
        raise Refusal(Status.NOT_FOUND, "This server has no such map and side.")
    for row in _rows_of(lobby.maps[map].sides[side]):
        if not await player.connection.wait_for_window():
            return
        player.connection.send_row(row)


def _match_of(player: Player) -> HostedMatch:
    match = player.seat.room.match
    assert match is not None
    return match


@lru_cache(maxsize=64)
def _rows_of(mask: Mask) -> list[bytes]:
    packed = mask.packed
    pieces = (packed[at : at + _BYTES_PER_ROW] for at in range(0, len(packed), _BYTES_PER_ROW))
    return [MapRow(mask.width, mask.height, b64encode(piece).decode()).encode() for piece in pieces]

"""Starting a match, playing a turn, and fetching the maps and the arsenal."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated

from linbound.battle.arsenal import arsenal
from linbound.battle.maps import GameMap
from linbound.battle.terrain import Mask
from linbound.lobby.connection import Connection
from linbound.lobby.hosting import HostedMatch
from linbound.lobby.players import Player
from linbound.lobby.requests import LOGGED_IN, PLAYING, WAITING, request
from linbound.wire.codes import Code, Refusal, Status
from linbound.wire.fields import number, one_of
from linbound.wire.lobby_events import MapInfo, MapRow

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

_BYTES_PER_ROW = 702  # A multiple of three, so that rows decode alone or joined.
_TITLE_CHARACTERS = 100

Column = Annotated[int, number(-100_000, 100_000)]


@request(Code.MATCH, WAITING)
def start_match(lobby: "Lobby", player: Player, start: Annotated[str, one_of("start")]) -> None:
    """Start a match, if everyone else is ready and the teams are equal."""
    room = player.seat.room
    room.require_owner(player.seat)
    room.require_ready()
    lobby.spend_match_start(player)
    lobby.rooms.leave_out_gone(room)
    HostedMatch(lobby, room).start(player.connection)


@request(Code.POSITION, PLAYING)
def walk(lobby: "Lobby", player: Player, x: Column) -> None:
    """Walk towards x, as far as the ground and the turn's allowance permit."""
    _match_of(player).walk(player, x)


@request(Code.USE_ITEM, PLAYING)
def use_item(lobby: "Lobby", player: Player, item: str, mate: str = "") -> None:
    """Use an item in one's turn, which goes on."""
    _match_of(player).use_item(player, item, mate)


@request(Code.SWITCH_MOBILE, PLAYING)
def switch_mobile(lobby: "Lobby", player: Player) -> None:
    """Change to one's other mobile."""
    _match_of(player).switch_mobile(player)


@request(Code.DROP_IN, PLAYING)
def choose_drop(lobby: "Lobby", player: Player, x: Column) -> None:
    """Say where one will come back to life."""
    _match_of(player).choose_drop(player, x)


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
    await stream(player.connection, _rows_of(lobby.maps[map].sides[side]))


@request(Code.MAPS, LOGGED_IN)
async def list_maps(lobby: "Lobby", player: Player) -> None:
    """List the maps, the default first."""
    await stream(player.connection, map(_describe_map, lobby.maps.values()))


@request(Code.ARSENAL, LOGGED_IN)
def list_arsenal(lobby: "Lobby", player: Player) -> None:
    """List the mobiles, their weapons and the items."""
    for row in arsenal(lobby.balance):
        player.connection.send_row(row.encode())


async def stream(connection: Connection, rows: Iterable[bytes]) -> None:
    """Send the rows of a long answer as the window frees."""
    for row in rows:
        if not await connection.wait_for_window():
            return
        connection.send_row(row)


def base64_pieces(data: bytes) -> Iterator[str]:
    """Binary data as text, in pieces that each fit a row."""
    for at in range(0, len(data), _BYTES_PER_ROW):
        yield b64encode(data[at : at + _BYTES_PER_ROW]).decode()


def _match_of(player: Player) -> HostedMatch:
    match = player.seat.room.match
    assert match is not None
    return match


def _describe_map(map: GameMap) -> bytes:
    size = map.sides["A"].width, map.sides["A"].height
    title = map.title[:_TITLE_CHARACTERS]
    return MapInfo(map.name, title, len(map.sides), *size, map.background_color).encode()


@lru_cache(maxsize=64)
def _rows_of(mask: Mask) -> list[bytes]:
    return [MapRow(mask.width, mask.height, piece).encode() for piece in base64_pieces(mask.packed)]

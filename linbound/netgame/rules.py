"""What a turn does to a board. A board is the 100 bytes that STATE carries."""

from collections.abc import Iterable, Mapping
from itertools import chain

from linbound.netgame.codec import (
    SIDE,
    TILE_OF,
    TILES,
    Direction,
    PlayerAction,
    Tile,
    TileKind,
    load_action,
    store_action,
)

SHOT_POINTS = 9
EMPTY = Tile(TileKind.EMPTY).encode()
SOLID = Tile(TileKind.SOLID).encode()
EXPLOSION = Tile(TileKind.ROCKET).encode()

BUILT_IN_MAP = (
    "..........",
    ".##....#..",
    ".#.....#..",
    "..........",
    "....##....",
    "....##....",
    "..........",
    "..#.....#.",
    "..#....##.",
    "..........",
)

AHEAD = tuple(
    tuple((y + south) % SIDE * SIDE + (x + east) % SIDE for y in range(SIDE) for x in range(SIDE))
    for east, south in ((0, -1), (0, 1), (1, 0), (-1, 0))
)
"""The neighbouring position, by direction and position."""

_OPPOSITE = (Direction.SOUTH, Direction.NORTH, Direction.WEST, Direction.EAST)
# A busy server plays thousands of turns a second, so tiles are looked up by their byte.
_PLAYER, _ROCKET, _WALK, _SHOOT = (
    TileKind.PLAYER,
    TileKind.ROCKET,
    PlayerAction.WALK,
    PlayerAction.SHOOT,
)
_NOBODY = 255
_IDS = bytes(tile.number if tile.kind is _PLAYER else _NOBODY for tile in TILE_OF)
_FLYING = bytes(tile.kind is _ROCKET and tile.number > 0 for tile in TILE_OF)
_WITHOUT_ROCKETS = bytes(EMPTY if tile.kind is _ROCKET else tile.encode() for tile in TILE_OF)
_AFTER_A_MOVE = bytes(
    tile._replace(number=tile.number - 1).encode() if tile.number > 1 else EXPLOSION
    for tile in TILE_OF
)
_FACING = [bytes(tile._replace(direction=way).encode() for tile in TILE_OF) for way in Direction]
_SHOTS = bytes(_AFTER_A_MOVE[Tile(_ROCKET, way, SHOT_POINTS).encode()] for way in Direction)


def new_board(rows: Iterable[str] = BUILT_IN_MAP) -> bytes:
    """The board for ten rows of `.` and `#`."""
    return bytes(SOLID if mark == "#" else EMPTY for row in rows for mark in row)


def players(board: bytes) -> set[int]:
    """The ids of those who are alive."""
    return set(board.translate(_IDS)) - {_NOBODY}


def locate(board: bytes, player: int) -> int | None:
    """A player's position, if it is alive."""
    position = board.translate(_IDS).find(player)
    return None if position < 0 else position


def spawn(board: bytes, player: int, near: int) -> bytes:
    """Put a dead player on the first free tile from `near` on, if possible out of harm's way."""
    if EMPTY not in board or locate(board, player) is not None:
        return board
    soon = move_rockets(board)
    positions = chain(range(near, TILES), range(near))
    safe = (position for position in positions if board[position] == soon[position] == EMPTY)
    return _with(board, next(safe, board.find(EMPTY)), Tile(_PLAYER, number=player).encode())


def remove(board: bytes, player: int) -> bytes:
    """Take a player off the board. Its rockets fly on."""
    position = locate(board, player)
    return board if position is None else _with(board, position, EMPTY)


def play_turn(board: bytes, turn: int, actions: Mapping[int, PlayerAction]) -> bytes:
    """The next board, given each acting player's action."""
    tiles = move_rockets(board)
    find = tiles.translate(_IDS).find
    stored_actions = [
        store_action(action, position, turn)
        for player, action in actions.items()
        if (position := find(player)) >= 0
    ]
    for stored in sorted(stored_actions):
        action, position, _ = load_action(stored)
        act(tiles, position, action)
    return bytes(tiles)


def move_rockets(board: bytes) -> bytearray:
    """The board once the explosions have vanished and every rocket has moved."""
    tiles = bytearray(board.translate(_WITHOUT_ROCKETS))
    flying = board.translate(_FLYING)
    position = -1
    while (position := flying.find(1, position + 1)) >= 0:
        rocket = board[position]
        direction = TILE_OF[rocket].direction
        target = AHEAD[direction][position]
        if board[target] == SOLID:
            tiles[position] = EXPLOSION
        elif tiles[target] != EMPTY or (
            flying[target] and TILE_OF[board[target]].direction is _OPPOSITE[direction]
        ):
            tiles[target] = EXPLOSION
        else:
            tiles[target] = _AFTER_A_MOVE[rocket]
    return tiles


def act(tiles: bytearray, position: int, action: PlayerAction) -> None:
    """Apply the action of the player at a position, unless it has just been killed."""
    actor = tiles[position]
    if _IDS[actor] == _NOBODY:
        return
    if action < _WALK:
        tiles[position] = _FACING[action][actor]
        return
    direction = TILE_OF[actor].direction
    target = AHEAD[direction][position]
    there = tiles[target]
    if there == SOLID:
        return
    if action is _SHOOT:
        tiles[target] = _SHOTS[direction] if there == EMPTY else EXPLOSION
    elif _IDS[there] == _NOBODY:
        tiles[position] = EMPTY
        tiles[target] = actor if there == EMPTY else EXPLOSION


def _with(board: bytes, position: int, tile: int) -> bytes:
    return b"%b%c%b" % (board[:position], tile, board[position + 1 :])

"""netgame's bytes: tiles, stored actions and the nine messages."""

from enum import Enum, IntEnum
from struct import Struct
from typing import NamedTuple

from linbound.wire.malformed import Malformed

SIDE = 10
TILES = SIDE * SIDE
MAX_PLAYERS = 16
TIMESTAMPS = 2**32
STORED_TURNS = 2**21

_DO, _PLACE, _STATE = 3, 5, 6
_DO_LAYOUT = Struct("!BIBB")
_PLACE_LAYOUT = Struct("!BBB")
_STATE_LAYOUT = Struct(f"!BI{TILES}s")


class TileKind(IntEnum):
    EMPTY = 0
    PLAYER = 1
    ROCKET = 2
    SOLID = 3


class Direction(IntEnum):
    NORTH = 0
    SOUTH = 1
    EAST = 2
    WEST = 3


class PlayerAction(IntEnum):
    """Facing a direction has that direction's number."""

    NORTH = 0
    SOUTH = 1
    EAST = 2
    WEST = 3
    WALK = 4
    SHOOT = 5


_ACTIONS = tuple(PlayerAction)


class Tile(NamedTuple):
    """`number` is a player's id or a rocket's points. A rocket without points is an explosion."""

    kind: TileKind
    direction: Direction = Direction.NORTH
    number: int = 0

    def encode(self) -> int:
        return self.kind | self.direction << 2 | self.number << 4


TILE_OF = tuple(
    Tile(TileKind(byte & 3), Direction(byte >> 2 & 3), byte >> 4) for byte in range(256)
)
"""What each byte of a board means."""


def store_action(action: PlayerAction, position: int, turn: int) -> int:
    """An action in 32 bits. Those of one turn sort by position."""
    return action | position << 3 | turn % STORED_TURNS << 10


def load_action(stored: int) -> tuple[PlayerAction, int, int]:
    """The action, the position and the turn modulo 2**21, or raise Malformed."""
    action, position, turn = stored & 7, stored >> 3 & 127, stored >> 10
    if action < len(_ACTIONS) and position < TILES and 0 <= turn < STORED_TURNS:
        return _ACTIONS[action], position, turn
    raise Malformed("not a stored action")


class Control(Enum):
    """The messages that are only a code."""

    HI = b"\x00"
    PLAY = b"\x01"
    BYE = b"\x02"
    FULLBOARD = b"\x07"
    FULLPLAYERS = b"\x08"
    END = b"\x09"

    def encode(self) -> bytes:
        return self.value


class DoMessage(NamedTuple):
    """A player acts on the STATE with this timestamp."""

    timestamp: int
    player: int
    action: PlayerAction

    def encode(self) -> bytes:
        return _DO_LAYOUT.pack(_DO, *self)


class PlaceMessage(NamedTuple):
    """The id that a client holds, and where that player stands."""

    player: int
    position: int

    def encode(self) -> bytes:
        return _PLACE_LAYOUT.pack(_PLACE, *self)


class StateMessage(NamedTuple):
    """The board at the start of a turn."""

    timestamp: int
    board: bytes

    def encode(self) -> bytes:
        return _STATE_LAYOUT.pack(_STATE, *self)


Message = Control | DoMessage | PlaceMessage | StateMessage
_CONTROLS = {each.value: each for each in Control}


def decode(datagram: bytes) -> Message:
    """Read the one message in a datagram, or raise Malformed."""
    size = len(datagram)
    if size == _DO_LAYOUT.size and datagram[0] == _DO:
        _, timestamp, player, action = _DO_LAYOUT.unpack(datagram)
        if player < MAX_PLAYERS and action < len(_ACTIONS):
            return DoMessage(timestamp, player, _ACTIONS[action])
        raise Malformed("no such player or action")
    if size == _STATE_LAYOUT.size and datagram[0] == _STATE:
        return StateMessage(*_STATE_LAYOUT.unpack(datagram)[1:])
    if size == _PLACE_LAYOUT.size and datagram[0] == _PLACE:
        _, player, position = datagram
        if player < MAX_PLAYERS and position < TILES:
            return PlaceMessage(player, position)
        raise Malformed("no such player or position")
    if datagram in _CONTROLS:
        return _CONTROLS[datagram]
    raise Malformed("no message has this code and length")

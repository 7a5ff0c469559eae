"""Boards written by hand, and a server on a clock that the test turns."""

from ipaddress import ip_address
from random import Random

from twisted.internet.task import Clock

from linbound.config import LimitsSettings
from linbound.net.drops import Drops
from linbound.net.peer import Peer
from linbound.netgame.codec import Control, Direction, StateMessage, Tile, TileKind, decode
from linbound.netgame.service import NetgameService
from linbound.netgame.settings import NetgameSettings
from linbound.netgame.sync import MODES
from linbound.service import ServiceContext

NORTH, SOUTH, EAST, WEST = Direction
OPEN = bytes(100)


def player(number, direction=NORTH):
    return Tile(TileKind.PLAYER, direction, number).encode()


def rocket(direction, points=5):
    return Tile(TileKind.ROCKET, direction, points).encode()


def board(tiles):
    """An open board with these tiles, by position."""
    return bytes(tiles.get(position, 0) for position in range(100))


class Visitor(Peer):
    carrier = "memory"
    encrypted = False

    def __init__(self, server, address):
        super().__init__(ip_address(address), 1)
        self._server = server
        self.inbox = []

    def send(self, datagram):
        self.inbox.append(decode(datagram))

    def say(self, message):
        """Send a message or raw bytes, and return the answers."""
        before = len(self.inbox)
        datagram = message if isinstance(message, bytes) else message.encode()
        self._server.game.datagram_received(self, datagram, self._server.clock.seconds())
        return self.inbox[before:]

    @property
    def states(self):
        return [message for message in self.inbox if isinstance(message, StateMessage)]


class Server:
    def __init__(self, start=OPEN, first_turn=0, limits=None, **options):
        settings = NetgameSettings(**options)
        self.clock = Clock()
        self.drops = Drops(self.clock)
        context = ServiceContext(self.clock, self.drops, LimitsSettings(**limits or {}), Random(1))
        self.game = NetgameService(
            settings, context, lambda: MODES[settings.sync](start, first_turn)
        )
        self.sync = self.game.arenas[0].sync

    def visitor(self, address="10.0.0.1"):
        return Visitor(self, address)

    def join(self):
        visitor = self.visitor()
        [visitor.place] = visitor.say(Control.PLAY)
        return visitor

    def wait(self, seconds):
        self.clock.pump([0.01] * round(seconds * 100))

    def play_turns(self, count=1):
        last = self.sync.turn + count
        for _ in range(100 * count):
            if self.sync.turn < last:
                self.clock.advance(0.01)
        assert self.sync.turn == last

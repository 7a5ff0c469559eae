"""Virtual time, and paths that lose, repeat and reorder datagrams."""

from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple
from zlib import crc32

from linbound.net.peer import Peer
from tests.simulation.invariants import require
from tests.support.world import LONGEST_DATAGRAM


class Quality(NamedTuple):
    """The chances of loss and of a second copy, and the most seconds that a copy takes."""

    loss: float
    duplication: float
    delay: float


CLEAR = Quality(0, 0, 0.01)
QUALITIES = [CLEAR, Quality(0.03, 0.03, 0.08), Quality(0.1, 0.1, 0.2), Quality(0.3, 0.2, 0.8)]


class Network:
    """Keeps the clients' timers apart from the server's, which are all on `world.clock`."""

    def __init__(self, world, random):
        self.world = world
        self.random = random
        self.clear = False
        self.datagrams = 0
        self.digest = 0  # Of when the server sent how many bytes.
        self.trace = None
        self._agenda = []
        self._order = count()

    @property
    def now(self):
        return self.world.wall_offset + self.world.clock.seconds()

    def after(self, seconds, action, *arguments):
        heappush(self._agenda, (self.now + seconds, next(self._order), action, arguments))

    def run(self, seconds):
        end, agenda = self.now + seconds, self._agenda
        while self.now < end:
            clock = self.world.clock
            to_timer = clock.calls[0].getTime() - clock.seconds() if clock.calls else inf
            to_ours = min(end, agenda[0][0] if agenda else inf) - self.now
            clock.advance(max(0, min(to_timer, to_ours)))
            while agenda and agenda[0][0] <= self.now:
                _, _, action, arguments = heappop(agenda)
                action(*arguments)

    def carry(self, quality, arrive, datagram):
        self.datagrams += 1
        random, quality = self.random, CLEAR if self.clear else quality
        for _ in range(1 + (random.random() < quality.duplication)):
            if random.random() >= quality.loss:
                self.after(random.uniform(0.001, quality.delay), arrive, datagram)

    def note(self, *words):
        if self.trace:
            self.trace(f"{self.now:9.3f}", *words)


class Path(Peer):
    """One address and port. What the server sends along it goes to `listener`, if there is one."""

    def __init__(self, network, address, port, encrypted, quality):
        super().__init__(address, port)
        self.carrier = "dtls" if encrypted else "udp"
        self.encrypted = encrypted
        self.listener = None
        self._quality = quality
        self._network = network

    def send(self, datagram):
        network, size = self._network, len(datagram)
        require(size <= LONGEST_DATAGRAM, "size", f"a datagram of {size} bytes")
        if not network.world.survives("between sends"):
            return
        network.digest = crc32(b"%f %d" % (network.now, size), network.digest)
        network.carry(self._quality, self._reach_client, datagram)

    def send_to_server(self, datagram):
        self._network.carry(self._quality, self._reach_server, datagram)

    def close(self):
        """End as a stream does: nothing more travels, and the server is told."""
        self.closed, self.listener = True, None
        self._network.world.receiver.peer_closed(self)

    def _reach_client(self, datagram):
        if self.listener:
            self.listener(datagram)

    def _reach_server(self, datagram):
        if not self.closed:
            self._network.world.deliver(self, datagram)

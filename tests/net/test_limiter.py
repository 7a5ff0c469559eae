"""The caps and deadlines of encrypted peers."""

from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from linbound.net.addresses import parse_address
from linbound.net.drops import Drops
from linbound.net.limiter import ConnectionLimiter, LimitedPeer
from tests.net.support import pass_time


class Member(LimitedPeer):
    carrier = "test"

    def send(self, datagram):
        pass

    def close(self):
        self.closed = True
        self.limiter.remove(self)


def address(number):
    return f"10.0.{number // 256}.{number % 256}"


class LimiterTests(SynchronousTestCase):
    def open(self, most=5000, per_address=512):
        self.clock = Clock()
        drops = Drops(self.clock)
        self.limiter = ConnectionLimiter(self.clock, drops, most, per_address)

    def admit(self, host="10.0.0.1", finish=True):
        now = self.clock.seconds()
        peer = Member(parse_address(host), 1, now)
        peer.limiter = self.limiter
        if not self.limiter.admit(peer, now):
            return None
        if finish:
            self.limiter.established(peer, now)
        return peer

    def test_total(self):
        """Past the total nobody is admitted until someone leaves."""
        self.open(most=2)
        first, _ = self.admit(address(1)), self.admit(address(2))
        self.assertIsNone(self.admit(address(3)))
        first.close()
        self.assertTrue(self.admit(address(3)))

    def test_per_address(self):
        """An address at its cap is refused, others are not, and a /64 is one address."""
        self.open(per_address=2)
        hosts = "2001:db8::1", "2001:db8::2", "2001:db8::3", "2001:db8:0:1::1"
        self.assertEqual([bool(self.admit(host)) for host in hosts], [True, True, False, True])

    def test_silent_neighbour(self):
        """At an address's cap, a peer that has been silent for 30 seconds makes room."""
        self.open(per_address=2)
        live, silent = self.admit(), self.admit()
        live.idle_timeout = silent.idle_timeout = 100
        pass_time(self.clock, 30)
        live.heard_at = 29
        self.assertTrue(self.admit())
        self.assertEqual((live.closed, silent.closed, len(self.limiter)), (False, True, 2))

    def test_half_open_per_address(self):
        """An address has at most 64 handshakes under way."""
        self.open()
        peers = [self.admit(finish=False) for _ in range(65)]
        self.assertEqual(peers.index(None), 64)
        self.limiter.established(peers[0], 0)
        self.assertTrue(self.admit())

    def test_half_open(self):
        """The 1,025th handshake closes the oldest, and no finished one."""
        self.open()
        peers = [self.admit()]
        for number in range(1025):
            self.clock.advance(0.002)
            peers.append(self.admit(address(number), finish=False))
        self.assertEqual([peer for peer in peers if peer.closed], [peers[1]])

    def test_rate(self):
        """After a burst of 100, handshakes begin at 1,000 a second."""
        self.open()
        self.assertEqual(sum(bool(self.admit(address(n))) for n in range(200)), 100)
        self.clock.advance(0.05)
        self.assertEqual(sum(bool(self.admit(address(n))) for n in range(200)), 50)

    def test_rate_per_address(self):
        """An address that connects and leaves without end is held to its own rate."""
        self.open(per_address=64)
        for allowed in 64, 8:
            for _ in range(allowed):
                self.admit().close()
            self.assertIsNone(self.admit())
            self.assertTrue(self.admit(address(7)))
            self.clock.advance(1)

    def test_mute(self):
        """A peer that shakes hands and says nothing is closed after 30 seconds."""
        self.open()
        peer = self.admit()
        pass_time(self.clock, 29)
        self.assertFalse(peer.closed)
        pass_time(self.clock, 2)
        self.assertTrue(peer.closed)

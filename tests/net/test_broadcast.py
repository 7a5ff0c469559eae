"""Links to a whole LAN, which here is loopback."""

from twisted.internet import reactor
from twisted.trial.unittest import SynchronousTestCase, TestCase

from linbound.net.broadcast import Echoes, LANLink
from linbound.net.dialing import Unreachable
from tests.support.sockets import Socket
from tests.winter.support import LOOPBACK_BROADCAST, Inbox, new_drops


class EchoTests(SynchronousTestCase):
    def test_echoes(self):
        """A sender may repeat itself. Its bytes from elsewhere are echoes, for two seconds."""
        echoes, heard = Echoes(), [("a", 0), ("b", 0), ("a", 1), ("b", 2.9), ("b", 3), ("a", 3)]
        self.assertEqual(
            [echoes.is_echo(b"news", source, now) for source, now in heard],
            [False, True, False, True, False, True],
        )

    def test_bounded(self):
        """In a flood, the oldest bytes are forgotten."""
        echoes = Echoes()
        for number in range(5000):
            echoes.is_echo(b"%d" % number, "a", 0)
        self.assertEqual([echoes.is_echo(each, "b", 0) for each in (b"4999", b"0")], [True, False])


class LANLinkTests(TestCase):
    def test_port_not_shared(self):
        """A program that keeps the broadcast port to itself is named as the cause."""
        port = Socket(self).port
        with self.assertRaisesRegex(Unreachable, f"Cannot listen on port {port}: .*in use"):
            LANLink(reactor, LOOPBACK_BROADCAST, port, port, Inbox(), new_drops())

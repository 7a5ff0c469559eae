"""The connections to a homeserver."""

from twisted.internet import reactor
from twisted.logger import capturedLogs, formatEvent
from twisted.trial.unittest import TestCase
from twisted.web.pages import notFound
from twisted.web.server import Site

from linbound.matrix.homeserver import Homeserver, MatrixError


class PoolTests(TestCase):
    async def test_quiet(self):
        """Opening and closing a connection logs nothing about its factory."""
        port = reactor.listenTCP(0, Site(notFound(), timeout=None), interface="127.0.0.1")
        self.addCleanup(port.stopListening)
        homeserver = Homeserver(reactor, f"http://127.0.0.1:{port.getHost().port}")
        with capturedLogs() as events:
            with self.assertRaises(MatrixError):
                await homeserver.log_in("ann", "secret", "test")
            await homeserver.close()
        self.assertEqual([line for line in map(formatEvent, events) if "factory" in line], [])

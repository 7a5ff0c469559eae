"""Many clients that lose their connections at the same moment."""

from twisted.internet.defer import Deferred, gatherResults
from twisted.trial.unittest import TestCase

from linbound.net import limiter
from tests.support.daemons import connect_client, start_daemon


class CrowdTests(TestCase):
    timeout = 90

    async def test_return_over_tls(self):
        """All come back, though the server takes only two handshakes at a time."""
        daemon = start_daemon(self)
        port = daemon.linbound.listeners.tls_port
        crowd = [await connect_client(self, port, f"ann{n}", carrier="tls") for n in range(20)]
        self.patch(limiter, "MAX_HALF_OPEN_PER_ADDRESS", 2)
        for client in crowd:
            client.connection.end("reset")
        asked = [Deferred.fromCoroutine(client.player_info()) for client in crowd]
        players = await gatherResults(asked, consumeErrors=True)
        self.assertEqual([each.login for each in players], [f"ann{n}" for n in range(20)])

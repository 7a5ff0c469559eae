"""A whole daemon on PostgreSQL."""

from twisted.internet.defer import Deferred
from twisted.logger import globalLogPublisher
from twisted.trial.unittest import TestCase

from linbound.server.matches import recorder
from linbound.store import accounts
from tests.store.support import NOW
from tests.support.daemons import connect_client, start_daemon, start_match
from tests.support.postgres import postgres


class RestartTests(TestCase):
    timeout = 60

    def logged(self, text):
        seen = Deferred()

        def observe(event):
            if text in event.get("log_format", "") and not seen.called:
                seen.callback(None)

        globalLogPublisher.addObserver(observe)
        self.addCleanup(globalLogPublisher.removeObserver, observe)
        return seen

    async def test_result_waits(self):
        """A match that ends while the server is away is recorded and announced when it is back."""
        self.patch(recorder, "RETRY_SECONDS", 0.05)
        daemon = start_daemon(self, f"daemon.database={postgres().new_database()}")
        port = daemon.linbound.listeners.port
        ann, bob = [await connect_client(self, port, guest=name) for name in ("ann", "bob")]
        await start_match(ann, bob)
        match, complaint = await ann.wait_for_match(), self.logged("Cannot record results")
        postgres().stop()
        try:
            await bob.leave_room()
            await complaint
            self.assertFalse(match.results)
        finally:
            postgres().start()
        await ann.until(lambda: match.results)
        stored = daemon.state.database.transact(accounts.find, "ann", NOW)
        self.assertEqual((stored.games, stored.wins), (1, 1))

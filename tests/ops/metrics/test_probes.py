"""The probes of the reactor and of the database."""

from twisted.internet.defer import Deferred, succeed
from twisted.internet.task import Clock
from twisted.python.failure import Failure
from twisted.trial.unittest import SynchronousTestCase

from linbound.ops.metrics import health, lag
from linbound.store.errors import StoreError
from linbound.store.names import NameTaken


class LagTests(SynchronousTestCase):
    def test_lag(self):
        """A late timer is measured, and none is left once nobody watches."""
        clock, seen = Clock(), []
        probe = lag.LagProbe(clock, seen.append, clock.seconds)
        self.assertEqual(clock.getDelayedCalls(), [])
        probe.watch()
        probe.watch()
        clock.pump([lag.PROBE_SECONDS, lag.PROBE_SECONDS + 2])
        self.assertEqual(seen, [0, 2])
        clock.advance(lag.WATCH_SECONDS)
        self.assertEqual(clock.getDelayedCalls(), [])


class DatabaseTests(SynchronousTestCase):
    def test_stuck(self):
        """A probe that gets no answer in time is a problem."""
        clock = Clock()
        verdict = Deferred.fromCoroutine(health.DatabaseHealth(clock, Deferred).problem())
        clock.advance(health.PROBE_SECONDS)
        self.assertEqual(self.successResultOf(verdict), "the database does not answer")

    def test_recovery(self):
        """A failure counts for a while, and a refused request is no failure."""
        clock = Clock()
        database = health.DatabaseHealth(clock, lambda: succeed(1))
        database.note(Failure(NameTaken()))
        self.assertIsNone(self.successResultOf(database.problem()))
        database.note(Failure(StoreError("disk full")))
        self.assertEqual(self.successResultOf(database.problem()), "the database is failing")
        clock.advance(health.DOUBT_SECONDS)
        self.assertIsNone(self.successResultOf(database.problem()))

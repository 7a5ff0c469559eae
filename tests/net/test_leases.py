"""Leases, on a clock that the test turns."""

from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from linbound.net.leases import Leases


class LeaseTests(SynchronousTestCase):
    def setUp(self):
        self.clock, self.ended = Clock(), []
        self.leases = Leases(self.clock, 30, self.end)

    def end(self, item):
        self.ended.append(item)
        self.leases.cancel("guest")

    def test_renewal(self):
        """A lease runs from its last renewal, ends once and leaves nothing behind."""
        self.leases.renew("host", 0)
        self.clock.advance(20)
        self.leases.renew("host", 20)
        self.clock.advance(29.9)
        self.assertEqual((self.ended, len(self.leases)), ([], 1))
        self.clock.advance(0.4)
        self.assertEqual((self.ended, len(self.leases)), (["host"], 0))
        self.assertEqual(self.clock.getDelayedCalls(), [])

    def test_cancelled_while_due(self):
        """A lease that the end of another cancels does not end as well."""
        for item in "host", "guest":
            self.leases.renew(item, 0)
        self.clock.advance(31)
        self.assertEqual(self.ended, ["host"])

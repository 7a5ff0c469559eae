"""The changes to the reactor's clock, and what they assume of Twisted."""

import time

from twisted.internet import reactor
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from linbound.net.reactor_patches import leave_out_stalls, use_steady_clock


class RealReactorTests(SynchronousTestCase):
    """These fail if Twisted stops scheduling by the instance's `seconds`."""

    def setUp(self):
        self.now, self.fired = 1000.0, []
        self.patch(time, "monotonic", lambda: self.now)
        self.reactor = type(reactor)()
        for waker in self.reactor.getReaders():
            self.addCleanup(waker.connectionLost, None)
        use_steady_clock(self.reactor)

    def advance(self, *steps):
        for seconds in steps:
            self.now += seconds
            self.reactor.runUntilCurrent()

    def test_steady_clock(self):
        """Timers, and the reactor's sleep, follow the monotonic clock and not the wall clock."""
        self.reactor.callLater(3600, self.fired.append, "due")
        self.advance(3599)
        self.assertEqual(self.fired, [])
        self.assertAlmostEqual(self.reactor.timeout(), 1, places=3)
        self.advance(2)
        self.assertEqual(self.fired, ["due"])

    def test_stalls(self):
        """No timer fires for time during which the process stood still."""
        leave_out_stalls(self.reactor, lambda: self.now)
        self.reactor.callLater(1, self.fired.append, "due")
        self.advance(60)
        self.assertEqual(self.fired, [])
        self.advance(*[0.25] * 5)
        self.assertEqual(self.fired, ["due"])


class StallTests(SynchronousTestCase):
    def test_stall_is_left_out(self):
        """Time passes as usual while the process runs, and not while it does not."""
        clock, fired = Clock(), []
        leave_out_stalls(clock, clock.seconds)
        clock.callLater(3, fired.append, "due")
        clock.pump([0.25] * 8)
        clock.advance(60)
        self.assertEqual((clock.seconds(), fired), (2, []))
        clock.pump([0.25] * 4)
        self.assertEqual(fired, ["due"])

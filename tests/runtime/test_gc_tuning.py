"""When the whole heap is collected."""

from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from linbound.runtime.gc_tuning import Collector


class CollectorTests(SynchronousTestCase):
    def setUp(self):
        self.clock, self.size, self.collections = Clock(), 100, 0
        self.collector = Collector(self.clock, self.collect, lambda: self.size)
        self.collector.check()

    def collect(self):
        self.collections += 1
        self.clock.advance(0.25)

    def collections_after(self, seconds):
        self.clock.advance(seconds)
        self.collector.check()
        return self.collections

    def test_share_of_time(self):
        """A pause of a quarter of a second comes every 250 seconds."""
        self.assertEqual([self.collections_after(s) for s in (249, 1, 249, 1)], [1, 2, 2, 3])

    def test_growth(self):
        """A heap that has doubled is collected at once."""
        self.size = 199
        self.assertEqual(self.collections_after(1), 1)
        self.size = 200
        self.assertEqual([self.collections_after(1), self.collections_after(1)], [2, 2])

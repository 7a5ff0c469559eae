"""Which garbage is collected, and when."""

import gc
from itertools import count
from weakref import ref

from twisted.trial.unittest import SynchronousTestCase

from linbound.runtime.gc_tuning import BLOCKS_PER_PEER, SLOW_SECONDS, Collector


class Cycle:
    def __init__(self):
        self.itself = self


class CollectorTests(SynchronousTestCase):
    def setUp(self):
        gc.freeze()  # Keeps these collections quick.
        self.addCleanup(gc.unfreeze)
        self.size, self.peers, self.seconds, ticks = 1000, 0, 0, count()
        self.collector = Collector(
            lambda: self.peers, lambda: self.size, lambda: next(ticks) * self.seconds
        )

    def old_garbage(self):
        """A cycle that has lived through a collection."""
        cycle = Cycle()
        self.collector.collect()
        return ref(cycle)

    def test_small_heap(self):
        """While collections are quick, each finds all the garbage."""
        garbage = self.old_garbage()
        self.collector.collect()
        self.assertIsNone(garbage())

    def test_large_heap(self):
        """What survived a slow collection is left alone until the heap has doubled."""
        self.seconds = 2 * SLOW_SECONDS
        garbage = self.old_garbage()
        for self.size, kept in (1999, True), (2000, False):
            self.collector.collect()
            self.assertEqual(garbage() is not None, kept)

    def test_growth_with_players(self):
        """A heap that grows with its peers is not thawed until they have left it behind."""
        self.seconds = 2 * SLOW_SECONDS
        garbage = self.old_garbage()
        self.size += 40_000 * BLOCKS_PER_PEER
        for self.peers, kept in (40_000, True), (1000, False):
            self.collector.collect()
            self.assertEqual(garbage() is not None, kept)

    def test_growth_that_is_no_garbage(self):
        """A thaw that frees nothing is not repeated until the heap has doubled again."""
        self.seconds, self.size = 2 * SLOW_SECONDS, 2000
        garbage = self.old_garbage()
        self.size = 3999
        self.collector.collect()
        self.assertIsNotNone(garbage())

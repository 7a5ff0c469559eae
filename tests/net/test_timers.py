"""Deadlines on one timer."""

from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from linbound.net.timers import Deadlines


class DeadlineTests(SynchronousTestCase):
    def setUp(self):
        self.clock, self.due = Clock(), []
        self.deadlines = Deadlines(self.clock, 0.01, lambda items, now: self.due.extend(items))

    def test_one_timer(self):
        """Any number of deadlines share a timer, and none comes early."""
        for item in range(100, 0, -1):
            self.deadlines.wake_by(item, item)
        self.assertEqual(len(self.clock.getDelayedCalls()), 1)
        self.clock.advance(2.999)
        self.assertEqual(self.due, [1, 2])
        self.clock.advance(1000)
        self.assertEqual((self.due, self.clock.getDelayedCalls()), (list(range(1, 101)), []))

    def test_earliest_wins(self):
        """An item is due once, at the earliest time that it was given."""
        for when in 5, 2, 9:
            self.deadlines.wake_by("a", when)
        self.clock.advance(2.02)
        self.assertEqual(self.due, ["a"])
        self.clock.advance(10)
        self.assertEqual(self.due, ["a"])

    def test_cancel(self):
        """Cancelling the last deadline leaves no timer."""
        self.deadlines.wake_by("a", 1)
        self.deadlines.cancel("a")
        self.assertEqual(self.clock.getDelayedCalls(), [])

    def test_crowd(self):
        """A crowd comes in order, a few at a time, and the rest can still be cancelled."""
        crowd, batches = list(range(200)), []

        def take(items, now):
            batches.append(items)
            deadlines.cancel(crowd[-1])

        deadlines = Deadlines(self.clock, 0.01, take, at_once=8)
        for item in crowd:
            deadlines.wake_by(item, 1 + item // 100)
        self.clock.advance(5)
        self.assertEqual(max(map(len, batches)), 8)
        self.assertEqual([item for batch in batches for item in batch], crowd[:-1])
        self.assertEqual(self.clock.getDelayedCalls(), [])

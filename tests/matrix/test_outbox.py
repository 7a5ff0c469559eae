"""Getting requests through a rate limit and through failures."""

from twisted.internet.task import Clock, deferLater
from twisted.trial.unittest import SynchronousTestCase

from linbound.matrix.homeserver import RateLimited, Rejected, Unavailable
from linbound.matrix.outbox import Outbox
from linbound.net.limits import TokenBucket


class OutboxTests(SynchronousTestCase):
    def setUp(self):
        self.clock = Clock()
        self.outbox = Outbox(self.clock)
        self.allowance = TokenBucket(1 / 5, 10)
        self.sent, self.tries = [], []

    def put(self, key, value=None, error=None):
        async def send():
            self.tries.append(self.clock.seconds())
            if error:
                raise error
            await deferLater(self.clock, 0.25)
            if not self.allowance.take(self.clock.seconds()):
                raise RateLimited("slow down", 5)
            self.sent.append((key, value))

        self.outbox.put(key, send)

    def test_fair_and_newest(self):
        """Rooms that keep changing share a rate limit equally, and end with their newest."""
        for tick in range(2000):
            for room in range(7):
                self.put(room, tick)
            self.clock.advance(0.25)
        self.clock.pump([0.25] * 400)
        self.assertEqual(dict(self.sent), dict.fromkeys(range(7), 1999))
        shares = [sum(key == room for key, _ in self.sent) for room in range(7)]
        self.assertLessEqual(max(shares) - min(shares), 2)
        self.assertEqual(len(self.outbox), 0)

    def test_back_off(self):
        """A failing job is retried at doubling intervals up to a minute, and delays no other."""
        self.put("unwell", error=Unavailable("down"))
        self.clock.pump([1] * 190)
        self.assertEqual(self.tries, [0, 1, 3, 7, 15, 31, 63, 123, 183])
        self.put("well")
        self.clock.advance(0.25)
        self.assertEqual(self.sent, [("well", None)])

    def test_rejected(self):
        """A job that the homeserver rejects is dropped."""
        self.put("room", error=Rejected("no", 403))
        self.assertEqual((len(self.outbox), self.clock.getDelayedCalls()), (0, []))

    def test_stop(self):
        """Stopping leaves nothing running or waiting."""
        self.put("unwell", error=Unavailable("down"))
        for room in range(10):
            self.put(room)
        self.outbox.stop()
        self.assertEqual((len(self.tries), self.clock.getDelayedCalls()), (5, []))

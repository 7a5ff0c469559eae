"""The client's bookkeeping."""

from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from linbound.winter.archer import Archer
from linbound.winter.codec import (
    AnnounceMessage,
    HitMessage,
    LoseMessage,
    MissMessage,
    ShootMessage,
    SubscribeMessage,
    encode,
)
from linbound.winter.sights import ArcherScore
from tests.winter.support import MemoryPeer


class MemoryLink(MemoryPeer):
    def close(self):
        self.closed = True


class ArcherTests(SynchronousTestCase):
    def setUp(self):
        self.clock, self.links = Clock(), []
        self.archer = Archer(self.clock, b"Ann", self.connect)
        watching = Deferred.fromCoroutine(self.archer.watch())
        self.addCleanup(lambda: (watching.cancel(), self.failureResultOf(watching, CancelledError)))

    async def connect(self, archer):
        self.links.append(MemoryLink())
        return self.links[-1]

    def hear(self, *messages):
        for message in messages:
            self.archer.datagram_received(self.links[-1], encode(message), self.clock.seconds())

    def test_score(self):
        """Hits, misses and breaches are counted, and a repeated ending only once."""
        walking, hit = AnnounceMessage(b"g", b"Z", 1, 1), HitMessage(b"g", b"Bob", 1, 1)
        self.hear(
            walking,
            MissMessage(b"g", b"Ann", 0, 0),
            hit,
            hit,
            walking,
            hit,
            LoseMessage(b"g"),
            LoseMessage(b"g"),
        )
        sight = self.archer.sights[b"g"]
        self.assertEqual(
            sight.ranking(), [(b"Bob", ArcherScore(2, 0)), (b"Ann", ArcherScore(0, 1))]
        )
        self.assertEqual((sight.kills, sight.breaches), (2, 1))

    def test_bad_news(self):
        """A zombie off the field, or another archer's request, changes nothing."""
        self.hear(AnnounceMessage(b"g", b"Z", 10, 0), ShootMessage(b"g", b"Bob", 0, 0))
        self.assertEqual(self.archer.sights, {})
        self.assertEqual(self.archer.drops.totals, {"off_field": 1, "unexpected": 1})

    def test_bounded(self):
        """A flood of names fills bounded tables, and pushes out no one who has scored."""
        self.hear(*(LoseMessage(b"%d" % n) for n in range(300)), HitMessage(b"g", b"Ann", 0, 0))
        self.hear(*(MissMessage(b"g", b"%d" % n, 0, 0) for n in range(300)))
        scores = self.archer.sights[b"g"].scores
        self.assertEqual((len(self.archer.sights), len(scores), scores[b"Ann"].hits), (256, 256, 1))

    def test_renewal(self):
        """The subscription is renewed every five seconds."""
        self.links[0].take()
        for _ in range(40):
            self.clock.advance(0.5)
            self.hear(LoseMessage(b"g"))
        self.assertEqual(self.links[0].take(), [SubscribeMessage(b"")] * 4)

    def test_reconnects(self):
        """A link that closes is replaced at once, and a silent one after 15 seconds."""
        self.links[0].close()
        self.clock.pump([1] * 15)
        self.assertEqual([link.closed for link in self.links], [True, False])
        self.clock.advance(1)
        self.assertEqual([link.closed for link in self.links], [True, True, False])

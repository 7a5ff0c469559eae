"""The server, with peers in memory and a simulated clock."""

from random import Random

from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from linbound.config import ConfigError, LimitsSettings, load
from linbound.service import ServiceContext
from linbound.winter import audience
from linbound.winter.codec import (
    AnnounceMessage,
    HitMessage,
    LoseMessage,
    MissMessage,
    ShootMessage,
    SubscribeMessage,
    encode,
)
from linbound.winter.service import WinterService
from linbound.winter.settings import WinterSettings
from tests.support.daemons import scratch_folder
from tests.winter.support import MemoryPeer, new_drops

WIDE = ShootMessage(b"north", b"Ann", 0, 29)


class ServerTests(SynchronousTestCase):
    def setUp(self):
        self.start()

    def start(self, **limits):
        self.clock, self.lan, self.ann, self.bob = Clock(), *(MemoryPeer() for _ in range(3))
        self.drops = new_drops(self.clock)
        context = ServiceContext(self.clock, self.drops, LimitsSettings(**limits), Random(0))
        self.server = WinterService(WinterSettings(games="north, south"), context)
        self.audience = self.server.audience
        self.audience.broadcast = self.lan

    def send(self, peer, message):
        datagram = message if isinstance(message, bytes) else encode(message)
        self.server.datagram_received(peer, datagram, self.clock.seconds())
        return peer.take()

    def position(self, game=b"north"):
        zombie = self.server.games[game].zombie
        return AnnounceMessage(game, zombie.name, zombie.x, zombie.y)

    def test_subscribe(self):
        """A subscriber is answered at once, and then hears its own game only."""
        self.assertEqual(self.send(self.ann, SubscribeMessage(b"north")), [self.position()])
        self.assertEqual(self.lan.take(), [])
        self.server.step()
        self.assertEqual(self.ann.take(), [self.position()])

    def test_all_games(self):
        """An empty name subscribes to all games; two subscriptions bring one copy."""
        self.assertEqual(len(self.send(self.ann, SubscribeMessage(b""))), 2)
        self.send(self.ann, SubscribeMessage(b"north"))
        self.server.step()
        for peer in self.ann, self.lan:
            self.assertEqual(peer.take(), [self.position(), self.position(b"south")])

    def test_shots(self):
        """A shot subscribes, everyone hears its verdict, and between zombies all shots miss."""
        (at,) = self.send(self.bob, SubscribeMessage(b"north"))
        shot = b"north", b"Ann", at.x, at.y
        self.assertEqual(self.send(self.ann, ShootMessage(*shot)), [HitMessage(*shot)])
        self.assertEqual(
            self.send(self.bob, ShootMessage(*shot)), [HitMessage(*shot), MissMessage(*shot)]
        )
        self.assertEqual(self.ann.take(), [MissMessage(*shot)])
        self.assertEqual(self.lan.take(), [HitMessage(*shot), MissMessage(*shot)])
        self.assertEqual(self.send(self.ann, SubscribeMessage(b"north")), [])

    def test_lose(self):
        """The step to the Wall is announced, and followed by LOSE."""
        self.send(self.ann, SubscribeMessage(b"north"))
        while self.server.games[b"north"].zombie:
            self.server.step()
        *_, last, ending = self.ann.take()
        self.assertEqual((last.y, ending), (29, LoseMessage(b"north")))

    def test_expiry(self):
        """A subscription lasts 30 seconds from its last request, and leaves nothing behind."""
        self.send(self.ann, SubscribeMessage(b"north"))
        self.clock.advance(20)
        self.send(self.ann, WIDE)
        for seconds, heard in (29.9, 1), (0.4, 0):
            self.clock.advance(seconds)
            self.server.step()
            self.assertEqual(len(self.ann.take()), heard)
        self.assertEqual(self.clock.getDelayedCalls(), [])

    def test_refusals(self):
        """What is refused is counted, and changes nothing."""
        at = self.position()
        deadly = encode(ShootMessage(b"north", b"Ann", at.x, at.y))
        refused = {
            "malformed": [b"", deadly[:-1], deadly + b"!", deadly + bytes(2048)],
            "off_field": [
                ShootMessage(b"north", b"Ann", *cell) for cell in [(10, 0), (0, 30), (255, 0)]
            ],
            "other_game": [
                SubscribeMessage(b"west"),
                *(ShootMessage(g, b"A", at.x, 0) for g in (b"west", b"")),
            ],
            "unexpected": [
                at,
                LoseMessage(b"north"),
                *(k(b"north", b"A", at.x, 0) for k in (HitMessage, MissMessage)),
            ],
        }
        for messages in refused.values():
            for message in messages:
                self.assertEqual(self.send(self.ann, message), [])
        self.assertEqual(self.drops.totals, {why: len(each) for why, each in refused.items()})
        self.assertEqual((self.position(), len(self.audience), self.lan.sent), (at, 0, []))

    def test_answers_are_not_answered(self):
        """Nothing that a server sends draws an answer from a server."""
        at = self.position()
        for shot in WIDE, ShootMessage(b"north", b"Ann", at.x, at.y):
            self.send(self.ann, shot)
        for _ in range(70):
            self.server.step()
        answers = self.lan.take()
        self.assertEqual(
            {type(each) for each in answers},
            {AnnounceMessage, HitMessage, MissMessage, LoseMessage},
        )
        for answer in answers:
            self.assertEqual(self.send(self.bob, answer) + self.lan.take(), [])

    def test_subscriptions_of_one_address(self):
        """An address, or a /64, has few subscriptions, and gets them back when they end."""
        self.start(connections_per_address=2)
        peers = [MemoryPeer(f"fd00::{n + 1}") for n in range(6)]
        answered = [bool(self.send(peer, SubscribeMessage(b"north"))) for peer in peers]
        self.assertEqual(answered, [True] * 4 + [False] * 2)
        self.assertEqual(self.drops.totals, {"too_many_subscriptions": 2})
        self.assertTrue(self.send(self.ann, WIDE))
        self.clock.advance(31)
        self.assertTrue(self.send(peers[-1], WIDE))

    def test_forged_sources(self):
        """Many addresses fill a bounded table, and those already playing go on."""
        self.patch(audience, "MAX_SUBSCRIPTIONS", 10)
        self.send(self.ann, WIDE)
        for number in range(50):
            self.send(MemoryPeer(f"10.1.0.{number}"), SubscribeMessage(b""))
        self.assertEqual((len(self.audience), len(self.send(self.ann, WIDE))), (10, 1))

    def test_too_fast(self):
        """Past five seconds' worth of shots, an archer must wait."""
        self.start(messages_per_second=2)
        self.assertEqual(sum(len(self.send(self.ann, WIDE)) for _ in range(30)), 10)
        self.assertEqual(self.drops.totals, {"too_fast": 20})
        self.clock.advance(1)
        self.assertTrue(self.send(self.ann, WIDE))

    def test_flood_of_misses(self):
        """In a flood of misses each archer still gets an answer, and everyone hears of a hit."""
        self.start(messages_per_second=1)
        crowd = [MemoryPeer() for _ in range(100)]
        for peer in self.bob, *crowd:
            self.send(peer, SubscribeMessage(b"north"))
        for peer in crowd:
            peer.take()
            self.assertEqual(len(self.send(peer, WIDE)), 1)
        self.assertEqual(len(self.bob.take()), 10)
        self.send(self.ann, ShootMessage(b"north", b"Ann", self.position().x, 0))
        self.assertIsInstance(*self.bob.take(), HitMessage)
        self.clock.advance(1)
        self.send(self.ann, WIDE)
        self.assertIsInstance(*self.bob.take(), MissMessage)

    def test_flood_of_long_misses(self):
        """Long names use up a second's copies sooner, so that the bytes are bounded too."""
        self.start(messages_per_second=1)
        crowd = [MemoryPeer() for _ in range(10)]
        for peer in self.bob, *crowd:
            self.send(peer, SubscribeMessage(b"north"))
        for peer in crowd * 4:
            self.send(peer, ShootMessage(b"north", b"A" * 2000, 0, 29))
        self.assertEqual(len(self.bob.take()), 6)


class SettingsTests(SynchronousTestCase):
    def load(self, *overrides):
        path = scratch_folder(self) / "winter.ini"
        path.touch()
        return load(path, overrides).settings.winter

    def test_lists_and_words(self):
        """Names are trimmed and listed once, and `off` has any case."""
        settings = self.load("winter.games= the north ,Zima,, Zima,", "winter.broadcast=Off")
        self.assertEqual((settings.games, settings.broadcast), (("the north", "Zima"), None))

    def test_mistakes(self):
        """A bad value is named."""
        for key, value in [
            ("games", ","),
            ("games", "é" * 128),
            ("games", "a\x1b[2J"),
            ("broadcast", "yes"),
            ("step_ms", "0"),
        ]:
            error = self.assertRaises(ConfigError, self.load, f"winter.{key}={value}")
            self.assertIn(f"[winter] {key}", str(error))

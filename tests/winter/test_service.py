"""Whole games with a real daemon, on every carrier."""

from twisted.internet import reactor
from twisted.trial.unittest import TestCase

from linbound.net.route import Carrier, Route
from linbound.net.trust import Trust
from linbound.winter.codec import (
    AnnounceMessage,
    HitMessage,
    LoseMessage,
    MissMessage,
    ShootMessage,
    SubscribeMessage,
    encode,
)
from linbound.winter.lan import Lan
from tests.support.daemons import start_daemon
from tests.support.sockets import Socket
from tests.support.waiting import until
from tests.winter.support import LOOPBACK_BROADCAST, Inbox, free_port, new_drops


class ServiceTests(TestCase):
    timeout = 30

    def start(self, *overrides):
        """The zombie moves only when the test says so."""
        self.daemon = start_daemon(self, "winter.enabled=yes", "winter.step_ms=60000", *overrides)
        self.winter = self.daemon.getServiceNamed("winter")
        self.inbox = Inbox()

    async def dial(self, carrier):
        trust = Trust(
            None if carrier == Carrier.PLAIN else self.daemon.certificate_store.pair.fingerprint
        )
        ports = self.winter.listeners
        route = Route("127.0.0.1", ports.port, carrier, trust, ports.tls_port)
        link = await route.dial(reactor, "127.0.0.1", self.inbox)
        self.addCleanup(link.close)
        return link

    def lan_link(self, broadcast_port, inbox):
        lan = Lan(LOOPBACK_BROADCAST, self.winter.listeners.port, broadcast_port)
        link = lan.link(reactor, inbox, new_drops())
        self.addCleanup(link.close)
        return link

    async def play_to_both_endings(self, link):
        link.send(encode(SubscribeMessage(b"")))
        at = await self.inbox.next(AnnounceMessage)
        longest = b"winter", b"A" * 2028, at.x, at.y + 1
        for shot, kind in (longest, MissMessage), ((b"winter", b"Ann", at.x, at.y), HitMessage):
            link.send(encode(ShootMessage(*shot)))
            self.assertEqual(await self.inbox.next(), kind(*shot))
        for _ in range(3 + 2 * 29):
            self.winter.server.step()
        self.assertEqual(await self.inbox.next(LoseMessage), LoseMessage(b"winter"))

    async def test_udp(self):
        """A game is won and a game is lost in plaintext."""
        self.start()
        await self.play_to_both_endings(await self.dial(Carrier.PLAIN))

    async def test_dtls(self):
        """A game is won and a game is lost over DTLS."""
        self.start("winter.plaintext_from=none")
        await self.play_to_both_endings(await self.dial(Carrier.DTLS))

    async def test_tls(self):
        """A game is won and a game is lost over TLS."""
        self.start("winter.plaintext_from=none")
        await self.play_to_both_endings(await self.dial(Carrier.TLS))

    async def test_broadcast(self):
        """With no address known, an archer hears each message once, and so does a mere listener."""
        port, listener = free_port(), Inbox()
        self.start(
            f"daemon.interface={LOOPBACK_BROADCAST}",
            f"winter.broadcast={LOOPBACK_BROADCAST}",
            f"winter.broadcast_port={port}",
            "winter.tls_port=off",
            "linbound.tls_port=off",
        )
        self.lan_link(port, listener)
        await self.play_to_both_endings(self.lan_link(port, self.inbox))
        self.assertEqual(
            [type(await listener.next()) for _ in range(3)],
            [MissMessage, HitMessage, AnnounceMessage],
        )

    async def test_pace(self):
        """Zombies walk by themselves."""
        self.start("winter.step_ms=2", "winter.games=north")
        (await self.dial(Carrier.PLAIN)).send(encode(SubscribeMessage(b"north")))
        self.assertEqual(await self.inbox.next(LoseMessage), LoseMessage(b"north"))

    async def test_plaintext_refused(self):
        """A source that must encrypt gets nothing in plaintext."""
        self.start("winter.plaintext_from=none")
        stranger = Socket(self)
        stranger.send(encode(SubscribeMessage(b"")), ("127.0.0.1", self.winter.listeners.port))
        await until(lambda: self.daemon.drops.totals["plaintext_refused"])
        (await self.dial(Carrier.DTLS)).send(encode(SubscribeMessage(b"")))
        await self.inbox.next(AnnounceMessage)
        self.assertEqual(stranger.queue.pending, [])

    def test_quiet_by_default(self):
        """Nothing is broadcast until a setting asks for it."""
        self.start()
        self.assertIsNone(self.winter.server.audience.broadcast)

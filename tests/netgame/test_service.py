"""The daemon's netgame, through real sockets."""

from ipaddress import ip_address

from twisted.internet import reactor
from twisted.internet.defer import CancelledError, Deferred
from twisted.trial.unittest import TestCase

from linbound.net.drops import DropReason
from linbound.net.route import Carrier, Route
from linbound.net.trust import Trust
from linbound.netgame.client import NetgameClient, TurnedAway
from linbound.netgame.codec import Control, Direction, PlayerAction
from tests.support.daemons import launch_daemon, scratch_folder, start_daemon
from tests.support.proxy import Proxy
from tests.support.sockets import Socket
from tests.support.waiting import until


class ServiceTestCase(TestCase):
    timeout = 60

    def start(self, *overrides):
        """Serve a map with two free tiles, side by side."""
        duel = scratch_folder(self) / "duel.txt"
        duel.write_text("..########\n" + "##########\n" * 9)
        settings = ["enabled=yes", "turn_ms=15", f"map={duel}", *overrides]
        self.daemon = start_daemon(self, *(f"netgame.{each}" for each in settings))
        self.service = self.daemon.getServiceNamed("netgame")
        self.port = self.service.listeners.port

    async def connect(self, carrier, port=None, **options):
        trust = Trust(pins=scratch_folder(self) / "pins")
        route = Route(
            "127.0.0.1", port or self.port, carrier, trust, self.service.listeners.tls_port
        )
        client = NetgameClient(reactor, route, **options)
        await client.connect()
        self.addCleanup(client.close)
        return client

    def keep_connected(self, client):
        running = Deferred.fromCoroutine(client.stay_connected())
        self.addCleanup(running.addErrback(lambda failure: failure.trap(CancelledError)).cancel)


class DuelTests(ServiceTestCase):
    async def duel(self, carrier, mode):
        self.start(f"sync={mode}")
        clients = [await self.connect(carrier), await self.connect(carrier)]
        await until(lambda: all(client.pilot.pose for client in clients))
        winner, loser = sorted((client.pilot for client in clients), key=lambda pilot: pilot.pose)
        winner.steer(Direction.EAST, reactor.seconds())
        winner.press(PlayerAction.SHOOT, reactor.seconds())
        await until(lambda: loser.pose is None)
        self.assertEqual(winner.pose, (0, Direction.EAST))
        clients[0].link.send(Control.BYE.encode())
        await until(lambda: clients[0].pilot.refusal is Control.END)
        await self.daemon.stopService()
        await until(lambda: clients[1].pilot.refusal is Control.END)

    async def test_udp(self):
        """Over plain UDP, one player shoots another, and BYE and shutdown each bring END."""
        await self.duel(Carrier.PLAIN, "immediate")

    async def test_dtls(self):
        """The same over DTLS, with rollback."""
        await self.duel(Carrier.DTLS, "rollback")

    async def test_tls(self):
        """The same over TLS, in lockstep."""
        await self.duel(Carrier.TLS, "lockstep")


class FaultTests(ServiceTestCase):
    async def test_unproven_address(self):
        """Whoever must encrypt gets one byte for one, and no subscription."""
        self.start("plaintext_from=none")
        answer, _ = await Socket(self).ask(b"\x01", ("127.0.0.1", self.port))
        self.assertEqual((answer, self.service.server.subscribers), (b"\x09", {}))
        with self.assertRaisesRegex(TurnedAway, "encrypt"):
            await self.connect(Carrier.PLAIN)

    def test_anywhere(self):
        """`anywhere` does not open plaintext to the internet."""
        self.start("plaintext_from=anywhere")
        admitted = self.service.listeners._carriers.services["netgame"].plaintext_from
        self.assertIn(ip_address("192.168.0.1"), admitted)
        self.assertNotIn(ip_address("203.0.113.1"), admitted)

    async def test_full(self):
        """With no room to play or to watch, a client is told so."""
        self.start("max_spectators=1")
        for _ in range(3):
            await self.connect(Carrier.PLAIN)
        with self.assertRaisesRegex(TurnedAway, "full"):
            await self.connect(Carrier.DTLS)

    async def test_flood(self):
        """Junk is counted, and those who play keep playing."""
        self.start()
        pilot, flooder = (await self.connect(Carrier.DTLS)).pilot, Socket(self)
        await until(lambda: pilot.pose)
        for burst in range(1, 11):
            for size in range(100):
                flooder.send(b"\xff" * size, ("127.0.0.1", self.port))
            await until(lambda n=burst: self.daemon.drops.totals[DropReason.MALFORMED] == 100 * n)
        pilot.steer(Direction.WEST, reactor.seconds())
        await until(lambda: pilot.state.board[pilot.pose.position] == 0x0D)

    async def test_rebinding(self):
        """On a lossy path, a client whose NAT forgets it dials again and plays on."""
        self.start("map=none")
        proxy = Proxy(self, self.port, loss=0.1)
        client = await self.connect(Carrier.DTLS, proxy.port, silence=0.5)
        self.keep_connected(client)
        await until(lambda: client.pilot.pose)
        old = client.link
        proxy.rebind()
        await until(lambda: client.link not in (None, old) and client.pilot.pose)
        self.assertIn(client.pilot.player, self.service.server.arenas[0].holders)

    async def test_restart(self):
        """A client outlives a restart of the daemon."""
        self.start()
        client = await self.connect(Carrier.PLAIN)
        self.keep_connected(client)
        await self.daemon.stopService()
        await until(lambda: client.link is None)
        self.start(f"port={self.port}")
        await until(lambda: client.link and client.pilot.pose)
        self.assertEqual(len(self.service.server.subscribers), 1)

    async def test_sigterm(self):
        """SIGTERM to twistd brings END."""
        process = launch_daemon(self, scratch_folder(self), "netgame.enabled=yes")
        port = int((await process.expect(r"netgame listens on UDP \S+:(\d+)[,;]"))[1])
        socket = Socket(self)
        place, _ = await socket.ask(b"\x01", ("127.0.0.1", port))
        self.assertEqual(place[:2], b"\x05\x00")
        await process.stop()
        self.assertNotIn("Traceback", process.output)
        while (datagram := (await socket.receive())[0])[0] == 6:
            pass
        self.assertEqual(datagram, b"\x09")

"""Both ends and the rendezvous on loopback, where each LAN is a pair of ports."""

from twisted.internet import reactor
from twisted.internet.defer import CancelledError, Deferred, DeferredQueue
from twisted.trial.unittest import TestCase

from linbound.net.broadcast import Broadcast
from linbound.net.dialing import Unreachable
from linbound.winter.bridge import bridge_socket, codec, guest, host
from linbound.winter.bridge.invitation import Invitation
from linbound.winter.bridge.tunnel import Bridge
from linbound.winter.codec import (
    AnnounceMessage,
    HitMessage,
    LoseMessage,
    ShootMessage,
    decode,
    encode,
)
from linbound.winter.lan import Lan
from tests.support.daemons import start_daemon
from tests.support.sockets import Socket
from tests.support.waiting import until
from tests.winter.support import LOOPBACK_BROADCAST, Inbox, free_port, new_drops

SHOT, HIT = (kind(b"north", b"Ann", 1, 2) for kind in (ShootMessage, HitMessage))


def new_lan():
    return Lan(LOOPBACK_BROADCAST, free_port(), free_port())


class End:
    """A running end of a bridge."""

    def __init__(self, test, invitation, lan, main):
        self.reports, self.drops = DeferredQueue(), new_drops()
        bridge = Bridge(reactor, invitation, lan, self.drops, self.reports.put, keepalive=0.25)
        self.running = Deferred.fromCoroutine(main(bridge))
        test.addCleanup(self.stop)

    def stop(self):
        self.running.addErrback(lambda failure: failure.trap(CancelledError)).cancel()


class BridgeTests(TestCase):
    timeout = 30

    def setUp(self):
        self.north, self.south = new_lan(), new_lan()
        self.start_rendezvous(port=0)

    def start_rendezvous(self, port):
        self.daemon = start_daemon(self, "rendezvous.enabled=yes", f"rendezvous.port={port}")
        self.port = self.daemon.getServiceNamed("rendezvous").listeners.port

    async def host(self, lan, invitation):
        ready = Deferred()
        end = End(self, invitation, lan, lambda b: host.host(b, lambda: ready.callback(None)))
        await ready
        return end

    async def join(self, lan, invitation):
        end = End(self, invitation, lan, guest.join)
        end.way = await end.reports.get()
        return end

    async def bridge(self, hosting, joining):
        self.invitation = Invitation("127.0.0.1", self.port)
        ends = await self.host(hosting, self.invitation), await self.join(joining, self.invitation)
        self.assertIn("joined", await ends[0].reports.get())
        return ends

    def archer(self, lan):
        inbox = Inbox()
        inbox.link = lan.link(reactor, inbox, new_drops())
        self.addCleanup(inbox.link.close)
        return inbox

    def broadcast(self, port, *datagrams):
        sender = Broadcast(LOOPBACK_BROADCAST, port, new_drops())
        self.addCleanup(sender.close)
        for datagram in datagrams:
            sender.send(datagram)

    def server(self):
        self._server = getattr(self, "_server", None) or Socket(
            self, LOOPBACK_BROADCAST, self.north.port
        )
        return self._server

    async def assert_carries(self, shot=SHOT):
        """A shot reaches the north, and an answer to its source comes back to the shooter."""
        server, archer = self.server(), Socket(self)
        archer.send(encode(shot), ("127.0.0.1", self.south.port))
        datagram, source = await server.receive()
        self.assertEqual(decode(datagram), shot)
        answer = HitMessage(shot.game, shot.name, shot.x, shot.y)
        server.send(encode(answer), source)
        self.assertEqual(decode((await archer.receive())[0]), answer)

    async def test_direct(self):
        """Messages of the largest size cross both ways."""
        _, south = await self.bridge(self.north, self.south)
        self.assertEqual(south.way, "Joined 127.0.0.1 directly.")
        await self.assert_carries(ShootMessage(b"g", bytes(2033), 1, 2))

    async def test_relayed(self):
        """They cross through the relay too, which sees nothing of them, and may restart."""
        seen, send = [], bridge_socket.BridgeSocket.send

        def only_to_the_rendezvous(socket, datagram, endpoint):
            if endpoint.port == self.port:
                seen.append(datagram)
                send(socket, datagram, endpoint)

        self.patch(bridge_socket.BridgeSocket, "send", only_to_the_rendezvous)
        self.patch(guest, "PUNCH_SECONDS", 0.1)
        _, south = await self.bridge(self.north, self.south)
        self.assertIn("relay", south.way)
        await self.daemon.stopService()
        self.start_rendezvous(self.port)
        await until(lambda: len(self.daemon.getServiceNamed("rendezvous").server) == 2)
        await until(lambda: south.reports.pending[-1:] in ([], [south.way]))
        await self.assert_carries(ShootMessage(b"g", b"Ann" * 677 + b"ie", 1, 2))
        for secret in b"winter", b"AnnAnn", self.invitation.secret:
            self.assertNotIn(secret, b"".join(seen))

    async def test_only_winter(self):
        """Junk, cells off the field and messages going the wrong way stay on their own LAN."""
        ends = await self.bridge(self.north, self.south)
        server, archer = self.server(), self.archer(self.south)
        far_shot, far_zombie = (
            encode(kind(b"g", b"A", 0, 30)) for kind in (ShootMessage, AnnounceMessage)
        )
        self.broadcast(self.south.port, b"junk", far_shot, encode(HIT), encode(SHOT))
        self.broadcast(self.north.broadcast_port, b"junk", far_zombie, encode(SHOT), encode(HIT))
        self.assertEqual((decode((await server.receive())[0]), await archer.next()), (SHOT, HIT))
        for end in ends:
            for reason in "malformed", "off_field", "unexpected":
                self.assertEqual(end.drops.totals[reason], 1)

    async def test_ring(self):
        """With a bridge each way between two LANs, a message goes round once and is dropped."""
        north_host, _ = await self.bridge(self.north, self.south)
        _, north_guest = await self.bridge(self.south, self.north)
        archer = self.archer(self.south)
        self.broadcast(self.north.port, encode(SHOT))
        self.broadcast(self.north.broadcast_port, encode(HIT))
        await until(lambda: north_guest.drops.totals["duplicate"])
        await until(lambda: north_host.drops.totals["duplicate"])
        self.broadcast(self.north.broadcast_port, encode(LoseMessage(b"north")))
        self.assertEqual([await archer.next(), await archer.next()], [HIT, LoseMessage(b"north")])
        self.assertEqual(north_guest.drops.totals["duplicate"], 1)

    async def test_several_guests(self):
        """One invitation serves several networks, and a guest that restarts gets in at once."""
        _, south = await self.bridge(self.north, self.south)
        east = new_lan()
        await self.join(east, self.invitation)
        south.stop()
        await self.join(self.south, self.invitation)
        await self.assert_carries()
        archers = [self.archer(lan) for lan in (east, self.south)]
        self.broadcast(self.north.broadcast_port, encode(LoseMessage(b"north")))
        self.assertEqual(
            [await each.next(LoseMessage) for each in archers], [LoseMessage(b"north")] * 2
        )

    async def test_host_moves(self):
        """A guest that loses its host finds it at its new address."""
        north, south = await self.bridge(self.north, self.south)
        north.stop()
        self.assertIn("Lost the host", await south.reports.get())
        await self.host(self.north, self.invitation)
        self.assertIn("Joined", await south.reports.get())
        await self.assert_carries()

    async def assert_cannot_join(self, invitation, cause):
        running = End(self, invitation, self.south, guest.join).running
        self.assertIn(cause, str(await self.assertFailure(running, Unreachable)))

    async def test_nobody_there(self):
        """A guest is told whether the host or the rendezvous is missing."""
        await self.assert_cannot_join(Invitation("127.0.0.1", self.port), "Nobody is hosting")
        self.patch(bridge_socket, "RETRY_SECONDS", 0.01)
        await self.assert_cannot_join(Invitation("127.0.0.1", Socket(self).port), "No answer")

    async def test_busy_port(self):
        """A guest beside a winter server is told to stop it."""
        Socket(self, port=self.south.port)
        await self.assert_cannot_join(Invitation("127.0.0.1", self.port), "Stop this machine's")

    async def test_other_version(self):
        """A rendezvous of another version is named as the cause."""
        newer = Socket(self)
        invitation = Invitation("127.0.0.1", newer.port)
        refusal = codec.BridgeMessage(codec.BridgeKind.WRONG_VERSION, invitation.meeting, version=2)
        newer.receive().addCallback(lambda heard: newer.send(refusal.encode(), heard[1]))
        await self.assert_cannot_join(invitation, "another version")

"""Faults that every game must outlast, on every carrier that they can strike."""

import errno
import signal
import socket
import struct
import sys
from itertools import product

from twisted.internet import reactor
from twisted.internet.defer import DeferredQueue
from twisted.trial.unittest import TestCase

from benchmarks.trials.routes import WebRoute, open_client
from linbound.client import Carrier, Disconnected, Trust
from linbound.client.greeting import HELLO
from linbound.net.drops import DropReason
from linbound.net.peer import Receiver
from linbound.net.route import Route
from linbound.netgame.codec import Control, StateMessage, decode
from linbound.winter.bridge import codec as bridge
from linbound.winter.codec import ShootMessage, SubscribeMessage, encode
from linbound.wire.envelope import MAX_DATAGRAM
from linbound.wire.lobby_events import Chat, Presence
from linbound.wire.match_events import Shot
from tests.support.daemons import (
    TWISTD,
    connect_client,
    launch_daemon,
    scratch_folder,
    spawn_daemon,
    start_daemon,
    start_match,
)
from tests.support.proxy import Proxy
from tests.support.sockets import Socket
from tests.support.waiting import until
from tests.support.world import logged_in
from tests.test_daemon import JUMPING_TWISTD

HOST = "127.0.0.1"
GREETINGS = {
    "linbound": HELLO,
    "netgame": Control.PLAY.encode(),
    "winter": encode(SubscribeMessage(b"")),
}
CARRIERS = "udp", "dtls", "tls", "ws", "wss"
SETTINGS = (
    *(f"{section}.enabled=yes" for section in ("netgame", "winter", "web")),
    "netgame.turn_ms=20",
    "winter.step_ms=20",
)
# twistd, in a process that loses ten minutes at each SIGUSR2.
STALLING_TWISTD = """
import signal, time
real, lost = time.monotonic, []
time.monotonic = lambda: real() + 600 * len(lost)
signal.signal(signal.SIGUSR2, lambda *_: lost.append(print("stalled", flush=True)))
from twisted.scripts.twistd import run; run()
"""


class Inbox(Receiver):
    def __init__(self):
        self.queue = DeferredQueue()

    def datagram_received(self, peer, datagram, now):
        self.queue.put(datagram)

    async def news(self):
        """The next datagram to come, not one that came earlier."""
        self.queue.pending.clear()
        return await self.queue.get()


class FaultTests(TestCase):
    timeout = 60

    def serve(self, *settings):
        self.daemon = start_daemon(self, *SETTINGS, *settings)
        self.drops = self.daemon.drops.totals

    def listeners(self, game):
        lobby = game == "linbound"
        return (self.daemon.linbound if lobby else self.daemon.getServiceNamed(game)).listeners

    def route(self, game, carrier, host=HOST, port=None):
        web, ports = self.daemon.getServiceNamed("web"), self.listeners(game)
        trust, port = Trust(self.daemon.certificate_store.pair.fingerprint), port or ports.port
        return {
            "udp": Route(host, port, Carrier.PLAIN),
            "dtls": Route(host, port, Carrier.DTLS, trust),
            "tls": Route(host, port, Carrier.TLS, trust, ports.tls_port),
            "ws": WebRoute(host, web.port, Carrier.PLAIN, game=game),
            "wss": WebRoute(host, web.tls_port, Carrier.TLS, game=game),
        }[carrier]

    async def greet(self, game, route):
        inbox = Inbox()
        link = await route.dial(reactor, route.host, inbox)
        self.addCleanup(self.hang_up, link)
        link.send(GREETINGS[game])
        await inbox.queue.get()
        return link, inbox

    async def hang_up(self, link):
        link.close()
        if link.carrier in ("ws", "wss"):
            await link.lost

    async def client(self, carrier, guest=None, **options):
        client = await open_client(reactor, self.route("linbound", carrier, **options))
        self.addCleanup(self.hang_up, client.connection.link)
        self.addCleanup(client.drop)
        if guest:
            await client.log_in_as_guest(guest)
        return client

    async def test_crash_and_return(self):
        """A player who crashes and comes back by any carrier has one entry, and the same seat."""
        self.serve()
        ann = await self.client("udp", "ann")
        await start_match(ann, await self.client("udp", "bob"))
        ticket, match = ann.ticket, ann.match.id
        for carrier in CARRIERS:
            ann.drop()
            ann = await self.client(carrier)
            await ann.log_in_by_ticket("ann", ticket)
            self.assertEqual(
                (ann.match.id, len(logged_in(self.daemon.linbound.server))), (match, 2)
            )

    async def test_closed_stream(self):
        """On every carrier that can say so, the room hears that a player's path has closed."""
        self.serve()
        owner = await self.client("udp", "owner")
        room = await owner.create_room("den")
        for carrier in "dtls", "tls", "ws", "wss":
            other = await self.client(carrier, f"on-{carrier}")
            await other.join_room(room.number)
            connection = logged_in(self.daemon.linbound.server)[other.login].connection
            other.drop()
            self.assertEqual(await owner.next_event(Presence), Presence(other.login, False))
            self.assertTrue(connection.peer.closed)

    async def test_stall(self):
        """A shot that waits in the socket through a stall of ten minutes is played."""
        command = [sys.executable, "-c", STALLING_TWISTD, *TWISTD[3:]]
        daemon = await spawn_daemon(self, scratch_folder(self), command=command)
        ann, bob = [await connect_client(self, daemon.port, name) for name in ("ann", "bob")]
        await start_match(ann, bob)
        await ann.until(lambda: ann.match.turn)
        player = ann if ann.match.turn.login == "ann" else bob
        await player.wait_for_turn()
        daemon.transport.signalProcess(signal.SIGUSR2)
        await daemon.expect("stalled")
        await player.shoot(500, 90)
        self.assertEqual((await ann.next_event(Shot)).sender, player.login)

    async def test_several_addresses(self):
        """A client of 127.0.0.2, which hears no other source, gets answers and later news."""
        self.serve("daemon.interface=all")
        for game, carrier in product(GREETINGS, ("udp", "dtls")):
            link, inbox = await self.greet(game, self.route(game, carrier, "127.0.0.2"))
            if game == "linbound":
                link.send(HELLO)
            self.assertTrue(await inbox.news())

    async def test_dead_neighbours(self):
        """ICMP errors and resets from those who have vanished cost the others no news."""
        self.serve()
        for game in "netgame", "winter":
            _, inbox = await self.greet(game, self.route(game, "udp"))
            for carrier in "udp", "dtls":
                proxy = Proxy(self, self.listeners(game).port)
                await self.greet(game, self.route(game, carrier, port=proxy.port))
                await proxy._stop()
            for carrier in "ws", "wss":
                link, _ = await self.greet(game, self.route(game, carrier))
                link._socket.transport.abortConnection()
            link, _ = await self.greet(game, self.route(game, "tls"))
            tcp = link.transport.getHandle()
            tcp.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            link.close()
            await inbox.news()
            news = [await inbox.queue.get() for _ in range(5)]
            if game == "netgame":
                turns = [each.timestamp for each in map(decode, news)]
                self.assertEqual(turns, list(range(turns[0], turns[0] + 5)))
        self.assertEqual(self.drops[DropReason.RECEIVER_FAILED], 0)

    async def test_full_send_buffer(self):
        """When sends fail in the middle of a broadcast, everyone still hears it."""
        self.serve()
        clients = [await self.client(each, f"p{n}") for n, each in enumerate(["udp", "dtls"] * 2)]
        errors, sendmsg = [errno.EAGAIN, errno.ENOBUFS], socket.socket.sendmsg

        def choking(udp, *arguments):
            if errors:
                raise OSError(errors.pop(), "full")
            return sendmsg(udp, *arguments)

        socket.socket.sendmsg = choking
        self.addCleanup(delattr, socket.socket, "sendmsg")
        await clients[0].say("hello")
        for client in clients[1:]:
            self.assertEqual((await client.next_event(Chat)).text, "hello")
        self.assertEqual(self.drops[DropReason.SEND_FAILED], 2)

    async def test_wall_clock_jumps(self):
        """The small games neither stall nor forget subscribers when the clock jumps an hour."""
        command = [sys.executable, "-c", JUMPING_TWISTD, *TWISTD[3:]]
        daemon = launch_daemon(self, scratch_folder(self), *SETTINGS, command=command)
        inboxes = []
        for game in "netgame", "winter":
            port = int((await daemon.expect(rf"{game} listens on UDP \S+:(\d+)[,;]"))[1])
            inboxes.append((await self.greet(game, Route(HOST, port, Carrier.PLAIN)))[1])
        for _ in range(2):
            daemon.transport.signalProcess(signal.SIGUSR2)
            for _ in range(5):
                board, _ = [await inbox.news() for inbox in inboxes]
                self.assertIsInstance(decode(board), StateMessage)

    async def test_small_mtu(self):
        """The largest LinBound datagram is within 1,200 bytes inside DTLS too."""
        self.serve()
        proxy = Proxy(self, self.listeners("linbound").port)
        await self.client("dtls", "ann", port=proxy.port)
        (connection,) = self.daemon.linbound.server.manager.connections.values()
        proxy.captured.clear()
        connection.peer.send(bytes(MAX_DATAGRAM))
        await until(lambda: any(len(each) > MAX_DATAGRAM for each in proxy.captured))
        self.assertLessEqual(max(map(len, proxy.captured)), 1200)

    async def test_shutdown(self):
        """Players of LinBound and of netgame are told on every carrier."""
        self.serve()
        clients = [await self.client(carrier, f"on{carrier}") for carrier in CARRIERS]
        pilots = [await self.greet("netgame", self.route("netgame", each)) for each in CARRIERS]
        for client in clients:
            client.wait_for_restart = False
        await self.daemon.stopService()
        for client in clients:
            with self.assertRaises(Disconnected) as caught:
                await client.until(lambda: False)
            self.assertEqual(caught.exception.reason, "shutdown")
        for _, inbox in pilots:
            while await inbox.queue.get() != Control.END.encode():
                pass

    async def test_game_raises(self):
        """On every carrier an exception costs one datagram, and the same link goes on."""
        self.serve("winter.step_ms=60000")
        winter = self.daemon.getServiceNamed("winter").server
        receive = winter.datagram_received

        def raising(peer, datagram, now):
            if datagram == b"raise":
                raise ZeroDivisionError
            receive(peer, datagram, now)

        self.patch(winter, "datagram_received", raising)
        for carrier in CARRIERS:
            link, inbox = await self.greet("winter", self.route("winter", carrier))
            link.send(b"raise")
            link.send(encode(ShootMessage(b"winter", carrier.encode(), 9, 29)))
            self.assertIn(carrier.encode(), await inbox.news())
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), len(CARRIERS))

    async def test_services_do_not_answer_each_other(self):
        """No service answers what it, or any other, says to a stranger."""
        self.serve("rendezvous.enabled=yes", "rendezvous.port=0")
        ports = {game: self.listeners(game).port for game in GREETINGS}
        ports["rendezvous"] = self.daemon.getServiceNamed("rendezvous").listeners.port
        host = bridge.BridgeMessage(bridge.BridgeKind.HOST, bytes(16), bytes(16)).encode()
        questions = [*GREETINGS.items(), ("rendezvous", host), ("netgame", Control.HI.encode())]
        questions += [
            ("netgame", Control.BYE.encode()),
            ("linbound", b"LB" + b"\1" * 16 + bytes(8)),
        ]
        questions += [("linbound", bare) for bare in (b"\x7b\0", b"\x08\0", b"\xff\0")]
        answers = [(await Socket(self).ask(ask, (HOST, ports[to])))[0] for to, ask in questions]
        for service, greeting in (*GREETINGS.items(), ("rendezvous", host)):
            other_server, witness = Socket(self), Socket(self)
            for answer in answers:
                other_server.send(answer, (HOST, ports[service]))
            for _ in range(2):  # Order is kept, so any answer has come by then.
                await witness.ask(greeting, (HOST, ports[service]))
            self.assertEqual(other_server.queue.pending, [], service)

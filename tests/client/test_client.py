"""The client's methods, against a real daemon."""

import signal
import socket

from twisted.internet import reactor
from twisted.internet.defer import CancelledError, Deferred, gatherResults
from twisted.logger import capturedLogs
from twisted.trial.unittest import TestCase

from linbound.client import Disconnected, Refusal, Scope, Status, Unreachable, connect, discover
from linbound.wire.lobby_events import Chat, PlayerInfo
from linbound.wire.match_events import Skipped
from tests.support.daemons import (
    connect_client,
    scratch_folder,
    spawn_daemon,
    start_daemon,
    start_match,
)
from tests.support.proxy import Proxy

PASSWORD = "correct horse"
UNKNOWN_CODE = 199


class ClientTestCase(TestCase):
    timeout = 60

    def serve(self, *overrides):
        self.port = start_daemon(self, *overrides).linbound.listeners.port

    async def guests(self, *names):
        self.serve()
        return [await connect_client(self, self.port, name) for name in names]

    async def assert_refused(self, status, request):
        with self.assertRaises(Refusal) as caught:
            await request
        self.assertEqual(caught.exception.status, status)
        self.assertTrue(caught.exception.sentence)

    def resolve_to(self, *hosts):
        usual = socket.getaddrinfo

        def look_up(name, *arguments, **options):
            if name != "localhost":
                return usual(name, *arguments, **options)
            if not hosts:
                raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
            return [usual(host, *arguments, **options)[0] for host in hosts]

        self.patch(socket, "getaddrinfo", look_up)


class ConnectingTests(ClientTestCase):
    async def test_localhost(self):
        """`localhost` finds a daemon that has only IPv4, and the client learns its name."""
        self.serve("daemon.name=Attic")
        client = await connect_client(self, self.port, host="localhost")
        self.assertEqual(client.server.name, "Attic")
        self.assertGreater(await client.ping(), 0)

    async def test_several_addresses(self):
        """Any address of a name may be the one that answers, and the rest leave nothing behind."""
        self.serve()
        self.resolve_to("::1", "127.0.0.1", "127.0.0.2")
        client = await connect_client(self, self.port, host="localhost")
        self.assertEqual(str(client.connection.link.address), "127.0.0.1")

    async def test_refusal_beats_silence(self):
        """A server's refusal is raised without waiting for the name's other addresses."""
        self.serve("daemon.plaintext_from=none")
        self.resolve_to("127.0.0.1", "127.0.0.2")
        connecting = connect(reactor, "localhost", self.port, carrier="plain", timeout=3600)
        await self.assert_refused(Status.FORBIDDEN, connecting)

    async def test_unknown_host(self):
        """A name that has no address, or cannot be a name, is Unreachable."""
        self.resolve_to()
        for host in "localhost", "a..b":
            with self.assertRaisesRegex(Unreachable, "Cannot find the host"):
                await connect(reactor, host, 1)

    async def test_bad_port(self):
        """A port out of range is refused, not wrapped around."""
        self.serve()
        with self.assertRaisesRegex(ValueError, "1 to 65535"):
            await connect(reactor, "127.0.0.1", self.port + 65536)

    async def test_silence(self):
        """A port that never answers is Unreachable, by its address."""
        self.serve()
        port = Proxy(self, self.port, loss=1).port
        with self.assertRaisesRegex(Unreachable, f"No answer from 127.0.0.1:{port}"):
            await connect(reactor, "127.0.0.1", port, timeout=0.05)

    async def test_cancel(self):
        """A cancelled connect raises CancelledError, and leaves the reactor clean."""
        self.serve()
        connecting = Deferred.fromCoroutine(connect(reactor, "127.0.0.1", self.port))
        connecting.cancel()
        with self.assertRaises(CancelledError):
            await connecting

    async def test_discover(self):
        """A broadcast finds a daemon once; neither that nor connecting writes to the log."""
        self.serve("daemon.interface=0.0.0.0", "daemon.name=Attic")
        with capturedLogs() as logged:
            (found,) = await discover(reactor, "127.255.255.255", self.port)
            await (await connect_client(self, found.port, host=found.host)).log_out()
        self.assertEqual((found.host, found.port), ("127.0.0.1", self.port))
        self.assertEqual(found.info.name, "Attic")
        self.assertEqual(logged, [])


class AccountTests(ClientTestCase):
    async def test_password(self):
        """An account is registered and opened, and a new password ends the old one and tickets."""
        self.serve()
        async with await connect_client(self, self.port) as ann:
            await ann.register("Ann", PASSWORD)
            self.assertIsNone(ann.login)
            await self.assert_refused(Status.NOT_FOUND, ann.log_in("nobody", PASSWORD))
            await ann.log_in("ANN", PASSWORD)
            login, ticket = ann.login, ann.ticket
            await ann.change_password(PASSWORD, "battery staple")
        self.assertEqual((login, ann.ticket, ann.ended.reason), ("Ann", None, "logout"))
        again = await connect_client(self, self.port)
        await self.assert_refused(Status.FORBIDDEN, again.log_in_by_ticket("ann", ticket))
        await self.assert_refused(Status.FORBIDDEN, again.log_in("ann", PASSWORD))
        await again.log_in("ann", "battery staple")

    async def test_guest_registers(self):
        """A guest that registers goes by its new name."""
        ann, bob = await self.guests("guest", "bob")
        await ann.register("ann", PASSWORD)
        self.assertEqual((ann.login, (await bob.player_info("ann")).login), ("ann", "ann"))

    async def test_log_out(self):
        """Logging out ends iteration after the unread events, keeps the ticket, and may repeat."""
        (ann,) = await self.guests("ann")
        await ann.log_out()
        await ann.log_out()
        self.assertEqual([type(event) async for event in ann], [PlayerInfo])
        with self.assertRaises(Disconnected):
            await ann.ping()
        again = await connect_client(self, self.port)
        await again.log_in_by_ticket("ann", ann.ticket)
        self.assertEqual(again.login, "ann")

    async def test_replaced(self):
        """A replaced client ends for good, and iterating says why."""
        (ann,) = await self.guests("ann")
        second = await connect_client(self, self.port)
        await second.log_in_by_ticket("ann", ann.ticket)
        with self.assertRaises(Disconnected) as caught:
            async for _ in ann:
                pass
        self.assertEqual((caught.exception.reason, ann.ended), ("replaced", caught.exception))

    async def test_restart(self):
        """After the daemon crashes and returns, the client logs in again by itself."""
        state = scratch_folder(self)
        daemon = await spawn_daemon(self, state)
        ann = await connect_client(self, daemon.port, "ann")
        await ann.create_room("attic")
        await daemon.stop(signal.SIGKILL)
        await spawn_daemon(self, state, f"linbound.port={daemon.port}")
        with self.assertRaisesRegex(Disconnected, "reset"):
            await ann.ping()
        self.assertEqual((await ann.player_info()).login, "ann")
        self.assertEqual((ann.room.owner, ann.ended), ("ann", None))


class LobbyTests(ClientTestCase):
    async def test_chat(self):
        """Overlapping requests keep their order, to a scope or to a login."""
        ann, bob = await self.guests("ann", "bob")
        lines = [("CHANNEL", "héllo"), ("bob", "psst"), (Scope.SERVER, "all")]
        await gatherResults([Deferred.fromCoroutine(ann.say(text, to)) for to, text in lines])
        for to, text in lines:
            self.assertEqual(await bob.next_event(Chat), Chat(to, "ann", text))

    async def test_unsendable(self):
        """What the protocol cannot carry raises ValueError, and the connection goes on."""
        (ann,) = await self.guests("ann")
        for text, to in ("a\x03b", "ann"), ("x" * 1000, "ann"), ("hi", "x" * 256):
            with self.assertRaises(ValueError):
                await ann.say(text, to)
        await self.assert_refused(Status.INVALID, ann.request(UNKNOWN_CODE))

    async def test_failing_listener(self):
        """A listener that raises is logged, and the next one still hears the event."""
        (ann,) = await self.guests("ann")
        heard = []
        ann.listeners += [lambda event: 1 / 0, heard.append]
        await ann.say("hi")
        self.assertEqual(heard, [Chat("CHANNEL", "ann", "hi")])
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)

    async def test_room(self):
        """Both members' views follow a room as it is joined, arranged, handed over and left."""
        ann, bob = await self.guests("ann", "bob")
        room = await ann.create_room("attic", "key")
        self.assertEqual([row.name for row in await bob.list_rooms()], ["attic"])
        self.assertEqual(await bob.list_rooms(1), [])
        await self.assert_refused(Status.FORBIDDEN, bob.join_room(room.number))
        view = await bob.join_room(room.number, "key")
        self.assertFalse(view.can_start)
        await ann.configure_room(side="B", team_size=2)
        await ann.take_seat("B", ready=False)
        await bob.take_seat("A")
        await ann.until(lambda: room.can_start)
        self.assertEqual((view, view.settings.side), (room, "B"))
        await ann.hand_over("bob")
        await ann.leave_room()
        await bob.until(lambda: "ann" not in view.seats)
        self.assertEqual((ann.room, view.owner), (None, "bob"))

    async def test_outside_a_room(self):
        """What needs a room or a match is refused without one."""
        (ann,) = await self.guests("ann")
        for method in ann.take_seat, ann.configure_room, ann.terrain, ann.skip, ann.start_match:
            await self.assert_refused(Status.INVALID, method())
        await self.assert_refused(Status.NOT_FOUND, ann.fetch_mask("atlantis"))
        self.assertFalse(await ann.wait_for_turn())

    async def test_cancelled_requests(self):
        """A cancelled request is still carried out, and the client's state follows."""
        (ann,) = await self.guests(None)

        async def abandon(request):
            waiting = Deferred.fromCoroutine(request)
            waiting.cancel()
            self.failureResultOf(waiting, CancelledError)
            await ann.ping()

        await abandon(ann.log_in_as_guest("ann"))
        await abandon(ann.next_event(Chat))
        await abandon(ann.create_room("attic"))
        self.assertEqual((ann.login, ann.room.owner), ("ann", "ann"))
        await abandon(ann.leave_room())
        self.assertIsNone(ann.room)

    async def test_turns(self):
        """Players walk, skip and shoot in turn, see the crater, and win when the other leaves."""
        ann, bob = await self.guests("ann", "bob")
        await start_match(ann, bob)
        self.assertEqual(set(ann.match.positions), {"ann", "bob"})
        match = await bob.wait_for_match()
        await bob.until(lambda: match.turn)
        first, second = (ann, bob) if match.turn.login == "ann" else (bob, ann)
        await self.assert_refused(Status.INVALID, second.shoot(100, 90))
        self.assertTrue(await first.wait_for_turn())
        position = await first.walk(match.positions[first.login].x + 1)
        self.assertEqual(first.match.positions[first.login], position)
        await first.skip()
        self.assertEqual(await second.next_event(Skipped), Skipped(first.login))
        await second.wait_for_turn()
        await second.shoot(0, 90)
        await second.until(lambda: second.match.craters)
        crater, terrain = second.match.craters[0], await second.terrain()
        self.assertGreater(terrain.floor(crater.x, crater.y), crater.y + crater.radius)
        await first.leave_room()
        await second.until(lambda: second.match.results)
        self.assertFalse(await second.wait_for_turn())
        self.assertEqual([p.login for p in second.match.results.players if p.won], [second.login])

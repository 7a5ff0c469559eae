"""A failing store, a failing handler, shutdown, floods, and servers that talk to each other."""

import gc
from random import Random

from linbound.battle.match import Battle
from linbound.server.sessions import manager
from linbound.server.sessions.connection import Connection
from linbound.store import accounts
from linbound.store.errors import StoreError
from linbound.wire.codes import Code, Status
from linbound.wire.request import REQUESTS
from tests.server.support import ServerTestCase
from tests.support.world import PASSWORD, World, datagram, hello, message, messages_in

DISK_FULL = StoreError("database or disk is full")


def broken(*args):
    raise ZeroDivisionError


class StoreTests(ServerTestCase):
    def test_request_fails(self):
        """With the store down a request gets 1 and one log line, and works once it is back."""
        client = self.world.connect()
        self.world.store.error = DISK_FULL
        self.assert_refused(client.request(Code.REGISTER, "ann", PASSWORD), Status.SERVER_FAULT)
        [line] = self.world.log
        self.assertIn("disk is full", line)
        self.world.store.error = None
        self.assertEqual(client.request(Code.REGISTER, "ann", PASSWORD).code, Status.DONE)

    def test_log_is_not_flooded(self):
        """Failures by the hundred make few log lines, and do not count as wrong passwords."""
        client = self.world.connect()
        self.world.store.error = DISK_FULL
        self.assertEqual(
            {client.request(Code.LOGIN, "ann", PASSWORD, 1).code for _ in range(200)},
            {Status.SERVER_FAULT},
        )
        self.assertLess(len(self.world.log), 30)

    def test_results_wait_for_the_commit(self):
        """150 is sent only once the result is stored, and until then nobody can play."""
        player, other = self.played_duel()
        self.world.store.hold()
        other.do(Code.LEAVE_ROOM)
        self.world.advance(60)
        self.assert_refused(player.request(Code.SKIP, response=player.prompt), Status.INVALID)
        self.assertEqual(
            (player.heard.only(Code.RESULTS), self.world.account(player.login).gold), ([], 0)
        )
        self.world.store.release()
        self.assertEqual(player.take().codes[0], Code.RESULTS)
        self.assertEqual(self.world.account(player.login).gold, 100)

    def test_results_are_retried(self):
        """A match goes on while the store is down, and its result is paid once it is back."""
        player, other = self.played_duel()
        self.world.store.error = DISK_FULL
        player.do(Code.SKIP, response=player.prompt)
        other.do(Code.LOGOUT)
        self.world.advance(100)
        self.assertEqual((player.heard.only(Code.RESULTS), len(self.world.log)), ([], 1))
        self.world.store.error = None
        self.world.advance(100)
        self.assertEqual(len(player.heard.only(Code.RESULTS)), 1)
        self.assertEqual(self.world.account(player.login).gold, 100)

    def test_return_while_results_wait(self):
        """A player who logs in again before the result is stored gets the 150 and the gold."""
        player, other = self.played_duel()
        self.world.store.error = DISK_FULL
        other.do(Code.LEAVE_ROOM)
        self.world.store.error = None
        again = self.world.return_of(player)
        self.world.advance(5)
        self.assertEqual(
            (len(again.heard.only(Code.RESULTS)), again.request(Code.PLAYER_INFO).fields[4]),
            (1, "100"),
        )


class HandlerTests(ServerTestCase):
    def test_raises(self):
        """A handler that raises, at once or after waiting, gives 1; the next request is served."""
        ann = self.world.guest("ann")

        async def broken_later(*args):
            await self.world.server.backend.transact(broken)

        routes = self.world.server.manager._dispatcher._routes
        for code, handler in (Code.ROOMS, broken), (Code.PLAYER_INFO, broken_later):
            routes[code] = REQUESTS[code], handler, True
            self.world.store.hold()
            ann.send(code)
            ann.send(Code.PING)
            self.world.store.release()
            self.assertEqual(ann.take().codes, [Status.SERVER_FAULT, Code.PONG])
            self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)

    def test_match_timer_raises(self):
        """A fault in a match's timer calls it off, costs nobody, and reopens the room."""
        player, _ = self.duel()
        self.patch(Battle, "time_out", broken)
        self.world.advance(21)
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)
        self.assertEqual(
            (player.take().codes[:2], self.world.account("ann").games),
            ([Code.NOTICE, Code.RESULTS], 0),
        )
        self.assertEqual(player.request(Code.ROOMS, 0)[0].fields[3], "waiting")


class ShutdownTests(ServerTestCase):
    def test_unfinished_match(self):
        """Everyone is told, nobody is penalised, and no timer remains."""
        clients = [*self.duel(), self.world.connect()]
        clients[2].do(Code.PING)
        self.world.shut_down()
        self.assertEqual([client.take().codes for client in clients], [[Code.CLOSED]] * 3)
        self.assertEqual({client.closed for client in clients}, {"shutdown"})
        self.assertEqual([self.world.account(name).games for name in ("ann", "bob")], [0, 0])
        self.assertEqual(self.world.clock.getDelayedCalls(), [])

    def test_pending_writes(self):
        """A result and a registration that are being written finish, and are confirmed."""
        player, other = self.played_duel()
        newcomer = self.world.connect()
        self.world.store.hold()
        other.do(Code.LEAVE_ROOM)
        newcomer.send(Code.REGISTER, "cat", PASSWORD)
        self.world.shut_down()
        self.assertEqual(
            player.heard.only(Code.RESULTS, Code.CLOSED).codes, [Code.RESULTS, Code.CLOSED]
        )
        self.assertEqual(newcomer.heard.codes, [Status.DONE, Code.CLOSED])
        self.assertEqual(self.world.account(player.login).gold, 100)

    def test_last_try(self):
        """A result that was waiting for a retry gets one more."""
        player, other = self.played_duel()
        self.world.store.error = DISK_FULL
        other.do(Code.LEAVE_ROOM)
        self.world.store.error = None
        self.world.shut_down()
        self.assertEqual(self.world.account(player.login).gold, 100)

    def test_no_new_work(self):
        """While winding down, no match starts and neither dialect gives the store more work."""
        ann, bob = self.world.guests("ann", "bob")
        self.world.room(ann, bob)
        bob.do(Code.SEAT, "B", 1)
        self.world.store.hold()
        self.world.server.wind_down()
        self.assert_refused(ann.request(Code.MATCH, "start"), Status.BUSY)
        self.assert_refused(self.world.connect().request(Code.GUEST_LOGIN, "cat", 1), Status.BUSY)
        self.assertEqual(self.world.peer().exchange(b"\nann\x03password\0"), [b"\n1\0"])
        self.assertEqual(len(self.world.store.waiting), 0)


class FloodTests(ServerTestCase):
    def setUp(self):
        super().setUp()
        self.player, _ = self.duel()

    def assert_play_goes_on(self):
        self.assertEqual(
            self.player.request(Code.SKIP, response=self.player.prompt).code, Code.SKIP
        )
        self.assertEqual(self.world.log, [])

    def test_junk_and_hellos(self):
        """Junk, hellos and unknown tokens open nothing and set no timer."""
        random, timers = Random(1), len(self.world.clock.getDelayedCalls())
        for _ in range(1000):
            junk = b"LB" + random.randbytes(50)
            self.world.peer().exchange(junk, hello(), datagram(random.randbytes(16)))
        self.assert_drops(malformed=1000, unknown_token=1000)
        self.assertEqual(len(self.world.server.manager.connections), 2)
        self.assertEqual(len(self.world.clock.getDelayedCalls()), timers)
        self.assert_play_goes_on()

    def test_connections(self):
        """Connections that never log in push out the oldest of their kind, which are freed."""
        self.patch(manager, "MAX_ANONYMOUS", 20)
        for _ in range(200):
            self.world.connect().do(Code.PING)
        gc.collect()
        outgoing = self.world.server.manager.outgoing
        alive = [o for o in gc.get_objects() if type(o) is Connection and o._wake == outgoing.add]
        self.assertEqual(len(alive), 22)
        self.assert_play_goes_on()

    def test_logins(self):
        """Logins past the hashers' queue get 5 at once, and those in it are served."""
        self.world.register("cat")
        self.world.hasher.capacity = 5
        self.world.hasher.hold()
        clients = [self.world.connect() for _ in range(50)]
        for client in clients:
            client.send(Code.LOGIN, "cat", "wrong", 1)
        self.assert_play_goes_on()
        self.world.hasher.release()
        self.assertEqual(
            [client.ends[1].code for client in clients], [Status.FORBIDDEN] * 5 + [Status.BUSY] * 45
        )


class TwoServerTests(ServerTestCase):
    def test_answers_are_not_answered(self):
        """No answer that a stranger can draw from one server is answered by another, or by it."""
        world = self.rebuild("limits.connections_per_address=1")
        ann, gone = world.guests("ann", "gone")
        gone.do(Code.LOGOUT)
        crowded = world.connect(str(ann.peer.address))
        answers = [
            *world.peer().exchange(hello(), datagram(b"?" * 16), datagram(ann.token)),
            *world.peer("203.0.113.9").exchange(hello()),
            *ann.post(message(0, Code.PING)),
            *gone.post(),
            *crowded.post(),
        ]
        self.assertEqual(
            messages_in(*answers).codes,
            [Code.SERVER_INFO, Code.PING, Status.FORBIDDEN, Code.PONG, Code.CLOSED, Status.FULL],
        )
        answers += world.peer().exchange(b"{hello\0", b"\x08\0", b"\nx\x03y\0", b"\xff\0")
        self.assertEqual(len(answers), 11)
        for server in world, World(self, seed=2):
            for address in "10.9.9.9", "203.0.113.10":
                self.assertEqual(server.peer(address).exchange(*answers), [])

    def test_mirror(self):
        """A peer that sends back whatever it gets draws only a few datagrams."""
        peer, echoed = self.world.peer(), 0
        peer.exchange(hello())
        for _ in range(100):
            unechoed, echoed = peer.received[echoed:], len(peer.received)
            peer.exchange(*unechoed)
            self.world.advance(1)
        self.assertLessEqual(len(peer.received), 2)


class UnfitRefusalTests(ServerTestCase):
    def test_unfit_sentence(self):
        """A refusal whose sentence is too long or holds 0x03 still ends its request."""
        self.world.register("ann")
        self.world.database.transact(accounts.ban, 1, "a\x03b" + "😀" * 500, None, 0)
        self.assert_refused(
            self.world.connect().request(Code.LOGIN, "ann", PASSWORD, 1), Status.BANNED
        )

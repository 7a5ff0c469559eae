"""Bounds on what one stranger can make the server do or keep."""

from linbound.server.sessions import manager
from linbound.wire.codes import Code, Status
from tests.server.support import RESET, ServerTestCase
from tests.support.world import PASSWORD, datagram, message, messages_in


class StrangerTests(ServerTestCase):
    def test_taken_name_costs_no_hash(self):
        """Registering a name that is taken is refused without the hasher."""
        self.world.register("ann")
        self.world.hasher.hold()
        self.assert_refused(
            self.world.connect().request(Code.REGISTER, "ANN", PASSWORD), Status.INVALID
        )

    def test_backlog_before_login(self):
        """A client that neither logs in nor acks is closed long before a player would be."""
        client = self.world.connect()
        client.acking = False
        while not client.closed and client.last_id < 200:
            client.send(Code.PING, "x" * 900)
        self.assertEqual(client.closed, "slow")

    def test_openings(self):
        """An address that opens and closes connections without rest is refused for a while."""

        def open_and_close():
            client = self.world.connect("10.9.9.9")
            return messages_in(*client.post(message(1, Code.LOGOUT))).codes

        self.rebuild("limits.connections_per_address=1")
        self.assertEqual([open_and_close() for _ in range(257)], [[Code.CLOSED]] * 256 + [[6]])
        self.world.advance(1)
        self.assertEqual(open_and_close(), [Code.CLOSED])

    def test_farewells_are_bounded(self):
        """With too many closed tokens to remember, none is opened until some are forgotten."""
        self.patch(manager, "MAX_FAREWELLS", 1)
        self.world.guest("ann").do(Code.LOGOUT)
        self.assertEqual(
            messages_in(*self.world.connect().post(message(1, Code.PING))).codes, [Status.FULL]
        )
        self.world.advance(62)
        self.assertEqual(self.world.connect().request(Code.PING).code, Code.PONG)


class FarewellTests(ServerTestCase):
    def setUp(self):
        super().setUp()
        self.client = self.world.guest("ann", encrypted=True)
        self.client.do(Code.LOGOUT)
        self.ack = datagram(self.client.token)

    def test_repeats(self):
        """A client that answers every 254 soon gets no more."""
        self.assertEqual(len(self.client.peer.exchange(*[self.ack] * 100)), 20)

    def test_other_paths(self):
        """A new encrypted path learns why the connection closed; a plain one gets a reset."""
        encrypted = self.world.peer(encrypted=True).exchange(self.ack)
        self.assertEqual(messages_in(*encrypted).lines, ["CLOSED ann|logout"])
        self.assertEqual(self.world.peer().exchange(self.ack), [RESET])


class PlainHTTPTests(ServerTestCase):
    def visitor(self):
        client = self.world.connect()
        client.peer.guests_only = True
        return client

    def test_accounts(self):
        """Where only guests may play, no password and no full account's ticket is accepted."""
        ann, visitor = self.world.player("ann"), self.visitor()
        self.assert_refused(visitor.request(Code.LOGIN, "ann", PASSWORD, 1), Status.FORBIDDEN)
        self.assert_refused(
            visitor.request(Code.TICKET_LOGIN, "ann", ann.ticket, 1), Status.FORBIDDEN
        )
        self.assert_refused(visitor.request(Code.REGISTER, "bob", PASSWORD), Status.FORBIDDEN)
        self.assertIsNone(ann.closed)

    def test_guests(self):
        """A guest gets in and back in, but cannot choose a password."""
        first, second = self.visitor(), self.visitor()
        first.do(Code.GUEST_LOGIN, "bob", 1)
        second.do(Code.TICKET_LOGIN, "bob", first.ticket, 1)
        self.assert_refused(second.request(Code.REGISTER, "bob", PASSWORD), Status.FORBIDDEN)


class MatchStartTests(ServerTestCase):
    overrides = ("limits.matches_per_minute=2",)

    def test_limit(self):
        """One who starts and leaves matches in a loop is made to wait."""
        ann = self.world.guest("ann")
        for _ in range(2):
            ann.do(Code.QUICK_MATCH, "computer")
            ann.do(Code.LEAVE_ROOM)
        self.assert_refused(ann.request(Code.QUICK_MATCH, "computer"), Status.BUSY)
        self.world.advance(30)
        self.assertEqual(ann.request(Code.QUICK_MATCH, "computer").code, Status.DONE)

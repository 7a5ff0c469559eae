"""Clients that ack rarely while they are on a stream."""

from linbound.server.sessions.connection import Reach
from linbound.wire.codes import Code
from tests.server.support import ServerTestCase
from tests.support.world import message, messages_in


class RelaxedStreamTests(ServerTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob = self.world.guest("ann", encrypted=True), self.world.guest("bob")
        self.ann.peer.is_stream = True
        self.ann.do(Code.RELAX_ACKS, 1)
        self.world.room(self.ann, self.bob)
        self.connection = self.world.server.manager.connections[self.ann.token]
        self.ann.peer.received.clear()

    def codes_sent(self):
        return [each.code for data in self.ann.peer.received for each in messages_in(data)]

    def move(self, is_stream):
        peer = self.world.peer(encrypted=True)
        peer.is_stream = is_stream
        self.ann.use(peer)
        [challenge] = messages_in(*self.ann.post())
        self.ann.post(message(0, Code.PONG, *challenge.fields))

    def test_nothing_is_repeated(self):
        """A message that is not acked is neither sent again nor taken for absence."""
        self.ann.acking = False
        self.bob.do(Code.SEAT, "B", 1)
        self.world.advance(4.5)
        self.assertEqual((self.codes_sent(), self.connection.reach), ([Code.SEAT], Reach.HERE))

    def test_released_clients(self):
        """A client that did not ask for this has its messages repeated on a stream too."""
        self.ann.do(Code.RELAX_ACKS)
        self.ann.acking = False
        self.bob.do(Code.SEAT, "B", 1)
        self.world.advance(1)
        self.assertGreater(self.codes_sent().count(Code.SEAT), 1)

    def test_silence(self):
        """A stream that dies without a word is found out by a ping."""
        self.ann.peer.client = None
        self.world.advance(9)
        self.assertEqual(self.connection.reach, Reach.AWAY)
        self.world.advance(12)
        self.assertEqual(self.connection.reach, Reach.GONE)

    def test_moving(self):
        """What a dead stream swallowed arrives once on the next path, of either kind."""
        for is_stream in True, False, True:
            self.ann.peer.client = None
            lines = [f"{number} {'x' * 700}" for number in range(3)]
            for line in lines:
                self.bob.do(Code.ROOM_CHAT, line)
            self.move(is_stream)
            self.world.advance(2)
            self.assertEqual(
                [each.fields[0] for each in self.ann.take().only(Code.ROOM_CHAT)], lines
            )
            self.assertEqual(self.connection.channel.on_stream, is_stream)

    def test_congestion(self):
        """What a congested stream drops is sent again once it has room."""
        self.ann.peer.send_all = lambda datagrams: False
        self.bob.do(Code.ROOM_CHAT, "hello")
        self.world.advance(1)
        del self.ann.peer.send_all
        self.world.advance(2)
        self.assertEqual(self.codes_sent(), [Code.ROOM_CHAT])

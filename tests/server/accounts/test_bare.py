"""The dialect of upstream's client, from the bytes that it sends."""

from linbound.store.errors import StoreError
from linbound.wire.codes import Code, Status
from tests.server.support import ServerTestCase
from tests.support.world import logged_in

HELLO = b"\x7bhello\x00"
LOGIN = b"\x0aann\x03correct horse\x00"
GOODBYE = b"\xffgoodbye\x00"


class BareTests(ServerTestCase):
    def setUp(self):
        super().setUp()
        self.world.register("ann")
        self.peer = self.world.peer()

    def digit(self, login=LOGIN, peer=None):
        [answer] = (peer or self.world.peer()).exchange(login)
        self.assertEqual((answer[0], answer[2:]), (10, b"\0"))
        return answer[1:2].decode()

    def online(self):
        return list(logged_in(self.world.server))

    def test_hello_and_ping(self):
        """A hello gets a 200 of four fields, and an 8 an empty 9."""
        self.assertEqual(
            self.peer.exchange(HELLO, b"\x08anything\x00"),
            [b"\xc8LinBound\x030\x03255\x030\x00", b"\x09\x00"],
        )

    def test_login_and_goodbye(self):
        """A goodbye always gets a 254, and logs out only the player at its address."""
        self.assertEqual(self.digit(peer=self.peer), "0")
        self.assertEqual(self.world.peer().exchange(b"\xffann\x00"), [b"\xfe\x00"])
        self.assertEqual(self.online(), ["ann"])
        self.assertEqual((self.peer.exchange(GOODBYE), self.online()), ([b"\xfe\x00"], []))

    def test_refusals(self):
        """A wrong password or a failing store is 1, an unknown login 2."""
        self.assertEqual(self.digit(b"\x0aann\x03pw x\x00"), "1")
        self.assertEqual(self.digit(b"\x0a\xff\xfe\x03pw x\x00"), "2")
        self.world.store.error = StoreError("down")
        self.assertEqual(self.digit(), "1")

    def test_level_and_full(self):
        """An unsuitable level is 3, a full server 4."""
        self.rebuild("linbound.min_level=1").register("ann")
        self.assertEqual(self.digit(), "3")
        self.rebuild("linbound.max_players=1").register("ann")
        self.world.guest("bob")
        self.assertEqual(self.digit(), "4")

    def test_replacing(self):
        """A bare login replaces a bare one, gives way to an enveloped one, and then gets 6."""
        self.assertEqual(
            [self.digit(peer=self.peer), self.digit(peer=self.peer), self.digit()], ["0"] * 3
        )
        self.peer.exchange(GOODBYE)
        self.assertEqual(self.online(), ["ann"])
        ann = self.world.player("ann")
        self.assertEqual((self.digit(), ann.closed), ("6", None))

    def test_crowded_address(self):
        """A login from a crowded address gets 4 and logs nobody out, unless it frees a place."""
        world = self.rebuild("limits.connections_per_address=1")
        world.register("ann")
        world.guest("bob", "10.0.0.1")
        self.assertEqual([self.digit(peer=world.peer("10.0.0.2")) for _ in range(2)], ["0", "0"])
        self.assertEqual(self.digit(peer=world.peer("10.0.0.1")), "4")
        self.assertEqual(self.online(), ["bob", "ann"])

    def test_dropped(self):
        """A 10 without two fields, an unknown code and a missing NUL are dropped."""
        self.assertEqual(self.peer.exchange(b"\x0aann\x00", b"\x64hi\x00", HELLO[:-1], b""), [])
        self.assert_drops(malformed=4)

    def test_lan_plaintext_only(self):
        """The dialect reaches the internet only encrypted, whatever the setting."""
        world = self.rebuild("daemon.plaintext_from=anywhere")
        self.assertEqual(world.peer("203.0.113.9").exchange(HELLO), [])
        self.assertEqual(len(world.peer("203.0.113.9", encrypted=True).exchange(HELLO)), 1)

    def test_repeated_login(self):
        """A login repeated while it is being checked is answered once."""
        self.world.hasher.hold()
        self.peer.exchange(LOGIN, LOGIN)
        self.world.hasher.release()
        self.assertEqual(self.peer.received, [b"\x0a0\x00"])

    def test_shared_limits(self):
        """Bare failures count against enveloped logins, and bare messages are limited too."""
        for _ in range(10):
            self.digit(b"\x0aann\x03wrong\x00", self.world.peer("10.0.0.1"))
        self.assert_refused(
            self.world.connect("10.0.0.1").request(Code.LOGIN, "ann", "x", 1), Status.BUSY
        )
        self.assertEqual(len(self.peer.exchange(*[HELLO] * 300)), 250)

    def test_idle(self):
        """A bare player is logged out five minutes after its last datagram."""
        self.digit(peer=self.peer)
        self.world.advance(200)
        self.peer.exchange(b"\x08\x00")
        self.world.advance(299)
        self.assertEqual(self.online(), ["ann"])
        self.world.advance(3)
        self.assertEqual(self.online(), [])

    def test_shutdown(self):
        """A bare player is told of a shutdown."""
        self.digit(peer=self.peer)
        self.world.shut_down()
        self.assertEqual(self.peer.received[-1], b"\xfe\x00")
        self.assertEqual(self.world.clock.getDelayedCalls(), [])

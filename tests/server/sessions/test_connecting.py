"""Hellos, tokens, moving and closing."""

from functools import partial

from linbound.server.sessions import connection
from linbound.wire.channel import LAST_ID, Channel
from linbound.wire.codes import Code, Status
from tests.server.support import RESET, ServerTestCase
from tests.support.world import (
    PASSWORD,
    World,
    datagram,
    hello,
    logged_in,
    message,
    messages_in,
)

PING = message(0, Code.PING, "x")


class HelloTests(ServerTestCase):
    def test_literal_bytes(self):
        """A hello written out byte by byte gets a 200 of ID 0 that describes the server."""
        content = b"1\x03".ljust(161)
        [answer] = self.world.peer().exchange(RESET + bytes(8) + b"\x7b\0\0\0\xa1" + content)
        self.assertEqual(
            answer[18:], bytes(16) + b"\xc8\x06\0\0\x12SERVERLinBound\x030\x03255\x030\x031"
        )

    def test_description(self):
        """The 200 gives the host's name and levels, and the load in percent."""
        world = self.rebuild("daemon.name=Den", "linbound.max_players=4", "linbound.max_level=9")
        world.guest("ann")
        self.assertEqual(world.connect().hello().fields, ["Den", "0", "9", "25", "1"])

    def test_no_state(self):
        """Hellos get distinct tokens, and leave neither a connection nor a timer."""
        tokens = {answer[2:18] for answer in self.world.peer().exchange(*[hello()] * 100)}
        self.assertEqual(len(tokens - {bytes(16)}), 100)
        self.assertEqual(self.world.server.manager.connections, {})
        self.assertEqual(self.world.clock.getDelayedCalls(), [])

    def test_no_amplification(self):
        """Even with the longest server name, a 200 is no longer than the shortest hello."""
        [answer] = self.rebuild("daemon.name=" + "n" * 64).peer().exchange(hello(200))
        self.assertLessEqual(len(answer), 200)

    def test_zero_token_on_anything_else(self):
        """A zero token is dropped on a short hello, a numbered one, another code or nothing."""
        others = [
            datagram(bytes(16), message(*head, " " * 200))
            for head in [(1, Code.HELLO), (0, Code.PING)]
        ]
        self.assertEqual(self.world.peer().exchange(hello(199), *others, RESET), [])
        self.assert_drops(bad_hello=4)

    def test_plaintext_from_the_internet(self):
        """An internet address gets a short 3 with a zero token for a hello, and nothing else."""
        peer = self.world.peer("203.0.113.9")
        [answer] = peer.exchange(hello())
        self.assertEqual(answer[2:18], bytes(16))
        self.assertEqual([(m.id, m.code) for m in messages_in(answer)], [(0, Status.FORBIDDEN)])
        self.assertLessEqual(len(answer), 200)
        token = self.world.guest("ann").token
        self.assertEqual(peer.exchange(hello(199), datagram(token), b"{hello\0", b"LB"), [])

    def test_encrypted_from_the_internet(self):
        """An internet address that encrypts may log in."""
        self.assertEqual(self.world.guest("ann", "203.0.113.9", encrypted=True).login, "ann")


class TokenTests(ServerTestCase):
    def test_lifetime(self):
        """A token opens a connection for 30 seconds, and later gets a reset."""
        prompt, late = self.world.connect(), self.world.connect()
        self.world.advance(29.9)
        self.assertEqual(prompt.request(Code.PING).code, Code.PONG)
        self.world.advance(0.3)
        self.assertEqual(late.post(PING), [RESET])

    def test_bound_to_its_path(self):
        """A token opens nothing from another address, port or kind of carrier."""
        client = self.world.connect("10.0.0.1", 1000)
        for path in ("10.0.0.2", 1000), ("10.0.0.1", 1001), ("10.0.0.1", 1000, True):
            self.assertEqual(self.world.peer(*path).exchange(datagram(client.token)), [RESET])
        self.assertEqual(client.request(Code.PING).code, Code.PONG)

    def test_restart(self):
        """A token from before a restart gets a reset."""
        token = self.world.connect("10.0.0.1", 1000).token
        peer = World(self, seed=2).peer("10.0.0.1", 1000)
        self.assertEqual(peer.exchange(datagram(token, PING)), [RESET])

    def test_wrong_token(self):
        """A token wrong in any byte changes no seat, timer or connection."""
        player, other = self.duel()
        timers = self.world.clock.getDelayedCalls()[:]
        for index in range(16):
            token = bytearray(player.token)
            token[index] ^= 1
            logout = message(player.last_id + 1, Code.LOGOUT)
            self.assertEqual(player.raw(datagram(bytes(token), logout)), [RESET])
        self.assert_drops(unknown_token=16)
        self.assertEqual((self.world.clock.getDelayedCalls(), other.take()), (timers, []))
        self.assertEqual(player.request(Code.SKIP, response=player.prompt).code, Code.SKIP)

    def test_connections_per_address(self):
        """An address, or an IPv6 /64, holds only so many connections until one closes."""
        world = self.rebuild("limits.connections_per_address=2")
        for hosts, elsewhere in (
            (["10.0.0.1", "::ffff:10.0.0.1", "10.0.0.1"], "10.0.0.2"),
            (["fd00::1", "fd00::2", "fd00::3"], "fd00:0:0:1::1"),
        ):
            first, second, third = map(world.connect, hosts)
            first.do(Code.PING)
            second.do(Code.PING)
            self.assertEqual(messages_in(*third.post(PING)).codes, [Status.FULL])
            world.connect(elsewhere).do(Code.PING)
            first.do(Code.LOGOUT)
            self.assertEqual(third.request(Code.PING).code, Code.PONG)

    def test_before_login(self):
        """Before login, every code gets 7 but those for connecting, logging in and worlds."""
        client = self.world.connect()
        for code in set(range(12, 255)) - {21, 22, 23, 24, 201, 203, Code.USE_PASSWORD_LINK}:
            self.assert_refused(client.request(code, "ann"), Status.INVALID)

    def test_login_deadline(self):
        """Pings do not keep a connection open past 30 seconds without a login; a login does."""
        stranger, ann = self.world.connect(), self.world.guest("ann")
        for _ in range(3):
            stranger.do(Code.PING)
            self.world.advance(9.9)
        self.assertIsNone(stranger.closed)
        self.world.advance(0.6)
        self.assertEqual((stranger.take().lines, ann.closed), (["CLOSED |idle"], None))


class MovingTests(ServerTestCase):
    def challenge(self, client, peer):
        [ping] = messages_in(*peer.exchange(datagram(client.token)))
        return message(0, Code.PONG, ping.content)

    def move(self, client, peer):
        pong = self.challenge(client, peer)
        client.use(peer)
        client.post(pong)

    def test_challenge(self):
        """Each datagram by a new path gets an 8 of ID 0, at most thrice as long, and no more."""
        ann, peer = self.world.guest("ann"), self.world.peer()
        for sent in datagram(ann.token), datagram(ann.token, message(2, Code.LOGOUT)):
            [answer] = peer.exchange(sent)
            self.assertEqual([(m.id, m.code) for m in messages_in(answer)], [(0, Code.PING)])
            self.assertLessEqual(len(answer), 3 * len(sent))
        self.assertEqual(ann.request(Code.PLAYER_INFO).code, Code.PLAYER_INFO)
        self.assert_drops(unproven_path=2)

    def test_nothing_lost_or_repeated(self):
        """After the matching 9, what the old path lost comes by the new one, once."""
        ann, bob = self.world.guests("ann", "bob")
        old, ann.peer.client = ann.peer, None
        bob.do(Code.SERVER_CHAT, "while away")
        self.world.advance(20)
        old.received.clear()
        self.move(ann, self.world.peer())
        bob.do(Code.SERVER_CHAT, "back")
        self.world.advance(5)
        self.assertEqual(
            (ann.take().lines, old.received), (["SERVER_CHAT while away", "SERVER_CHAT back"], [])
        )

    def test_wrong_answer(self):
        """A 9 moves nothing if its content is wrong or was meant for another path."""
        ann, peer = self.world.guest("ann"), self.world.peer()
        for pong in message(0, Code.PONG, "guess"), self.challenge(ann, self.world.peer()):
            self.assertEqual(
                messages_in(*peer.exchange(datagram(ann.token, pong))).codes, [Code.PING]
            )
        self.assertEqual(ann.request(Code.PING).code, Code.PONG)

    def test_stale_answer(self):
        """A late copy of an earlier move's 9 does not take the connection back."""
        ann, second = self.world.guest("ann"), self.world.peer()
        stale = self.challenge(ann, second)
        self.move(ann, second)
        self.move(ann, self.world.peer())
        self.assertEqual(
            messages_in(*second.exchange(datagram(ann.token, stale))).codes, [Code.PING]
        )
        self.assertEqual(ann.request(Code.PING).code, Code.PONG)

    def test_no_downgrade(self):
        """A connection may move to an encrypted path, and then never to plaintext."""
        ann = self.world.guest("ann")
        plain = ann.peer
        self.move(ann, self.world.peer(encrypted=True))
        self.assertEqual(plain.exchange(datagram(ann.token, PING)), [])
        self.assertEqual(ann.request(Code.PING).code, Code.PONG)
        self.assert_drops(unproven_path=1, downgrade=1)

    def test_overheard_token(self):
        """A token that was ever plain does not take an account along once it has a password."""
        ann = self.world.guest("ann")
        self.move(ann, self.world.peer(encrypted=True))
        self.move(ann, self.world.peer(encrypted=True))
        ann.do(Code.REGISTER, "ann", PASSWORD)
        listener = self.world.peer(encrypted=True)
        proof = self.challenge(ann, listener)
        self.assertEqual(listener.exchange(datagram(ann.token, proof)), [])
        self.assertEqual(ann.closed, "idle")
        self.assertEqual(self.world.return_of(ann, encrypted=True).login, "ann")

    def test_private_token(self):
        """A connection that was always encrypted still moves after a login by password."""
        ann = self.world.player("ann", encrypted=True)
        self.move(ann, self.world.peer(encrypted=True))
        self.assertEqual(ann.request(Code.PING).code, Code.PONG)

    def test_unproven_path_is_not_activity(self):
        """Datagrams by an unproven path do not put off the idle timeout."""
        ann = self.world.guest("ann")
        ann.acking = False
        self.world.advance(299)
        self.challenge(ann, self.world.peer())
        self.world.advance(2)
        self.assertEqual(ann.closed, "idle")


class ClosingTests(ServerTestCase):
    def test_logout(self):
        """A 255 closes the sender's own connection with a 254 of ID 0, whoever it names."""
        ann, bob = self.world.guests("ann", "bob")
        answer = ann.request(Code.LOGOUT, "bob")
        self.assertEqual((answer.lines, answer.end.id), (["CLOSED ann|logout"], 0))
        self.assertEqual((bob.closed, list(logged_in(self.world.server))), (None, ["bob"]))

    def test_nothing_after_logout(self):
        """Requests behind a 255 are not handled."""
        ann, bob = self.world.guests("ann", "bob")
        ann.post(message(3, Code.SERVER_CHAT, "early"))
        ann.post(message(2, Code.LOGOUT), message(4, Code.SERVER_CHAT, "late"))
        self.assertEqual((ann.closed, bob.take()), ("logout", []))

    def test_farewell(self):
        """For 60 seconds the last path gets the same 254; others, and later it, get a reset."""
        ann = self.world.guest("ann")
        ann.do(Code.LOGOUT)
        farewell = ann.peer.received[-1]
        for wait in 0, 59.5:
            self.world.advance(wait)
            self.assertEqual(ann.post(message(1, Code.GUEST_LOGIN, "bob", 1)), [farewell])
            self.assertEqual(self.world.peer().exchange(datagram(ann.token)), [RESET])
        self.world.advance(2)
        self.assertEqual(ann.post(PING), [RESET])

    def test_idle(self):
        """Five minutes of silence close a connection, and any datagram starts them afresh."""
        ann, bob = self.world.guests("ann", "bob")
        ann.acking = bob.acking = False
        self.world.advance(299)
        bob.post()
        self.assertIsNone(ann.closed)
        self.world.advance(2)
        self.assertEqual((ann.take().lines, bob.closed), (["CLOSED ann|idle"], None))
        self.world.advance(299)
        self.assertEqual(bob.closed, "idle")

    def test_short_idle_timeout(self):
        """An idle timeout shorter than the login deadline holds too."""
        ann = self.rebuild("linbound.idle_timeout=2").guest("ann")
        self.world.advance(2.5)
        self.assertEqual(ann.closed, "idle")

    def back_up(self, content, count):
        world = self.rebuild("limits.messages_per_second=10000")
        ann = world.guest("ann")
        ann.acking = False
        for _ in range(count):
            ann.send(Code.PING, content)
        return ann

    def test_slow_by_count(self):
        """A peer is closed as slow once over 4,096 messages wait for it."""
        ann = self.back_up("", 4096)
        self.assertIsNone(ann.closed)
        ann.send(Code.PING)
        self.assertEqual(ann.closed, "slow")

    def test_slow_by_size(self):
        """A peer is closed as slow once over 1 MiB waits for it."""
        self.assertIsNone(self.back_up("x" * 960, 1060).closed)
        self.assertEqual(self.back_up("x" * 960, 1100).closed, "slow")

    def test_ids_run_out(self):
        """A connection is closed cleanly before ID 2**32, and its player can log in again."""
        self.world.register("ann")
        patch = self.patch(connection, "Channel", partial(Channel, last_id=LAST_ID - 10))
        client = self.world.connect()
        client.last_id = client.ack = LAST_ID - 10
        client.do(Code.LOGIN, "ann", PASSWORD, 1)
        for _ in range(10):
            client.send(Code.PING)
        self.assertEqual(
            (client.closed, client.heard.codes[:3]),
            ("idle", [Status.DONE, Code.PLAYER_INFO, Code.PONG]),
        )
        patch.restore()
        self.assertEqual(self.world.return_of(client).login, "ann")

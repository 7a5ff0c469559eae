"""Acks, ordering, limits and fields: what holds for every request."""

from linbound.wire.codes import Code, Status
from linbound.wire.envelope import decode_datagram
from tests.server.support import ServerTestCase
from tests.support.world import PASSWORD, datagram, message, messages_in


class PingTests(ServerTestCase):
    def test_echo(self):
        """An 8 gets a 9 with the same bytes, which has an ID only if the 8 had one."""
        client, content = self.world.connect(), b"\xff\x03\0" * 320
        numbered = client.request(Code.PING, content).end
        [unnumbered] = messages_in(*client.post(message(0, Code.PING, content)))
        self.assertEqual(numbered[:3] + numbered[5:], (1, 1, Code.PONG, content))
        self.assertEqual(unnumbered[:3] + unnumbered[5:], (0, 0, Code.PONG, content))

    def test_never_answered(self):
        """A 9 or a status is acked within 50 ms and never answered."""
        ann = self.world.guest("ann")
        for code in *range(8), Code.PONG, Status.UNSUPPORTED_VERSION:
            ann.send(code)
        self.world.advance(0.05)
        self.assertEqual((ann.take(), ann.acked), ([], ann.last_id))

    def test_missing_id(self):
        """A request other than a ping is dropped if it has ID 0."""
        ann = self.world.guest("ann")
        self.assertEqual(ann.post(message(0, Code.LOGOUT), message(0, Code.SERVER_CHAT, "hi")), [])
        self.assert_drops(missing_id=2)


class OrderTests(ServerTestCase):
    overrides = ("community.server_chat_cooldown=0",)

    def test_reordered_and_repeated(self):
        """Requests that come out of order and twice are handled once each, in order."""
        ann, bob = self.world.guests("ann", "bob")
        for number in 4, 3, 4, 2, 3, 2:
            ann.post(message(number, Code.SERVER_CHAT, number))
        self.assertEqual(bob.take().lines, ["SERVER_CHAT 2", "SERVER_CHAT 3", "SERVER_CHAT 4"])

    def test_ack_bits(self):
        """Early messages show in the ack bits, and a duplicate is acked again."""
        client = self.world.connect()
        for _ in range(2):
            [answer] = client.post(message(2, Code.PING), message(4, Code.PING))
            self.assertEqual(decode_datagram(answer)[1:], (0, 0b101, []))

    def test_repeats(self):
        """An unacked answer is repeated after 250 ms, then 500, despite an ack of an unsent ID."""
        client = self.world.connect()
        client.acking = False
        client.do(Code.PING)
        client.raw(datagram(client.token, ack=99))
        copies = []
        for wait in 0.24, 0.04, 0.45, 0.08:
            self.world.advance(wait)
            copies.append(len(messages_in(*client.peer.received).only(Code.PONG)))
        self.assertEqual(copies, [1, 2, 2, 3])

    def test_repeats_while_behind(self):
        """A server that is behind acks a repeated request only if no answer will do so."""
        client = self.world.connect()
        client.acking, client.peer.is_read_late = False, True
        client.do(Code.PING)
        self.assertEqual(client.post(message(1, Code.PING)), [])
        self.world.advance(0.3)
        self.assertEqual(len(messages_in(*client.peer.received).only(Code.PONG)), 2)
        client.acking = True
        [answer] = client.post(message(1, Code.PING))
        self.assertEqual(decode_datagram(answer)[1:], (1, 0, []))
        self.assert_drops(duplicate=2)

    def test_behind_a_slow_login(self):
        """Requests behind a slow login are acked and wait for it, but an 8 of ID 0 does not."""
        self.world.register("ann")
        client = self.world.connect()
        self.world.hasher.hold()
        client.send(Code.LOGIN, "ann", PASSWORD, 1)
        client.send(Code.SERVER_CHAT, "hi")
        client.send(Code.PING, "in turn")
        client.post(message(0, Code.PING, "at once"))
        self.world.advance(0.05)
        self.assertEqual((client.take().lines, client.acked), (["PONG at once"], 3))
        self.world.hasher.release()
        answers = [(each.code, each.response_id) for each in client.take()]
        self.assertEqual(
            answers,
            [(Status.DONE, 1), (Code.PLAYER_INFO, 0), (Code.SERVER_CHAT, 2), (Code.PONG, 3)],
        )

    def test_answers_share_a_datagram(self):
        """The answers to one datagram's requests leave in one datagram."""
        answers = self.world.connect().post(*(message(n, Code.PING) for n in range(1, 6)))
        self.assertEqual((len(answers), messages_in(*answers).codes), (1, [Code.PONG] * 5))


class ReceiveLimitTests(ServerTestCase):
    overrides = ("limits.messages_per_second=1000",)

    def test_early_before_login(self):
        """Before login 8 early messages are held; the next ID is still taken and frees them."""
        client = self.world.connect()
        client.post(*(message(n, Code.PING) for n in range(2, 13)))
        self.assert_drops(window_full=3)
        client.post(message(1, Code.PING))
        self.assertEqual((list(client.ends), client.acked), (list(range(1, 10)), 9))

    def test_waiting_after_login(self):
        """Behind a slow request 256 are held and later handled; the rest are dropped unacked."""
        ann = self.world.guest("ann")
        self.world.store.hold()
        slow = ann.send(Code.PLAYER_INFO, "nobody")
        for _ in range(300):
            ann.send(Code.PING)
        self.assertEqual(ann.acked, slow + 256)
        self.world.store.release()
        self.assertEqual(ann.take().codes, [Status.NOT_FOUND] + [Code.PONG] * 256)
        self.assert_drops(window_full=44)


class RateTests(ServerTestCase):
    def test_burst(self):
        """250 messages pass at once, and then 50 a second; the rest get 5."""
        client = self.world.connect()
        self.assertEqual(
            [client.request(Code.PING).code for _ in range(251)], [Code.PONG] * 250 + [Status.BUSY]
        )
        self.world.advance(1)
        self.assertEqual(
            [client.request(Code.PING).code for _ in range(51)], [Code.PONG] * 50 + [Status.BUSY]
        )

    def test_unnumbered_pings(self):
        """Pings of ID 0 past the limit are dropped, and a logout still works."""
        client = self.world.connect()
        answers = [client.post(message(0, Code.PING)) for _ in range(260)]
        self.assertEqual(sum(map(len, answers)), 250)
        self.assert_drops(too_fast=10)
        self.assertEqual(client.request(Code.LOGOUT).code, Code.CLOSED)


class FieldTests(ServerTestCase):
    def test_unknown_code(self):
        """An unknown code is refused as invalid."""
        unknown = 77
        self.assert_refused(self.world.guest("ann").request(unknown), Status.INVALID)

    def test_extra_fields(self):
        """Fields past the known ones are ignored."""
        self.assertEqual(
            self.world.connect().request(Code.GUEST_LOGIN, "ann", 1, "more").codes,
            [Status.DONE, Code.PLAYER_INFO],
        )

    def test_bad_fields(self):
        """A field that is missing, not UTF-8 or not a decimal number gets 7."""
        ann = self.world.guest("ann")
        for request in (
            (Code.CHAT, "ann"),
            (Code.SERVER_CHAT, b"\xff"),
            (Code.JOIN_ROOM, "x"),
            (Code.JOIN_ROOM, "٣"),
            (Code.JOIN_ROOM, "1_0"),
            (Code.ROOMS, -1),
        ):
            self.assert_refused(ann.request(*request), Status.INVALID)

    def test_wrong_state(self):
        """A request that does not suit where the player is gets 7."""
        ann, bob = self.world.guests("ann", "bob")
        of_rooms = [
            (Code.SEAT, "A", 1),
            (Code.MATCH, "start"),
            (Code.ROOM_SETTINGS, "solo", "highlands", "A", 2, 1, 9, "ss"),
        ]
        of_matches = [(Code.SHOT, 500, 45), (Code.SKIP,), (Code.POSITION, 5)]
        of_the_lobby = [(Code.CREATE_ROOM, "room", ""), (Code.JOIN_ROOM, 1, "")]
        for enter, requests in (
            (
                lambda: None,
                [
                    (Code.GUEST_LOGIN, "cat", 1),
                    (Code.LEAVE_ROOM,),
                    (Code.OWNER, "bob"),
                    *of_rooms,
                    *of_matches,
                ],
            ),
            (lambda: self.world.room(ann, bob), of_the_lobby + of_matches),
            (
                lambda: (bob.do(Code.SEAT, "B", 1), ann.do(Code.MATCH, "start")),
                of_the_lobby + of_rooms,
            ),
        ):
            enter()
            for request in requests:
                self.assert_refused(ann.request(*request), Status.INVALID)

    def test_malformed(self):
        """A datagram that is cut short or too long is dropped whole, and counted."""
        ann = self.world.guest("ann")
        good = datagram(ann.token, message(2, Code.LOGOUT), message(3, Code.PING, "abc"))
        self.assertEqual(ann.raw(good[:25], good[:-1], good[:-10], good.ljust(1161, b"\0")), [])
        self.assert_drops(malformed=4)

"""Acks, ordering, limits and fields: what holds for every request."""

from linbound.wire.envelope import decode_datagram
from tests.server.support import ServerTestCase
from tests.support.world import PASSWORD, datagram, message, messages_in


class PingTests(ServerTestCase):
    def test_echo(self):
        """An 8 gets a 9 with the same bytes, which has an ID only if the 8 had one."""
        client, content = self.world.connect(), b"\xff\x03\0" * 320
        numbered = client.request(8, content).end
        [unnumbered] = messages_in(*client.post(message(0, 8, content)))
        self.assertEqual(numbered[:3] + numbered[5:], (1, 1, 9, content))
        self.assertEqual(unnumbered[:3] + unnumbered[5:], (0, 0, 9, content))

    def test_never_answered(self):
        """A 9 or a status is acked within 50 ms and never answered."""
        ann = self.world.guest("ann")
        for code in *range(8), 9, 23:
            ann.send(code)
        self.world.advance(0.05)
        self.assertEqual((ann.take(), ann.acked), ([], ann.last_id))

    def test_missing_id(self):
        """A request other than a ping is dropped if it has ID 0."""
        ann = self.world.guest("ann")
        self.assertEqual(ann.post(message(0, 255), message(0, 103, "hi")), [])
        self.assert_drops(missing_id=2)


class OrderTests(ServerTestCase):
    overrides = ("community.server_chat_cooldown=0",)

    def test_reordered_and_repeated(self):
        """Requests that come out of order and twice are handled once each, in order."""
        ann, bob = self.world.guests("ann", "bob")
        for number in 4, 3, 4, 2, 3, 2:
            ann.post(message(number, 103, number))
        self.assertEqual(bob.take().lines, ["103 2", "103 3", "103 4"])

    def test_ack_bits(self):
        """Early messages show in the ack bits, and a duplicate is acked again."""
        client = self.world.connect()
        for _ in range(2):
            [answer] = client.post(message(2, 8), message(4, 8))
            self.assertEqual(decode_datagram(answer)[1:], (0, 0b101, []))

    def test_repeats(self):
        """An unacked answer is repeated after 250 ms, then 500, despite an ack of an unsent ID."""
        client = self.world.connect()
        client.acking = False
        client.do(8)
        client.raw(datagram(client.token, ack=99))
        copies = []
        for wait in 0.24, 0.04, 0.45, 0.08:
            self.world.advance(wait)
            copies.append(len(messages_in(*client.peer.received).only(9)))
        self.assertEqual(copies, [1, 2, 2, 3])

    def test_behind_a_slow_login(self):
        """Requests behind a slow login are acked and wait for it, but an 8 of ID 0 does not."""
        self.world.register("ann")
        client = self.world.connect()
        self.world.hasher.hold()
        client.send(10, "ann", PASSWORD, 1)
        client.send(103, "hi")
        client.send(8, "in turn")
        client.post(message(0, 8, "at once"))
        self.world.advance(0.05)
        self.assertEqual((client.take().lines, client.acked), (["9 at once"], 3))
        self.world.hasher.release()
        answers = [(each.code, each.response_id) for each in client.take()]
        self.assertEqual(answers, [(0, 1), (220, 0), (103, 2), (9, 3)])

    def test_answers_share_a_datagram(self):
        """The answers to one datagram's requests leave in one datagram."""
        answers = self.world.connect().post(*(message(n, 8) for n in range(1, 6)))
        self.assertEqual((len(answers), messages_in(*answers).codes), (1, [9] * 5))


class ReceiveLimitTests(ServerTestCase):
    overrides = ("limits.messages_per_second=1000",)

    def test_early_before_login(self):
        """Before login 8 early messages are held; the next ID is still taken and frees them."""
        client = self.world.connect()
        client.post(*(message(n, 8) for n in range(2, 13)))
        self.assert_drops(window_full=3)
        client.post(message(1, 8))
        self.assertEqual((list(client.ends), client.acked), (list(range(1, 10)), 9))

    def test_waiting_after_login(self):
        """Behind a slow request 256 are held and later handled; the rest are dropped unacked."""
        ann = self.world.guest("ann")
        self.world.store.hold()
        slow = ann.send(220, "nobody")
        for _ in range(300):
            ann.send(8)
        self.assertEqual(ann.acked, slow + 256)
        self.world.store.release()
        self.assertEqual(ann.take().codes, [4] + [9] * 256)
        self.assert_drops(window_full=44)


class RateTests(ServerTestCase):
    def test_burst(self):
        """250 messages pass at once, and then 50 a second; the rest get 5."""
        client = self.world.connect()
        self.assertEqual([client.request(8).code for _ in range(251)], [9] * 250 + [5])
        self.world.advance(1)
        self.assertEqual([client.request(8).code for _ in range(51)], [9] * 50 + [5])

    def test_unnumbered_pings(self):
        """Pings of ID 0 past the limit are dropped, and a logout still works."""
        client = self.world.connect()
        answers = [client.post(message(0, 8)) for _ in range(260)]
        self.assertEqual(sum(map(len, answers)), 250)
        self.assert_drops(too_fast=10)
        self.assertEqual(client.request(255).code, 254)


class FieldTests(ServerTestCase):
    def test_unknown_code(self):
        """An unknown code gets 7."""
        self.assert_refused(self.world.guest("ann").request(77), 7)

    def test_extra_fields(self):
        """Fields past the known ones are ignored."""
        self.assertEqual(self.world.connect().request(24, "ann", 1, "more").codes, [0, 220])

    def test_bad_fields(self):
        """A field that is missing, not UTF-8 or not a decimal number gets 7."""
        ann = self.world.guest("ann")
        for request in (100, "ann"), (103, b"\xff"), (49, "x"), (49, "٣"), (49, "1_0"), (210, -1):
            self.assert_refused(ann.request(*request), 7)

    def test_wrong_state(self):
        """A request that does not suit where the player is gets 7."""
        ann, bob = self.world.guests("ann", "bob")
        of_rooms = [(58, "A", 1), (115, "start"), (215, "solo", "highlands", "A", 2, 1, 9, "ss")]
        of_matches = [(120, 500, 45), (121,), (130, 5)]
        of_the_lobby = [(50, "room", ""), (49, 1, "")]
        for enter, requests in (
            (lambda: None, [(24, "cat", 1), (51,), (59, "bob"), *of_rooms, *of_matches]),
            (lambda: self.world.room(ann, bob), of_the_lobby + of_matches),
            (lambda: (bob.do(58, "B", 1), ann.do(115, "start")), of_the_lobby + of_rooms),
        ):
            enter()
            for request in requests:
                self.assert_refused(ann.request(*request), 7)

    def test_malformed(self):
        """A datagram that is cut short or too long is dropped whole, and counted."""
        ann = self.world.guest("ann")
        good = datagram(ann.token, message(2, 255), message(3, 8, "abc"))
        self.assertEqual(ann.raw(good[:25], good[:-1], good[:-10], good.ljust(1161, b"\0")), [])
        self.assert_drops(malformed=4)

"""The reliable channel, with the network played by the test."""

from math import inf

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from linbound.wire.channel import LAST_ID, STREAM_ACK_EVERY, Channel, Rejection
from linbound.wire.codes import CloseReason, Code
from linbound.wire.envelope import MAX_CONTENT, MAX_DATAGRAM, decode_datagram, encode_payload
from linbound.wire.round_trip import FIRST_TIMEOUT
from tests.support.properties import seeded

TOKEN = b"t" * 16
CHAT = 102


def queue(channel, count, size=1):
    channel.outbox += [encode_payload(Code.PING, bytes(size))] * count
    return channel


def ids(datagrams):
    return [message[0] for datagram in datagrams for message in decode_datagram(datagram)[3]]


def numbered(message_id):
    return message_id, 0, 8, b"", b"", b""


def feed(channel, datagram, now):
    _, ack, ack_bits, messages = decode_datagram(datagram)
    channel.take_ack(ack, ack_bits, now)
    for message in messages:
        channel.accept(message, now)


class SendingTests(SynchronousTestCase):
    def test_coalescing(self):
        """Small messages share a datagram, and none is too long."""
        datagrams = queue(Channel(TOKEN), 20, 100).transmit(0)
        self.assertEqual((len(datagrams), ids(datagrams)), (2, list(range(1, 21))))
        self.assertLessEqual(max(map(len, datagrams)), MAX_DATAGRAM)

    def test_window_of_ids(self):
        """At most 256 IDs are past the peer's ack."""
        channel = queue(Channel(TOKEN), 300)
        self.assertEqual(ids(channel.transmit(0))[-1], 256)
        self.assertEqual(channel.transmit(0), [])
        channel.take_ack(10, 0, 0)
        self.assertEqual(ids(channel.transmit(0)), list(range(257, 267)))

    def test_window_of_bytes(self):
        """At most 32 KiB are past the peer's ack."""
        channel = queue(Channel(TOKEN), 100, 499)  # 512 bytes each
        self.assertEqual(len(ids(channel.transmit(0))), 64)
        channel.take_ack(2, 0, 0)
        self.assertEqual(ids(channel.transmit(0)), [65, 66])

    def test_many_moves(self):
        """A repeat for a new path is no timeout, so moves do not make later repeats slower."""
        channel = Channel(TOKEN)
        for second in range(20):
            queue(channel, 1).transmit(second)
            wait = channel.deadline - second
            self.assertAlmostEqual(wait, FIRST_TIMEOUT)
            channel.repeat_now(second)
            channel.transmit(second)
            channel.take_ack(second + 1, 0, second)

    def test_timeouts(self):
        """One datagram is repeated after 250 ms, then at doubling intervals up to 5 s."""
        channel = queue(Channel(TOKEN), 4, 500)
        channel.transmit(0)
        self.assertEqual(channel.transmit(0.249), [])
        times = []
        for _ in range(7):
            times.append(channel.deadline)
            self.assertEqual(ids(channel.transmit(times[-1])), [1, 2])
        self.assertEqual(times, [0.25, 0.75, 1.75, 3.75, 7.75, 12.75, 17.75])

    def test_new_ack_ends_back_off(self):
        """Any new ack restores the timeout, and a repeated message gives no sample."""
        channel = queue(Channel(TOKEN), 2)
        for now in 0, 0.25, 0.75:
            channel.transmit(now)
        channel.take_ack(1, 0, 1)
        channel.transmit(1)
        self.assertEqual(channel.deadline, 1.25)

    def test_timeout_follows_the_round_trip(self):
        """A quick ack lowers the timeout, but not under 100 ms."""
        channel = queue(Channel(TOKEN), 1)
        channel.transmit(0)
        channel.take_ack(1, 0, 0.001)
        queue(channel, 1).transmit(1)
        self.assertAlmostEqual(channel.deadline, 1.1)

    def test_slow_path(self):
        """On a path slower than the first timeout, needless repeats die out."""
        channel, repeats = Channel(TOKEN), []
        for second in range(0, 40, 2):
            queue(channel, 1).transmit(second)
            while channel.deadline < second + 0.7:
                channel.transmit(channel.deadline)
            channel.take_ack(channel.last_queued_id, 0, second + 0.7)
            repeats.append(channel.repeats)
        self.assertEqual(repeats[-1], repeats[-10])

    def test_ack_bits(self):
        """What the bits show missing is repeated at once, and once only."""
        channel = queue(Channel(TOKEN), 6)
        channel.transmit(0)
        channel.take_ack(1, 0b101, 0.01)  # 3 and 5 have arrived
        self.assertEqual(ids(channel.transmit(0.01)), [2, 4])
        channel.take_ack(1, 0b1101, 0.011)
        self.assertEqual(channel.transmit(0.011), [])

    def test_ack_of_nothing(self):
        """Acks of IDs that were never sent are ignored."""
        channel = queue(Channel(TOKEN), 1)
        channel.transmit(0)
        self.assertFalse(channel.take_ack(2, 0, 0) or channel.take_ack(0, 0xFFFFFFFF, 0))
        self.assertEqual(ids(channel.transmit(0.25)), [1])

    def test_reasons_to_close(self):
        """A backlog of over 4,096 messages or 1 MiB is slow, and IDs never reach 2**32."""
        self.assertIsNone(queue(Channel(TOKEN), 4096).reason_to_close())
        self.assertEqual(queue(Channel(TOKEN), 4097).reason_to_close(), CloseReason.SLOW)
        self.assertEqual(queue(Channel(TOKEN), 1100, 960).reason_to_close(), CloseReason.SLOW)
        old = Channel(TOKEN, last_id=LAST_ID)
        self.assertIsNone(old.reason_to_close())
        old.accept(numbered(LAST_ID + 1), 0)
        self.assertEqual(old.reason_to_close(), CloseReason.IDLE)

    def test_backlog_is_counted_once(self):
        """However often a stalled peer's backlog is checked, each payload is measured once."""
        measured = []

        class Payload(bytes):
            def __len__(self):
                measured.append(self)
                return super().__len__()

        channel = Channel(TOKEN)
        for _ in range(4000):
            channel.outbox.append(Payload(b"chat"))
            self.assertIsNone(channel.reason_to_close())
        self.assertEqual(len(measured), 4000)

    def test_backlog_follows_acks(self):
        """The backlog's size is right whether acks cover what was counted, less or more."""
        channel = Channel(TOKEN)
        for size, (queued, ack) in enumerate([(9, 0), (3, 4), (5, 15), (0, 16), (2, 19)]):
            queue(channel, queued, size).transmit(0)
            channel.take_ack(ack, 0, 0)
            self.assertEqual(channel.backlog_bytes, sum(map(len, channel.outbox)))
        self.assertEqual(channel.backlog_bytes, 0)

    def test_excused(self):
        """An excused burst counts against neither limit, and what follows it does."""
        channel = queue(Channel(TOKEN), 5000, 900)
        channel.excuse(channel.outbox)
        self.assertIsNone(queue(channel, 4096).reason_to_close())
        self.assertEqual(queue(channel, 1).reason_to_close(), CloseReason.SLOW)

    def test_excuse_ends(self):
        """The limits are back once the burst is acked."""
        channel = queue(Channel(TOKEN), 100)
        channel.excuse(channel.outbox)
        channel.transmit(0)
        channel.take_ack(100, 0, 0)
        self.assertEqual(queue(channel, 4097).reason_to_close(), CloseReason.SLOW)

    def test_one_excuse(self):
        """A peer that never acks cannot have burst after burst excused."""
        channel = Channel(TOKEN)
        for reason in None, CloseReason.SLOW:
            channel.excuse(queue(channel, 5000).outbox[-5000:])
            self.assertEqual(channel.reason_to_close(), reason)


class ReceivingTests(SynchronousTestCase):
    def test_delayed_ack(self):
        """An ack with nothing to ride on goes alone within 50 ms."""
        channel = Channel(TOKEN)
        channel.accept(numbered(1), 0)
        self.assertEqual(channel.transmit(0), [])
        self.assertLess(channel.deadline, 0.05)
        (datagram,) = channel.transmit(channel.deadline)
        self.assertEqual((decode_datagram(datagram), channel.deadline), ((TOKEN, 1, 0, []), inf))

    def test_gaps_and_duplicates(self):
        """Early messages are held and shown in the bits, and a duplicate is acked again."""
        channel = Channel(TOKEN)
        for message_id in 2, 4, 33, 34:
            channel.accept(numbered(message_id), 0)
        self.assertEqual(decode_datagram(channel.transmit(0)[0])[1:3], (0, 0x80000005))
        self.assertEqual(channel.accept(numbered(2), 1), Rejection.DUPLICATE)
        self.assertEqual((len(channel.transmit(1)), channel.inbox), (1, []))
        channel.accept(numbered(1), 1)
        self.assertEqual(channel.inbox, [numbered(1), numbered(2)])

    def test_capacity(self):
        """A full receiver drops messages, but never the next one while it is idle."""
        channel = Channel(TOKEN, capacity=8)
        outcomes = [channel.accept(numbered(message_id), 0) for message_id in range(2, 11)]
        self.assertEqual(outcomes, [None] * 8 + [Rejection.WINDOW_FULL])
        self.assertIsNone(channel.accept(numbered(1), 0))
        self.assertEqual(channel.accept(numbered(10), 0), Rejection.WINDOW_FULL)
        channel.inbox.clear()
        self.assertEqual(channel.accept(numbered(9 + 257), 0), Rejection.WINDOW_FULL)


SIDE = st.integers(0, 1)


class RelaxedAckTests(SynchronousTestCase):
    def setUp(self):
        self.server, self.client = Channel(TOKEN), Channel(TOKEN)
        self.server.expect_relaxed_acks()
        self.client.relax_acks()

    def send(self, code, now):
        self.server.outbox.append(encode_payload(code, b""))
        (datagram,) = self.server.transmit(now)
        return datagram

    def test_one_ack_for_many_lines(self):
        """Chat is acked a second after its first line, and is not repeated meanwhile."""
        for tenth in range(10):
            feed(self.client, self.send(CHAT, tenth / 10), tenth / 10)
            self.assertEqual(self.client.transmit(tenth / 10), [])
        self.assertEqual((self.client.deadline, self.server.transmit(1.1)), (1, []))
        feed(self.server, *self.client.transmit(1), 1.1)
        self.assertEqual((self.server.outbox, self.server.vitals.round_trip()), ([], None))

    def test_anything_else_is_urgent(self):
        """Another code, even among chat, is acked and repeated as promptly as ever."""
        for code in CHAT, Code.PING, CHAT:
            feed(self.client, self.send(code, 0), 0)
        self.client.transmit(0)
        self.assertLess(self.client.deadline, 0.05)
        self.assertEqual(self.server.deadline, 0.25)

    def test_window_stays_open(self):
        """Every 32nd message is acked promptly."""
        for _ in range(32):
            self.assertEqual(self.client.transmit(0.1), [])
            feed(self.client, self.send(CHAT, 0), 0)
        self.assertEqual(len(self.client.transmit(0.1)), 1)

    def test_gap(self):
        """A lost line is repeated as soon as the next reveals it."""
        self.send(CHAT, 0)
        feed(self.client, self.send(CHAT, 0.1), 0.1)
        feed(self.server, *self.client.transmit(0.1), 0.1)
        self.assertEqual(ids(self.server.transmit(0.1)), [1])

    def test_last_line(self):
        """A lost line that nothing follows waits a second longer than other messages."""
        self.send(CHAT, 0)
        self.assertEqual(self.server.transmit(1.2), [])
        self.assertEqual(ids(self.server.transmit(1.35)), [1])

    def test_lost_behind_held_lines(self):
        """A lost message is in the first repeat, however much chat before it awaits its ack."""
        self.server.outbox += [encode_payload(CHAT, bytes(500))] * 6
        for datagram in self.server.transmit(0):
            feed(self.client, datagram, 0)
        self.send(Code.PING, 0)
        for datagram in self.server.transmit(0.25):
            feed(self.client, datagram, 0.25)
        self.assertEqual(len(self.client.inbox), 7)

    def test_full_window(self):
        """Chat that fills the window keeps other messages waiting, so its timeout is the usual."""
        self.server.outbox += [encode_payload(CHAT, b"")] * 256
        self.server.transmit(0)
        self.server.outbox.append(encode_payload(Code.PING, b""))
        self.assertEqual((self.server.transmit(0), self.server.deadline), ([], 0.25))

    def test_one_way(self):
        """A client's own line is acked and repeated as promptly as any request."""
        self.client.outbox.append(encode_payload(CHAT, b""))
        feed(self.server, *self.client.transmit(0), 0)
        self.server.transmit(0)
        self.assertEqual(self.client.deadline, 0.25)
        self.assertLess(self.server.deadline, 0.05)

    def test_own_line(self):
        """A repeated request shows that its answer was lost, so that is repeated at once."""
        self.server.accept(numbered(1), 0)
        self.send(CHAT, 0)
        self.server.accept(numbered(1), 0.1)
        self.assertEqual(ids(self.server.transmit(0.1)), [1])


class StreamTests(SynchronousTestCase):
    def setUp(self):
        self.server, self.client = Channel(TOKEN), Channel(TOKEN)
        self.server.expect_relaxed_acks(on_stream=True)
        self.client.relax_acks(on_stream=True)

    def send(self, count, size=0, now=0):
        self.server.outbox += [encode_payload(Code.NOTICE, bytes(size))] * count
        return self.server.transmit(now)

    def deliver(self, datagrams, now=0):
        """Return the client's acks."""
        acks = []
        for datagram in datagrams:
            feed(self.client, datagram, now)
            self.client.inbox.clear()
            acks += self.client.transmit(now)
        return acks

    def test_no_timers(self):
        """Neither end sets a timer, and the client acks only once in many messages."""
        self.assertEqual(self.deliver(self.send(STREAM_ACK_EVERY - 1)), [])
        self.assertEqual((self.server.deadline, self.client.deadline), (inf, inf))
        self.assertEqual(self.server.transmit(1000), [])
        feed(self.server, *self.deliver(self.send(1)), 0)
        self.assertEqual(self.server.outbox, [])

    def test_window_stays_open(self):
        """Messages of any size keep flowing on the acks that they draw, with no timer."""
        for size in 0, 400, MAX_CONTENT:
            last, datagrams = self.server.last_queued_id + 1000, self.send(1000, size)
            while acks := self.deliver(datagrams):
                for ack in acks:
                    feed(self.server, ack, 0)
                datagrams = self.server.transmit(0)
            self.assertEqual(
                decode_datagram(self.client.unnumbered(encode_payload(0, b"")))[1], last
            )

    def test_ping(self):
        """A ping is acked at once, and gives a round trip."""
        queue(self.server, 1).time_last_queued(0)
        feed(self.server, *self.deliver(self.server.transmit(0)), 0.03)
        self.assertEqual(self.server.vitals.round_trip(), 0.03)

    def test_new_path(self):
        """After a move all that is missing is repeated at once, and once only."""
        self.deliver(self.send(3))
        self.send(20, 900)
        self.server.repeat_now(5)
        self.server.take_ack(3, 0, 5)
        self.assertEqual(ids(self.server.transmit(5)), list(range(4, 24)))
        self.assertEqual(self.server.deadline, inf)

    def test_congestion(self):
        """What a stream would not take is repeated, though an earlier message is acked."""
        self.send(2)
        self.server.expect_loss(0)
        self.server.take_ack(1, 0, 0.1)
        self.assertEqual(ids(self.server.transmit(self.server.deadline)), [2])

    def test_patient_client(self):
        """A client does not add repeats to the load of a server that is a little late."""
        queue(self.client, 1).transmit(0)
        self.client.take_ack(1, 0, 0.001)
        queue(self.client, 1).transmit(1)
        self.assertEqual(self.client.deadline, 1.5)

    def test_repeated_request(self):
        """A client that repeats itself on a slow stream gets an ack, and nothing again."""
        self.server.accept(numbered(1), 0)
        self.send(1)
        self.server.accept(numbered(1), 1)
        self.assertEqual(ids(self.server.transmit(1)), [])


STEPS = st.lists(
    st.tuples(st.just("send"), SIDE, st.integers(1, 120), st.sampled_from([0, 100, 900]))
    | st.tuples(st.sampled_from(["deliver", "lose", "copy"]), SIDE, st.integers(0, 99), st.just(0))
    | st.tuples(st.sampled_from(["handle", "wait"]), SIDE, st.integers(0, 600), st.just(0)),
    min_size=20,
    max_size=120,
)


class Pair:
    """Two channels, and the datagrams on their way to each."""

    def __init__(self, capacity, relaxed):
        self.ends = Channel(TOKEN, capacity), Channel(TOKEN, capacity)
        for end in self.ends[:relaxed]:
            end.relax_acks()
            end.expect_relaxed_acks()
        self.on_the_way, self.sent, self.handled = ([], []), ([], []), ([], [])
        self.now = 0.0

    def step(self, action, side, amount, size):
        end, arriving = self.ends[side], self.on_the_way[side]
        if action == "send":
            for _ in range(amount):
                self.sent[side].append(b"%d" % len(self.sent[side]) + bytes(size))
                end.outbox.append(
                    encode_payload(CHAT if amount % 4 else Code.PING, self.sent[side][-1])
                )
        elif action == "handle":
            self.handled[side].extend(message[5] for message in end.inbox[:amount])
            del end.inbox[:amount]
        elif action == "wait":
            self.now += amount / 1000
        elif arriving:
            index = amount % len(arriving)
            datagram = arriving[index] if action == "copy" else arriving.pop(index)
            if action != "lose":
                feed(end, datagram, self.now)
        for each, other_side in zip(self.ends, reversed(self.on_the_way), strict=True):
            other_side.extend(each.transmit(self.now))

    def heal(self):
        """Deliver everything, moving time only to the deadlines that the channels ask for."""
        for _ in range(5000):
            for side in 0, 1:
                self.step("handle", side, 10**6, 0)
                while self.on_the_way[side]:
                    self.step("deliver", side, 0, 0)
                    self.step("handle", side, 10**6, 0)
            if not any(self.on_the_way):
                deadline = min(end.deadline for end in self.ends)
                if deadline == inf:
                    return
                self.now = max(self.now, deadline)
        raise AssertionError("the channels never fell silent")


class DeliveryProperty(SynchronousTestCase):
    @seeded()
    @given(STEPS, st.sampled_from([8, 256]), st.sampled_from([0, 1, 2]))
    def test_exactly_once_in_order(self, steps, capacity, relaxed):
        """Under any loss, duplication and reordering, each side handles just what was sent."""
        pair = Pair(capacity, relaxed)
        for step in steps:
            pair.step(*step)
        pair.heal()
        self.assertEqual(pair.handled, pair.sent[::-1])
        self.assertEqual([end.outbox for end in pair.ends], [[], []])

"""The byte layout, and events as fields."""

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from linbound.wire import lobby_events, match_events
from linbound.wire.codes import Code
from linbound.wire.envelope import (
    MalformedDatagram,
    Message,
    decode_datagram,
    encode_payload,
    encode_unnumbered,
    join_fields,
)
from linbound.wire.event import EVENT_TYPES, decode_event
from tests.support.properties import seeded

UNKNOWN_CODE = 199
TOKEN = bytes(range(16))
HEADER = b"LB" + TOKEN + bytes.fromhex("00000005 00000003")
CHAT = bytes.fromhex("00000007 00000002 64 03 04 0006") + b"annROOMann\x03hi"


def through_the_wire(payload):
    return Message(*decode_datagram(encode_unnumbered(TOKEN, payload))[3][0])


class EnvelopeTests(SynchronousTestCase):
    def test_literal_bytes(self):
        """A header and two messages decode to their parts."""
        message = (7, 2, Code.CHAT, b"ann", b"ROOM", b"ann\x03hi")
        self.assertEqual(decode_datagram(HEADER + CHAT * 2), (TOKEN, 5, 3, [message] * 2))
        self.assertEqual(encode_payload(Code.CHAT, b"ann\x03hi", b"ann", b"ROOM", 2), CHAT[4:])

    def test_cut_short(self):
        """A datagram that ends anywhere but between messages is refused whole."""
        whole = HEADER + CHAT
        for size in set(range(len(whole))) - {len(HEADER)}:
            self.assertRaises(MalformedDatagram, decode_datagram, whole[:size])

    def test_limits(self):
        """Content ends at 960 bytes and a datagram at 1,160, in both directions."""
        full = encode_unnumbered(TOKEN, encode_payload(Code.PING, bytes(960), bytes(161)))
        self.assertEqual((len(full), len(decode_datagram(full)[3])), (1160, 1))
        self.assertRaises(ValueError, encode_payload, Code.PING, bytes(961))
        self.assertRaises(ValueError, encode_payload, Code.PING, bytes(960), bytes(162))
        long_content = HEADER + bytes(8) + bytes.fromhex("08 00 00 03c1") + bytes(961)
        self.assertRaises(MalformedDatagram, decode_datagram, long_content)
        self.assertRaises(MalformedDatagram, decode_datagram, HEADER + bytes(13) * 88)

    def test_separator_in_a_field(self):
        """No value can become two fields."""
        self.assertRaises(ValueError, join_fields, ["a\x03b"])
        self.assertEqual(join_fields(["a b", 3, True, ""]), b"a b\x033\x031\x03")

    @seeded()
    @given(st.binary(max_size=80))
    def test_any_bytes(self, rest):
        """Any bytes are refused, or decode to messages that encode back to them."""
        try:
            messages = decode_datagram(HEADER + rest)[3]
        except MalformedDatagram:
            return
        again = [m[0].to_bytes(4) + encode_payload(m[2], m[5], m[3], m[4], m[1]) for m in messages]
        self.assertEqual(b"".join(again), rest)


class EventTests(SynchronousTestCase):
    def test_shared_codes(self):
        """Events that share a code are told apart by their first field."""
        for event, content in [
            (match_events.YourTurn(), b""),
            (match_events.Reward("ann", "kill", 100, 1), b"ann\x03kill\x03100\x031"),
            (match_events.MatchStarted("m", "h"), b"start\x03m\x03h"),
            (match_events.SuddenDeath("ss"), b"sudden death\x03ss"),
        ]:
            message = through_the_wire(event.encode())
            self.assertEqual((message.content, decode_event(message)), (content, event))

    def test_groups_and_header_fields(self):
        """Repeated groups, senders and recipients survive the wire."""
        hurt = match_events.Hurt
        for event in [
            match_events.Damage((hurt("ann", 0), hurt("bob", 12))),
            match_events.Results(()),
            match_events.Path(1, 0, 40, (1, -2, 3, 4)),
            match_events.Shot("ann", 500, 45, 1),
            lobby_events.Chat("ROOM", "ann", "héllo"),
            lobby_events.Seat("ann", "A", False, "tank", "", ""),
        ]:
            self.assertEqual(decode_event(through_the_wire(event.encode())), event)

    def test_growth(self):
        """Unknown codes and extra fields are ignored."""
        self.assertIsNone(decode_event(through_the_wire(encode_payload(UNKNOWN_CODE, b"x"))))
        wind = through_the_wire(encode_payload(Code.WIND, b"3\x0390\x03more"))
        self.assertEqual(decode_event(wind), match_events.Wind(3, 90))

    @seeded()
    @given(
        st.sampled_from(sorted({code for code, _ in EVENT_TYPES})), st.text("1x\x03", max_size=20)
    )
    def test_any_content(self, code, content):
        """Any content gives an event of that code, nothing, or the codec's own error."""
        try:
            event = decode_event(through_the_wire(encode_payload(code, content.encode())))
        except MalformedDatagram:
            return
        self.assertEqual(event.code if event else code, code)

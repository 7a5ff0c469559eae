"""winter's bytes."""

import contextlib

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from linbound.winter.codec import (
    AnnounceMessage,
    HitMessage,
    LoseMessage,
    Malformed,
    MissMessage,
    ShootMessage,
    SubscribeMessage,
    decode,
    encode,
    verdict,
)
from tests.docs.pages import rows_with
from tests.support.properties import seeded

SHOT = b"winter\x05\x05north\x00\x07\x00\x03Ann\x04\x11"
LITERALS = {
    b"winter\x01\x00\x00\x00": SubscribeMessage(b""),
    b"winter\x01\x05north\x00\x00": SubscribeMessage(b"north"),
    b"winter\x01\x05north\x00\x08\x00\x04Rime\x04\x11": AnnounceMessage(b"north", b"Rime", 4, 17),
    SHOT: ShootMessage(b"north", b"Ann", 4, 17),
    b"winter\x06\x05north\x00\x07\x00\x03Ann\x04\x11": HitMessage(b"north", b"Ann", 4, 17),
    b"winter\x07\x05north\x00\x07\x00\x03Ann\x04\x11": MissMessage(b"north", b"Ann", 4, 17),
    b"winter\x09\x05north\x00\x00": LoseMessage(b"north"),
}

games, bytes_ = st.binary(max_size=255), st.integers(0, 255)
messages = st.one_of(
    *(st.builds(kind, games) for kind in (SubscribeMessage, LoseMessage)),
    *(
        st.builds(kind, games, st.binary(max_size=600), bytes_, bytes_)
        for kind in (AnnounceMessage, ShootMessage, HitMessage, MissMessage)
    ),
)


class CodecTests(SynchronousTestCase):
    def test_literal_bytes(self):
        """Every message has the bytes that the protocol gives it."""
        for datagram, message in LITERALS.items():
            self.assertEqual((decode(datagram), encode(message)), (message, datagram))

    def test_manual(self):
        """The manual's examples are those bytes."""
        rows = rows_with("datagram", "winter.md")
        self.assertEqual({bytes.fromhex(row["datagram"].strip("`")) for row in rows}, {*LITERALS})

    def test_verdicts(self):
        """A HIT or MISS has its SHOOT's payload."""
        for kind in HitMessage, MissMessage:
            self.assertEqual(LITERALS[verdict(SHOT, kind)], kind(b"north", b"Ann", 4, 17))

    def test_lose_with_payload(self):
        """A LOSE that has a payload is accepted."""
        self.assertEqual(decode(b"winter\x09\x01g\x00\x02hi"), LoseMessage(b"g"))

    def test_wrong_size(self):
        """No message can be cut short or added to."""
        for datagram in LITERALS:
            for bad in [*(datagram[:size] for size in range(len(datagram))), datagram + b"\0"]:
                self.assertRaises(Malformed, decode, bad)

    def test_inconsistent(self):
        """A wrong head, op or inner length is refused."""
        for bad in (
            b"Winter\x01\x00\x00\x00",
            SHOT.replace(b"r\x05", b"r\x08"),
            SHOT.replace(b"\x03Ann", b"\x04Ann"),
            SHOT.replace(b"\x00\x03Ann", b"\x03\x00Ann"),
            b"winter\x05\x01g\x00\x00",
            b"winter\x05\x01g\x00\x01\x00",
        ):
            self.assertRaises(Malformed, decode, bad)

    def test_size_limit(self):
        """2,048 bytes pass, and 2,049 do not."""
        largest = encode(ShootMessage(b"g", bytes(2033), 0, 0))
        self.assertEqual((len(largest), len(decode(largest).name)), (2048, 2033))
        self.assertRaises(Malformed, decode, b"winter\x05\x02gg" + largest[9:])
        self.assertRaises(Malformed, encode, ShootMessage(b"g", bytes(2034), 0, 0))

    def test_fields_that_do_not_fit(self):
        """Encoding refuses what the bytes cannot hold."""
        for bad in (
            LoseMessage(bytes(256)),
            ShootMessage(b"g", b"a", 256, 0),
            ShootMessage(b"g", b"a", 0, -1),
        ):
            self.assertRaises(Malformed, encode, bad)

    @seeded()
    @given(messages)
    def test_round_trip(self, message):
        """Any message decodes to itself."""
        self.assertEqual(decode(encode(message)), message)

    @seeded(500)
    @given(messages, st.integers(0, 24), st.integers(0, 3), st.binary(max_size=3))
    def test_damage(self, message, at, removed, added):
        """Damaged bytes raise only Malformed, or are exactly the message they decode to."""
        datagram = encode(message)
        damaged = datagram[:at] + added + datagram[at + removed :]
        with contextlib.suppress(Malformed):
            decoded = decode(damaged)
            self.assertTrue(isinstance(decoded, LoseMessage) or encode(decoded) == damaged)

"""netgame's bytes."""

import contextlib

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from linbound.netgame import codec
from linbound.netgame.codec import (
    Control,
    Direction,
    DoMessage,
    PlaceMessage,
    PlayerAction,
    StateMessage,
    Tile,
    TileKind,
)
from tests.support.properties import seeded

LITERALS = {
    b"\x00": Control.HI,
    b"\x01": Control.PLAY,
    b"\x02": Control.BYE,
    b"\x03\x01\x02\x03\x04\x0f\x05": DoMessage(0x01020304, 15, PlayerAction.SHOOT),
    b"\x05\x03\x63": PlaceMessage(3, 99),
    b"\x06\x00\x00\x01\x00" + bytes(range(100)): StateMessage(256, bytes(range(100))),
    b"\x07": Control.FULLBOARD,
    b"\x08": Control.FULLPLAYERS,
    b"\x09": Control.END,
}
timestamps, ids, positions = st.integers(0, 2**32 - 1), st.integers(0, 15), st.integers(0, 99)
messages = st.one_of(
    st.sampled_from(Control),
    st.builds(DoMessage, timestamps, ids, st.sampled_from(PlayerAction)),
    st.builds(PlaceMessage, ids, positions),
    st.builds(StateMessage, timestamps, st.binary(min_size=100, max_size=100)),
)
bodies = st.sampled_from([0, 2, 6, 104]).flatmap(lambda n: st.binary(min_size=n, max_size=n))
nearly_messages = st.builds(lambda code, body: bytes([code]) + body, st.integers(0, 10), bodies)


class MessageTests(SynchronousTestCase):
    def test_literals(self):
        """Each of the nine messages has exactly these bytes."""
        for datagram, message in LITERALS.items():
            self.assertEqual(message.encode(), datagram)
            self.assertEqual(codec.decode(datagram), message)

    def test_wrong_length(self):
        """A byte too few or too many is malformed."""
        for datagram in LITERALS:
            self.assertRaises(codec.Malformed, codec.decode, datagram[:-1])
            self.assertRaises(codec.Malformed, codec.decode, datagram + b"\x00")

    def test_out_of_range(self):
        """So is a code, id, action or position that does not exist."""
        for text in "04", "0a", "03000000001000", "03000000000006", "051000", "050064":
            self.assertRaises(codec.Malformed, codec.decode, bytes.fromhex(text))

    @seeded()
    @given(messages)
    def test_round_trip(self, message):
        """Any message reads back as itself."""
        self.assertEqual(codec.decode(message.encode()), message)

    @seeded(500)
    @given(st.binary(max_size=120) | nearly_messages)
    def test_any_bytes(self, datagram):
        """Any bytes are either Malformed or the one encoding of a message."""
        with contextlib.suppress(codec.Malformed):
            self.assertEqual(codec.decode(datagram).encode(), datagram)


class TileTests(SynchronousTestCase):
    def test_literals(self):
        """From the low bits up: type, direction, then id or points."""
        for byte, tile in {
            0x00: Tile(TileKind.EMPTY),
            0x03: Tile(TileKind.SOLID),
            0x02: Tile(TileKind.ROCKET, Direction.NORTH, 0),
            0x8A: Tile(TileKind.ROCKET, Direction.EAST, 8),
            0x15: Tile(TileKind.PLAYER, Direction.SOUTH, 1),
            0xFD: Tile(TileKind.PLAYER, Direction.WEST, 15),
        }.items():
            self.assertEqual((tile.encode(), codec.TILE_OF[byte]), (byte, tile))

    def test_round_trip(self):
        """Every byte reads back as itself."""
        self.assertEqual([tile.encode() for tile in codec.TILE_OF], list(range(256)))


class StoredActionTests(SynchronousTestCase):
    def test_literal(self):
        """From the low bits up: action, position, then turn."""
        self.assertEqual(codec.store_action(PlayerAction.WALK, 99, 1), 0b1_1100011_100)
        self.assertEqual(codec.store_action(PlayerAction.SHOOT, 0, 2**21 - 1), 0x7FFFFC05)

    @seeded()
    @given(st.sampled_from(PlayerAction), positions, timestamps)
    def test_round_trip(self, action, position, turn):
        """A stored action keeps its turn modulo 2**21."""
        stored = codec.store_action(action, position, turn)
        self.assertEqual(codec.load_action(stored), (action, position, turn % 2**21))

    @seeded()
    @given(timestamps)
    def test_any_bits(self, stored):
        """Any 32 bits are either Malformed or the one encoding of an action."""
        with contextlib.suppress(codec.Malformed):
            self.assertEqual(codec.store_action(*codec.load_action(stored)), stored)

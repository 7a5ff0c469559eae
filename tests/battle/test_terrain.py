"""Masks and craters."""

import zlib
from hashlib import sha256

from hypothesis import given, settings
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from linbound.battle.terrain import Mask, Terrain
from tests.battle.support import FLAT, LEVEL, mask_of


class MaskTests(SynchronousTestCase):
    def test_layout(self):
        """Bits run row by row, most significant first, and each row is padded to a byte."""
        bits = bytes([0b10000000, 0b01000000, 0b00100000, 0])
        mask = Mask.from_packed(10, 2, zlib.compress(bits))
        terrain = Terrain(mask)
        ground = [(x, y) for y in range(-1, 4) for x in range(-1, 17) if terrain.solid(x, y)]
        self.assertEqual(ground, [(0, 0), (9, 0), (2, 1)])
        self.assertEqual(zlib.decompress(mask.packed), bits)
        self.assertEqual(mask.hash, sha256(bits).hexdigest()[:32])

    def test_bad_data(self):
        """Data that is broken, cut short or of another size is a ValueError."""
        good = zlib.compress(bytes(8))
        for packed in b"", b"junk", good[:-2], *(zlib.compress(bytes(n)) for n in (7, 9, 10**6)):
            self.assertRaises(ValueError, Mask.from_packed, 8, 8, packed)

    def test_bad_size(self):
        """A size that no map has is a ValueError."""
        for size in (0, 8), (8, -1), (4097, 8):
            self.assertRaises(ValueError, Mask.from_packed, *size, zlib.compress(b""))


class TerrainTests(SynchronousTestCase):
    @settings(derandomize=True, database=None, deadline=None, max_examples=25)
    @given(st.lists(st.tuples(st.integers(-20, 90), st.integers(-20, 60), st.integers(0, 30))))
    def test_crater_rule(self, craters):
        """Exactly the pixels within a crater's radius go, at the map's edges too."""
        terrain = Terrain(mask_of((0, 0, 69, 39), size=(70, 40)))
        for crater in craters:
            terrain.carve(*crater)
        for x in range(70):
            for y in range(40):
                kept = all((x - cx) ** 2 + (y - cy) ** 2 > r * r for cx, cy, r in craters)
                self.assertEqual(terrain.solid(x, y), kept)

    def test_craters_are_private(self):
        """A crater in one match leaves another on the same mask untouched."""
        dug, other = Terrain(FLAT), Terrain(FLAT)
        dug.carve(100, LEVEL, 30)
        self.assertEqual((dug.floor(100, 0), other.floor(100, 0)), (LEVEL + 31, LEVEL))

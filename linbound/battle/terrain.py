"""The ground: a mask that matches share, and the craters that each match digs in it.

A column of pixels is one integer whose bit y is set where row y is ground, so that any vertical
stretch is tested with a single AND.
"""

import zlib
from functools import reduce
from hashlib import sha256
from math import isqrt
from operator import or_
from typing import Self

MAX_SIDE = 4096
STRIP_WIDTH = 32

Point = tuple[int, int]

# For each bit of a byte, most significant first, a table that turns the byte into "0" or "1".
_BINARY_DIGITS = [bytes(b"01"[byte >> 7 - bit & 1] for byte in range(256)) for bit in range(8)]


def rows(top: int, bottom: int) -> int:
    """The bits of a column from `top` to `bottom`, both included. Rows above the map have none."""
    if bottom < 0:
        return 0
    return (2 << bottom) - (1 << top if top > 0 else 1)


def disc_rows(offset: int, y: int, radius: int) -> int:
    """The bits that a disc centred on row y covers, `offset` columns from its centre."""
    square = radius * radius - offset * offset
    if square < 0:
        return 0
    half = isqrt(square)
    return rows(y - half, y + half)


def first_row(column: int) -> int:
    """The highest row that is set in a column, which must not be empty."""
    return (column & -column).bit_length() - 1


def strips_between(left: int, right: int) -> range:
    """The numbers of the strips that these columns lie in."""
    return range(max(left, 0) // STRIP_WIDTH, right // STRIP_WIDTH + 1)


def check_size(width: int, height: int) -> None:
    """Raise ValueError unless a map may have this size."""
    if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
        raise ValueError(f"a map is 1 to {MAX_SIDE} pixels each way, not {width} by {height}")


def _row_bytes(width: int) -> int:
    return (width + 7) // 8


class Mask:
    """Which pixels of one side of a map are ground. It never changes.

    `bits` holds one bit a pixel, row by row, most significant first, each row padded to a byte.
    """

    def __init__(self, width: int, height: int, bits: bytes) -> None:
        check_size(width, height)
        stride = _row_bytes(width)
        if len(bits) != stride * height:
            raise ValueError(f"the mask does not hold {width} by {height} pixels")
        self.width = width
        self.height = height
        self.packed = zlib.compress(bits)
        self.hash = sha256(bits).hexdigest()[:32]
        bottom_up = [bits[start::stride][::-1] for start in range(stride)]
        self.columns = tuple(
            int(bottom_up[x // 8].translate(_BINARY_DIGITS[x % 8]), 2) for x in range(width)
        )
        # The union of each strip's columns lets a shot skip empty air, under islands too.
        self.strips: tuple[int, ...] = tuple(
            reduce(or_, self.columns[x : x + STRIP_WIDTH]) for x in range(0, width, STRIP_WIDTH)
        )

    @property
    def bits(self) -> bytes:
        return zlib.decompress(self.packed)

    @classmethod
    def from_packed(cls, width: int, height: int, packed: bytes) -> Self:
        """Rebuild a mask from its `packed` form, or raise ValueError."""
        check_size(width, height)
        stream = zlib.decompressobj()
        try:
            bits = stream.decompress(packed, _row_bytes(width) * height + 1)
        except zlib.error as error:
            raise ValueError(f"the mask is not zlib data: {error}") from error
        if not stream.eof:
            raise ValueError(f"the mask is cut short, or larger than {width} by {height} pixels")
        return cls(width, height, bits)


class Terrain:
    """One match's ground. All outside the map is air."""

    def __init__(self, mask: Mask) -> None:
        self.mask = mask
        self.width = mask.width
        self.height = mask.height
        self._craters_by_strip: dict[int, list[tuple[int, int, int]]] = {}

    def carve(self, x: int, y: int, radius: int) -> None:
        """Remove every pixel whose distance from (x, y) is at most `radius`."""
        crater = (x, y, radius)
        for strip in strips_between(x - radius, min(x + radius, self.width - 1)):
            self._craters_by_strip.setdefault(strip, []).append(crater)

    def ground(self, x: int, among: int) -> int:
        """Which of the given rows of column x are ground."""
        if not 0 <= x < self.width:
            return 0
        ground = self.mask.columns[x] & among
        for crater_x, crater_y, radius in self._craters_by_strip.get(x // STRIP_WIDTH, ()):
            if not ground:
                break
            ground &= ~disc_rows(x - crater_x, crater_y, radius)
        return ground

    def solid(self, x: int, y: int) -> bool:
        """Whether this pixel is ground."""
        return y < self.height and bool(self.ground(x, rows(y, y)))

    def floor(self, x: int, y: int) -> int:
        """The first row of ground at or below (x, y), or the map's height if there is none."""
        ground = self.ground(x, rows(min(y, self.height), self.height))
        return first_row(ground) if ground else self.height

    def footing(self, x: int, y: int, headroom: int) -> int | None:
        """The first surface at or below (x, y) that has `headroom` rows of air over it."""
        column = self.ground(x, rows(0, self.height))
        surfaces = column & ~(column << 1) & rows(min(max(y, headroom), self.height), self.height)
        while surfaces:
            top = first_row(surfaces)
            if not column & rows(top - headroom, top - 1):
                return top
            surfaces &= surfaces - 1
        return None

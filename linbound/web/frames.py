"""The WebSocket frames that hold one whole datagram, which is nearly all of them. No I/O.

wsproto handles the rest. It spends more on a frame than a game does on a request.
"""

from functools import cache
from struct import Struct

WHOLE_BINARY = 0x82
MASKED = 0x80

_MASK_BYTES = 4
_TWO_BYTE_LENGTH = 126
_pack_long_header = Struct("!BBH").pack


@cache
def header(size: int) -> bytes:
    """What a server puts before a datagram of under 64 KiB."""
    if size < _TWO_BYTE_LENGTH:
        return bytes((WHOLE_BINARY, size))
    return _pack_long_header(WHOLE_BINARY, _TWO_BYTE_LENGTH, size)


def find_payload(data: bytes, at: int) -> tuple[int, int]:
    """The start and size of the payload of a client's frame, of which two bytes have come.

    The size means nothing until `data` reaches that start.
    """
    size = data[at + 1] & ~MASKED
    if size < _TWO_BYTE_LENGTH:
        return at + 2 + _MASK_BYTES, size
    mask_at = at + (4 if size == _TWO_BYTE_LENGTH else 10)
    return mask_at + _MASK_BYTES, int.from_bytes(data[at + 2 : mask_at])


def unmask(data: bytes, start: int, size: int) -> bytes:
    """The payload that `find_payload` found."""
    mask = data[start - _MASK_BYTES : start] * (size // _MASK_BYTES + 1)
    payload = int.from_bytes(data[start : start + size]) ^ int.from_bytes(mask[:size])
    return payload.to_bytes(size)

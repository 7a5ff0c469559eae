"""The little of DTLS's framing (RFC 6347) that must be read outside OpenSSL."""

from collections.abc import Iterator

MTU = 1200
HEADER_SIZE = 13
ALERT = 21
APPLICATION_DATA = 23

_HANDSHAKE = 22
_CLIENT_HELLO = 1
_FRAGMENT_HEADER_SIZE = 12
_RANDOM = slice(27, 59)
_FRAGMENT_OFFSET = slice(19, 22)

PREFIXES = frozenset(bytes([content_type, 0xFE]) for content_type in range(20, 26))
"""A datagram is DTLS if its first two bytes are one of these."""


def split(data: bytes) -> Iterator[bytes]:
    """Yield each whole record."""
    start = 0
    while start + HEADER_SIZE <= len(data):
        end = start + HEADER_SIZE + int.from_bytes(data[start + 11 : start + HEADER_SIZE])
        if end <= len(data):
            yield data[start:end]
        start = end


def into_datagrams(data: bytes) -> list[bytes]:
    """Regroup records, which a memory BIO runs together, into datagrams that fit the MTU."""
    datagrams: list[bytes] = []
    for record in split(data):
        if datagrams and len(datagrams[-1]) + len(record) <= MTU:
            datagrams[-1] += record
        else:
            datagrams.append(record)
    return datagrams


def is_protected(record: bytes) -> bool:
    """Whether a record claims to be encrypted, which is to say that its epoch is not 0."""
    return record[3:5] != b"\0\0"


def claimed_lengths(datagram: bytes) -> Iterator[int]:
    """Yield, for each unprotected handshake fragment, the length it gives for its whole message."""
    for record in split(datagram):
        if record[0] == _HANDSHAKE and not is_protected(record):
            start = HEADER_SIZE
            while (body := start + _FRAGMENT_HEADER_SIZE) <= len(record):
                yield int.from_bytes(record[start + 1 : start + 4])
                start = body + int.from_bytes(record[body - 3 : body])


def client_random(record: bytes) -> bytes | None:
    """What tells one handshake from another, if the record begins a ClientHello."""
    begins_hello = (
        len(record) >= _RANDOM.stop
        and record[0] == _HANDSHAKE
        and not is_protected(record)
        and record[HEADER_SIZE] == _CLIENT_HELLO
        and not any(record[_FRAGMENT_OFFSET])
    )
    return record[_RANDOM] if begins_hello else None

"""The layout of a replay: raw deflate of messages, each after its length, with a time for an ID."""

import zlib
from collections.abc import Iterator
from typing import NamedTuple, Self

from linbound.wire.envelope import ID, RESET, MalformedDatagram, Message, decode_datagram
from linbound.wire.event import Event, decode_event

_RAW = -zlib.MAX_WBITS
_LENGTH_BYTES = 2
_BATCH_BYTES = 16 * 1024
MAX_PACKED_BYTES = 512 * 1024
_MAX_UNPACKED_BYTES = 64 * MAX_PACKED_BYTES


class Moment(NamedTuple):
    """An event, and how long after the start of the match it was sent."""

    time_ms: int
    event: Event


class MatchLog:
    """All that a match has told its whole room. One that outgrows the limit is given up."""

    def __init__(self) -> None:
        self._packed = bytearray()
        self._batch = bytearray()
        self._stored = 0  # So many bytes of the two, end to end, have been taken for saving.
        self.too_long = False

    @classmethod
    def restore(cls, data: bytearray, sizes: tuple[int, int] | None) -> Self:
        """Go on from the changes that were taken, and the `sizes` as they then were."""
        log = cls()
        if sizes is None or sum(sizes) != len(data):
            log.too_long = True
        else:
            log._packed, log._batch, log._stored = data[: sizes[0]], data[sizes[0] :], len(data)
        return log

    @property
    def sizes(self) -> tuple[int, int] | None:
        return None if self.too_long else (len(self._packed), len(self._batch))

    def take_changes(self) -> tuple[int, bytes]:
        """Where a saved copy is to be cut, and what is then to be added to it."""
        at, packed = self._stored, len(self._packed)
        self._stored = packed + len(self._batch)
        return at, bytes(self._packed[at:] + self._batch[max(at - packed, 0) :])

    def untake_changes(self) -> None:
        """Have the next `take_changes` give the whole log, because a write has failed."""
        self._stored = 0

    def append(self, time_ms: int, payload: bytes) -> None:
        if self.too_long:
            return
        self._batch += _entry(time_ms, payload)
        if len(self._batch) >= _BATCH_BYTES:
            self._stored = min(self._stored, len(self._packed))
            # A compressor takes too much memory to keep, so each batch gets a new one.
            compressor = zlib.compressobj(wbits=_RAW)
            self._packed += compressor.compress(self._batch) + compressor.flush(zlib.Z_SYNC_FLUSH)
            self._batch = bytearray()
            if len(self._packed) > MAX_PACKED_BYTES:
                self.too_long, self._packed, self._stored = True, bytearray(), 0

    def pack(self, *ending: Moment) -> bytes:
        """The log so far and then these events, which are not kept."""
        rest = b"".join(_entry(time_ms, event.encode()) for time_ms, event in ending)
        return bytes(self._packed) + zlib.compress(self._batch + rest, wbits=_RAW)


def unpack(packed: bytes) -> list[Moment]:
    """The known events of a replay, or raise MalformedDatagram."""
    decompressor = zlib.decompressobj(_RAW)
    try:
        entries = decompressor.decompress(packed, _MAX_UNPACKED_BYTES)
    except zlib.error:
        raise MalformedDatagram("a damaged replay") from None
    if not decompressor.eof:
        raise MalformedDatagram("a replay that is cut short or too long")
    return [Moment(each.id, event) for each in _messages(entries) if (event := decode_event(each))]


def _messages(entries: bytes) -> Iterator[Message]:
    end = 0
    while end < len(entries):
        start = end + _LENGTH_BYTES
        end = start + int.from_bytes(entries[end:start])
        # Behind an empty header, an entry is a datagram.
        yield from map(Message._make, decode_datagram(RESET + entries[start:end])[3])


def _entry(time_ms: int, payload: bytes) -> bytes:
    message = ID.pack(min(time_ms, 2**32 - 1)) + payload
    return len(message).to_bytes(_LENGTH_BYTES) + message

"""Exactly-once, in-order delivery over datagrams, for both ends of a connection."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from math import ceil, inf
from typing import NamedTuple

from linbound.wire.codes import CloseReason, Code
from linbound.wire.envelope import (
    CODE_AT,
    HEADER,
    HEADER_SIZE,
    ID,
    MAGIC,
    MAX_DATAGRAM,
    MAX_PAYLOAD,
    RawMessage,
    encode_unnumbered,
)
from linbound.wire.round_trip import MAX_TIMEOUT, MIN_TIMEOUT, MIN_TIMEOUT_ON_STREAM, RoundTrip
from linbound.wire.vitals import Vitals

WINDOW = 256
WINDOW_BYTES = 32 * 1024
MAX_BACKLOG = 4096
MAX_BACKLOG_BYTES = 1024 * 1024
LAST_ID = 2**32 - 1 - 2 * MAX_BACKLOG
ACK_DELAY = 0.04
CHAT_CODES = frozenset(map(int, (Code.CHAT, Code.TEAM_CHAT, Code.ROOM_CHAT, Code.SERVER_CHAT)))
CHAT_ACK_DELAY = 1
STREAM_ACK_EVERY = 24  # So many of the longest messages fit in the window.

_ID_SIZE = ID.size
_ROOM = MAX_DATAGRAM - HEADER_SIZE
_SURELY_SMALL_BACKLOG = MAX_BACKLOG_BYTES // MAX_PAYLOAD
_SURELY_IN_WINDOW = WINDOW_BYTES // _ROOM
_PING = int(Code.PING)
_SAMPLE_INTERVAL = 0.05
_PROMPT_ACK_EVERY = 32  # So many of the longest chat lines fit in the window.
_UNHURRIED_STEP = 0.1  # Lets a crowd's timeouts share a wake-up.
_NO_CODES = frozenset[int]()
_pack_id = ID.pack
_pack_header = HEADER.pack


class Rejection(Enum):
    """Why a message was not kept."""

    DUPLICATE = auto()
    WINDOW_FULL = auto()


class _Excused(NamedTuple):
    """How far the limits on the backlog are raised, until a message is acked."""

    last_id: int
    messages: int
    size: int


_NOTHING_EXCUSED = _Excused(0, 0, 0)


class Channel:
    """One end of a connection. It does no I/O and is told the time.

    Append payloads to `outbox` and pop messages from the front of `inbox`. Feed each datagram to
    `take_ack` and `accept`. Send what `transmit` returns after either, and again at `deadline`.
    """

    __slots__ = (
        "_ack_at",
        "_ack_delay",
        "_ack_may_wait",
        "_acked",
        "_acks_rarely",
        "_counted",
        "_counted_bytes",
        "_early",
        "_excused",
        "_held",
        "_received",
        "_repaired",
        "_repaired_at",
        "_repeat_at",
        "_round_trip",
        "_sent",
        "_timed_at",
        "_timed_id",
        "_timeout",
        "_told",
        "_unhurried",
        "_urgent_id",
        "_window_full",
        "capacity",
        "deadline",
        "inbox",
        "on_stream",
        "outbox",
        "token",
        "vitals",
    )

    def __init__(
        self,
        token: bytes,
        capacity: int = WINDOW,
        last_id: int = 0,
        ack_delay: float = ACK_DELAY,
        vitals: Vitals | None = None,
    ) -> None:
        self.token = token
        self.vitals = vitals or Vitals()
        self.deadline = inf

        self.capacity = capacity
        self.inbox: list[RawMessage] = []
        self._early: dict[int, RawMessage] = {}
        self._received = last_id
        self._ack_at = inf
        self._ack_delay = ack_delay
        self._ack_may_wait = _NO_CODES
        self._acks_rarely = False
        self._told = last_id  # Our last ack.

        # outbox[i] has ID _acked + 1 + i, and is bit i of the two masks.
        self.outbox: list[bytes] = []
        self._acked = last_id
        self._sent = 0
        self._window_full = False
        self.on_stream = False  # Then nothing is lost, and no ack is awaited.
        self._counted = 0  # So many payloads are in _counted_bytes. A short backlog needs no count.
        self._counted_bytes = 0
        self._excused = _NOTHING_EXCUSED
        self._held = 0  # The peer has these, past a gap.
        self._repaired = 0  # These were repeated within the last round trip.
        self._repaired_at = 0.0
        self._round_trip = RoundTrip()
        self._timeout = self._round_trip.timeout
        self._repeat_at = inf
        self._timed_id = 0
        self._timed_at = -inf
        self._unhurried = _NO_CODES
        self._urgent_id = last_id  # The last that was sent with any other code.

    @property
    def last_queued_id(self) -> int:
        """The ID of the payload most recently appended to the outbox."""
        return self._acked + len(self.outbox)

    @property
    def last_acked_id(self) -> int:
        """The peer has this message and all before it."""
        return self._acked

    @property
    def repeats(self) -> int:
        """How many messages were sent again, by all channels that share our vitals."""
        return self.vitals.retransmissions

    @property
    def owes_ack(self) -> bool:
        """Whether something has arrived since we last transmitted."""
        return self._ack_at < inf

    @property
    def backlog_bytes(self) -> int:
        """The size of all that the peer has not acked, sent or not. A payload is counted once."""
        self._counted_bytes += sum(map(len, self.outbox[self._counted :]))
        self._counted = len(self.outbox)
        return self._counted_bytes

    @property
    def window_is_open(self) -> bool:
        """Whether a producer of a long answer should queue more of it."""
        return len(self.outbox) < WINDOW and self.backlog_bytes < WINDOW_BYTES

    def relax_acks(self, on_stream: bool = False) -> None:
        """Let our acks wait for a ride, since one that goes alone costs as much as a message.

        The peer must expect it. Where datagrams get lost, only the ack of chat waits, and a lost
        line is still repaired as soon as anything follows it. Call this again for each new path.
        """
        self._ack_may_wait, self._acks_rarely = CHAT_CODES, on_stream
        self._round_trip.set_least(MIN_TIMEOUT_ON_STREAM if on_stream else MIN_TIMEOUT)
        self._timeout = self._round_trip.timeout

    def expect_relaxed_acks(self, on_stream: bool = False) -> None:
        """The other end of `relax_acks`. A stream repeats only after a move, or `expect_loss`."""
        self._unhurried, self.on_stream = CHAT_CODES, on_stream

    def expect_loss(self, now: float) -> None:
        """What `transmit` last returned was dropped on its way to a stream."""
        if self._sent:
            self._repeat_at = self.deadline = min(self._repeat_at, now + self._timeout)

    def time_last_queued(self, now: float) -> None:
        """Take the round trip of a ping, the only message that is acked at once on a stream."""
        if self.on_stream:
            self._timed_id, self._timed_at = self.last_queued_id, now

    def excuse(self, payloads: Sequence[bytes]) -> None:
        """Keep what was just queued out of the limits on the backlog, however long it is.

        It replaces any earlier excuse, so a peer that never acks cannot pile them up.
        """
        self._excused = _Excused(self.last_queued_id, len(payloads), sum(map(len, payloads)))

    def reason_to_close(self) -> CloseReason | None:
        """Say whether the peer has fallen too far behind, or IDs are about to run out."""
        if len(self.outbox) > _SURELY_SMALL_BACKLOG and self._is_too_far_behind():
            return CloseReason.SLOW
        if self._acked > LAST_ID or self._received > LAST_ID:
            return CloseReason.IDLE  # The reason after which a client simply logs in again.
        return None

    def is_answering(self, message_id: int) -> bool:
        """Whether we have acked this message, and will do so again unless the peer acks us."""
        return message_id <= self._told and self._repeat_at < inf

    def accept(self, message: RawMessage, now: float) -> Rejection | None:
        """Take a message that has an ID. It reaches the inbox once all before it have."""
        message_id = message[0]
        inbox, early = self.inbox, self._early
        ahead = message_id - self._received
        if ahead == 1 and (not inbox or len(inbox) + len(early) < self.capacity):
            inbox.append(message)
            if early:
                while message_id + 1 in early:
                    message_id += 1
                    inbox.append(early.pop(message_id))
                self._ack_at = now
            elif self._acks_rarely:
                if message[2] == _PING or message_id - self._told >= STREAM_ACK_EVERY:
                    self._ack_at = now
            elif self._ack_at > (due := now + self._ack_delay):
                if message[2] not in self._ack_may_wait or not message_id % _PROMPT_ACK_EVERY:
                    self._ack_at = due
                elif self._ack_at == inf:
                    self._ack_at = now + CHAT_ACK_DELAY
            self._received = message_id
            return None
        # The sender should hear of a gap or a needless repeat at once.
        self._ack_at = now
        if ahead <= 0 or message_id in early:
            if self._sent and self._urgent_id <= self._acked and not self.on_stream:
                self._repeat_at = now  # Chat may have been lost with our ack.
            return Rejection.DUPLICATE
        if ahead > WINDOW or len(inbox) + len(early) >= self.capacity:
            return Rejection.WINDOW_FULL
        early[message_id] = message
        return None

    def take_ack(self, ack: int, ack_bits: int, now: float) -> bool:
        """Take the acks of a datagram's header, and return whether they were news."""
        count = ack - self._acked
        if not (count or ack_bits) or not 0 <= count <= self._sent:
            return False
        self._window_full = False
        if self._counted:
            forgotten = min(count, self._counted)
            self._counted -= forgotten
            self._counted_bytes -= sum(map(len, self.outbox[:forgotten]))
        del self.outbox[:count]
        self._sent -= count
        self._acked = ack
        if ack_bits or self._held:
            self._timed_id = 0
            self._repaired >>= count
            known = self._held >> count
            self._held = known | (ack_bits << 1) & ((1 << self._sent) - 1)
            if not count and self._held == known:
                return False
        elif 0 < self._timed_id <= ack:
            seconds = now - self._timed_at
            self._round_trip.sample(seconds)
            self.vitals.round_trips.append(seconds)
            self._timed_id = 0
        self._timeout = self._round_trip.timeout
        if not self._sent:
            self._repeat_at = inf
        elif self.on_stream:
            pass  # A repeat that is due is for what is known to be lost.
        elif self._urgent_id > ack or self._held:
            self._repeat_at = now + self._timeout
        else:
            self._repeat_at = self._unhurried_timeout(now)
        return True

    def repeat_now(self, now: float) -> None:
        """The path has changed: do not sit out a timeout that the old one earned."""
        self._ack_at = now
        if self._sent:
            self._timeout = self._round_trip.timeout / 2
            self._repeat_at, self._timed_id = now, 0
            if not self.on_stream:
                self._urgent_id = self._acked + self._sent

    def unnumbered(self, payload: bytes) -> bytes:
        """A datagram that holds one message of ID 0, and our acks."""
        return encode_unnumbered(self.token, payload, self._received, self._ack_bits())

    def pack_unnumbered(self, payloads: list[bytes]) -> list[bytes]:
        """Like `unnumbered`, for messages that may share datagrams."""
        datagrams = [self.unnumbered(payloads[0])]
        for payload in payloads[1:]:
            if len(datagrams[-1]) + _ID_SIZE + len(payload) <= MAX_DATAGRAM:
                datagrams[-1] += _pack_id(0) + payload
            else:
                datagrams.append(self.unnumbered(payload))
        return datagrams

    def transmit(self, now: float) -> list[bytes]:
        """Return the datagrams that are due, and set `deadline` to when more may be."""
        repeats = self._choose_repeats(now) if self._held or now >= self._repeat_at else ()
        start, end = self._sent, len(self.outbox)
        if end > _SURELY_IN_WINDOW:
            end = self._end_of_window(now)
        if end > start:
            if not self.on_stream:
                self._await_ack(end, now)
            self._sent = end
            self.vitals.messages_sent += end - start
        elif not repeats and now < self._ack_at:
            self.deadline = min(self._ack_at, self._repeat_at)
            return []
        self._ack_at, self._told, self.deadline = inf, self._received, self._repeat_at
        header = _pack_header(
            MAGIC, self.token, self._received, self._ack_bits() if self._early else 0
        )
        if repeats:
            return self._pack(header, [*repeats, *range(start, end)])
        if end == start + 1:  # Unless the server is saturated, nearly every call ends here.
            return [header + _pack_id(self._acked + end) + self.outbox[start]]
        return self._pack(header, range(start, end))

    def _pack(self, header: bytes, indexes: Iterable[int]) -> list[bytes]:
        outbox, first_id = self.outbox, self._acked + 1
        datagrams, parts, room = [], [header], _ROOM
        for index in indexes:
            message = _pack_id(first_id + index) + outbox[index]
            room -= len(message)
            if room < 0:
                datagrams.append(b"".join(parts))
                parts, room = [header], _ROOM - len(message)
            parts.append(message)
        datagrams.append(b"".join(parts))
        return datagrams

    def _end_of_window(self, now: float) -> int:
        """How many of the outbox's messages may be in flight."""
        end = self._sent
        if not self._window_full:
            window = self.outbox[:WINDOW]
            size = sum(map(len, window)) + len(window) * _ID_SIZE
            while size > WINDOW_BYTES:
                size -= len(window.pop()) + _ID_SIZE
            end = len(window)
            self._window_full = end < len(self.outbox)
        if self._window_full and not self.on_stream:  # Chat that fills it keeps all else waiting.
            self._repeat_at = min(self._repeat_at, now + self._timeout)
        return end

    def _is_too_far_behind(self) -> bool:
        excused = self._excused if self._acked < self._excused.last_id else _NOTHING_EXCUSED
        return (
            len(self.outbox) > MAX_BACKLOG + excused.messages
            or self.backlog_bytes > MAX_BACKLOG_BYTES + excused.size
        )

    def _await_ack(self, end: int, now: float) -> None:
        """Start the timer for messages that are about to be sent."""
        for payload in self.outbox[self._sent : end]:
            if payload[CODE_AT] not in self._unhurried:
                break
        else:
            if self._repeat_at == inf:
                self._repeat_at = self._unhurried_timeout(now)
            return
        if self._urgent_id <= self._acked and now + self._timeout < self._repeat_at:
            self._repeat_at = now + self._timeout
        self._urgent_id = self._acked + end
        if not self._timed_id and now >= self._timed_at + _SAMPLE_INTERVAL:
            self._timed_id, self._timed_at = self._acked + self._sent + 1, now

    def _unhurried_timeout(self, now: float) -> float:
        return ceil((now + self._timeout + CHAT_ACK_DELAY) / _UNHURRIED_STEP) * _UNHURRIED_STEP

    def _ack_bits(self) -> int:
        if not self._early:
            return 0
        first = self._received + 2
        return sum(1 << (early - first) for early in self._early if first <= early < first + 32)

    def _choose_repeats(self, now: float) -> list[int]:
        if now >= self._repaired_at + self._round_trip.timeout / 2 + self._round_trip.smoothed:
            self._repaired = 0
        gaps = ~self._held & ((1 << self._held.bit_length()) - 1)
        chosen = gaps & ~self._repaired
        if now >= self._repeat_at and self.on_stream:
            chosen = (1 << self._sent) - 1 & ~self._held
            self._timeout = min(self._timeout * 2, MAX_TIMEOUT)
            self._repeat_at = inf
        elif now >= self._repeat_at:
            chosen = self._oldest_datagram() | self._urgent_behind_chat()
            if self._timed_id:
                self._round_trip.sample_timed_out()
            self._timeout = min(self._timeout * 2, MAX_TIMEOUT)
            self._repeat_at = now + self._timeout
        if not chosen:
            return []
        self._repaired = (self._repaired | chosen) & gaps
        self._repaired_at = now
        self._timed_id = 0
        self.vitals.retransmissions += chosen.bit_count()
        return [index for index in range(chosen.bit_length()) if chosen >> index & 1]

    def _oldest_datagram(self) -> int:
        chosen, room = 0, _ROOM
        for index in range(self._sent):
            # The first goes even if acked by a bit: only it can draw the ack that frees it.
            if not (index and self._held >> index & 1):
                room -= len(self.outbox[index]) + _ID_SIZE
                if room < 0:
                    break
                chosen |= 1 << index
        return chosen

    def _urgent_behind_chat(self) -> int:
        """Old chat may only be awaiting its ack, and must not use up the repeat."""
        index = self._urgent_id - self._acked - 1
        if index > 0 and self.outbox[0][CODE_AT] in self._unhurried:
            return 1 << index & ~self._held
        return 0

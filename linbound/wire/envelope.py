"""The byte layout of a datagram and of the messages in it."""

from collections.abc import Iterable
from struct import Struct
from struct import error as StructError
from typing import NamedTuple

MAGIC = b"LB"
ZERO_TOKEN = bytes(16)
SEPARATOR = "\x03"
SERVER = b"SERVER"

MAX_DATAGRAM = 1160
MAX_CONTENT = 960
MIN_HELLO = 200

HEADER = Struct("!2s16sII")
ID = Struct("!I")
_MESSAGE_HEADER = Struct("!IIBBBH")
_PAYLOAD_HEADER = Struct("!IBBBH")
HEADER_SIZE = HEADER.size
CODE_AT = 4  # In a payload.
_MESSAGE_HEADER_SIZE = _MESSAGE_HEADER.size
MAX_PAYLOAD = MAX_DATAGRAM - HEADER_SIZE - ID.size


class MalformedDatagram(Exception):
    """The peer sent bytes that the protocol does not allow."""


class Message(NamedTuple):
    """One message, with names for its parts."""

    id: int
    response_id: int
    code: int
    sender: bytes
    recipient: bytes
    content: bytes

    @property
    def fields(self) -> list[str]:
        """The content as text, split at its separators."""
        return self.content.decode(errors="replace").split(SEPARATOR)


# A Message's parts in a plain tuple, which is several times cheaper to make.
RawMessage = tuple[int, int, int, bytes, bytes, bytes]


def decode_datagram(datagram: bytes) -> tuple[bytes, int, int, list[RawMessage]]:
    """Return a datagram's token, ack, ack bits and messages, or refuse all of it."""
    size = len(datagram)
    if not HEADER_SIZE <= size <= MAX_DATAGRAM:
        raise MalformedDatagram(f"a datagram has {HEADER_SIZE} to {MAX_DATAGRAM} bytes, not {size}")
    magic, token, ack, ack_bits = HEADER.unpack_from(datagram)
    if magic != MAGIC:
        raise MalformedDatagram("a datagram starts with LB")
    messages = []
    end = HEADER_SIZE
    while end < size:
        sender_at = end + _MESSAGE_HEADER_SIZE
        if sender_at > size:
            raise MalformedDatagram("the datagram ends inside a message's header")
        message_id, response_id, code, sender_size, recipient_size, content_size = (
            _MESSAGE_HEADER.unpack_from(datagram, end)
        )
        recipient_at = sender_at + sender_size
        content_at = recipient_at + recipient_size
        end = content_at + content_size
        if end > size:
            raise MalformedDatagram("a message's lengths reach past the end of the datagram")
        if content_size > MAX_CONTENT:
            raise MalformedDatagram(f"content has at most {MAX_CONTENT} bytes")
        messages.append(
            (
                message_id,
                response_id,
                code,
                datagram[sender_at:recipient_at],
                datagram[recipient_at:content_at],
                datagram[content_at:end],
            )
        )
    return token, ack, ack_bits, messages


def encode_payload(
    code: int, content: bytes, sender: bytes = b"", recipient: bytes = b"", response_id: int = 0
) -> bytes:
    """Encode all of a message but its ID, so that every receiver of a broadcast can share it."""
    if len(content) > MAX_CONTENT:
        raise ValueError(f"content has at most {MAX_CONTENT} bytes, not {len(content)}")
    try:
        header = _PAYLOAD_HEADER.pack(response_id, code, len(sender), len(recipient), len(content))
    except StructError:
        raise ValueError("a code, and a sender's or recipient's length, is at most 255") from None
    payload = b"".join((header, sender, recipient, content))
    if len(payload) > MAX_PAYLOAD:
        raise ValueError("the message does not fit in a datagram")
    return payload


def in_response_to(request_id: int, payload: bytes) -> bytes:
    """Copy a payload, giving it a response ID."""
    return ID.pack(request_id) + payload[4:]


def encode_unnumbered(token: bytes, payload: bytes, ack: int = 0, ack_bits: int = 0) -> bytes:
    """Encode a datagram that holds one message of ID 0."""
    return b"".join((HEADER.pack(MAGIC, token, ack, ack_bits), b"\0\0\0\0", payload))


def join_fields(values: Iterable[object]) -> bytes:
    """Encode a message's content. Truth values become 0 and 1."""
    fields = [str(int(value) if isinstance(value, bool) else value) for value in values]
    content = SEPARATOR.join(fields)
    if fields and content.count(SEPARATOR) != len(fields) - 1:
        raise ValueError("a field cannot hold the byte 0x03")
    return content.encode()


RESET = HEADER.pack(MAGIC, ZERO_TOKEN, 0, 0)

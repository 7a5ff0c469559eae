"""LinBound's envelope, channel, events and replays."""

import zlib
from contextlib import suppress

from fuzz.target import NEXT, target
from linbound.battle.terrain import Mask
from linbound.wire.channel import Channel
from linbound.wire.codes import Code
from linbound.wire.envelope import (
    MAX_DATAGRAM,
    ZERO_TOKEN,
    MalformedDatagram,
    Message,
    decode_datagram,
    encode_payload,
)
from linbound.wire.event import EVENT_TYPES, decode_event
from linbound.wire.replay import unpack
from tests.support.world import datagram, hello, message

_CHAT = message(1, Code.SERVER_CHAT, "hi", sender="ann", to="SERVER")


@target(hello(), datagram(ZERO_TOKEN, _CHAT, _CHAT, ack=3, bits=5))
def envelope(data):
    """What decodes encodes to the same bytes."""
    with suppress(MalformedDatagram):
        token, ack, bits, raw = decode_datagram(data)
        messages = [
            message(
                m.id, m.code, m.content, to=m.recipient, sender=m.sender, response=m.response_id
            )
            for m in map(Message._make, raw)
        ]
        assert datagram(token, *messages, ack=ack, bits=bits) == data


@target([datagram(ZERO_TOKEN, message(n, Code.PING), ack=n, bits=n) for n in (2, 1, 1, 4, 3)])
def channel(data):
    """Whatever the peer claims, messages come out once and in order, and datagrams fit."""
    end = Channel(ZERO_TOKEN)
    for step, piece in enumerate(data.split(NEXT)):
        now = step * 0.2
        end.outbox.extend([encode_payload(Code.SERVER_CHAT, bytes(len(piece) * 7 % 900))] * 3)
        with suppress(MalformedDatagram):
            _, ack, bits, messages = decode_datagram(piece)
            end.take_ack(ack, bits, now)
            for each in messages:
                if each[0]:
                    end.accept(each, now)
        for sent in end.transmit(now):
            assert len(sent) <= MAX_DATAGRAM
            assert all(each[0] <= end.last_queued_id for each in decode_datagram(sent)[3])
    assert [each[0] for each in end.inbox] == list(range(1, len(end.inbox) + 1))


@target(*(b"%c%b" % (code, f"{tag or 1}".encode() + b"\x031" * 18) for code, tag in EVENT_TYPES))
def events(data):
    """A code byte, and then the content."""
    with suppress(MalformedDatagram):
        decode_event(Message(1, 0, int.from_bytes(data[:1]), b"ann", b"ROOM", data[1:]))


@target(len(_CHAT).to_bytes(2) + _CHAT)
def replay(data):
    """As it is, and compressed, which the fuzzer could not do by itself."""
    for packed in data, zlib.compress(data, wbits=-zlib.MAX_WBITS):
        with suppress(MalformedDatagram):
            unpack(packed)


@target(b"\x10\x02\xff\xff\x0f\xf0")
def ground(data):
    """A width, a height and a map's mask, as a client gets them."""
    for packed in data[2:], zlib.compress(data[2:]):
        with suppress(ValueError):
            Mask.from_packed(int.from_bytes(data[:1]), int.from_bytes(data[1:2]), packed)

"""winter's datagrams. Names are spans of bytes, which need not be text."""

from dataclasses import dataclass
from typing import ClassVar

from linbound.wire.malformed import Malformed

HEAD = b"winter"
MAX_DATAGRAM = 2048
ALL_GAMES = b""

_OP_AT = len(HEAD)
_GAME_AT = _OP_AT + 2


@dataclass(slots=True)
class SubscribeMessage:
    """An ANNOUNCE with no payload: a client asks for the news of one game, or of ALL_GAMES."""

    op: ClassVar[int] = 0x01
    game: bytes


@dataclass(slots=True)
class Placed:
    """A message whose payload is a name and a cell."""

    op: ClassVar[int]
    game: bytes
    name: bytes
    x: int
    y: int


class AnnounceMessage(Placed):
    """Where the named zombie stands."""

    __slots__ = ()
    op = 0x01


class ShootMessage(Placed):
    """The named archer shoots at a cell."""

    __slots__ = ()
    op = 0x05


class HitMessage(Placed):
    """That shot killed the zombie."""

    __slots__ = ()
    op = 0x06


class MissMessage(Placed):
    """That shot did not."""

    __slots__ = ()
    op = 0x07


@dataclass(slots=True)
class LoseMessage:
    """The zombie has reached the Wall."""

    op: ClassVar[int] = 0x09
    game: bytes


Request = SubscribeMessage | ShootMessage
News = AnnounceMessage | HitMessage | MissMessage | LoseMessage
Message = Request | News

_PLACED: dict[int, type[AnnounceMessage | ShootMessage | HitMessage | MissMessage]] = {
    kind.op: kind for kind in (AnnounceMessage, ShootMessage, HitMessage, MissMessage)
}


def encode(message: Message) -> bytes:
    """The datagram for a message, or raise Malformed."""
    try:
        payload = b""
        if isinstance(message, Placed):
            payload = _counted(message.name, 2) + message.x.to_bytes() + message.y.to_bytes()
        datagram = HEAD + message.op.to_bytes() + _counted(message.game, 1) + _counted(payload, 2)
    except OverflowError:
        raise Malformed("a name or a coordinate does not fit its field") from None
    if len(datagram) > MAX_DATAGRAM:
        raise Malformed(f"longer than {MAX_DATAGRAM} bytes")
    return datagram


def decode(datagram: bytes) -> Message:
    """The message in a datagram, or raise Malformed, whose text quotes none of it."""
    size = len(datagram)
    if size > MAX_DATAGRAM:
        raise Malformed(f"longer than {MAX_DATAGRAM} bytes")
    if size < _GAME_AT or not datagram.startswith(HEAD):
        raise Malformed("does not begin with winter, an op and a length")
    op, game_ends = datagram[_OP_AT], _GAME_AT + datagram[_GAME_AT - 1]
    game, payload = datagram[_GAME_AT:game_ends], datagram[game_ends + 2 :]
    if game_ends + 2 > size or datagram[game_ends] << 8 | datagram[game_ends + 1] != len(payload):
        raise Malformed("the lengths disagree with the datagram's size")
    if op == LoseMessage.op:
        return LoseMessage(game)
    if op == SubscribeMessage.op and not payload:
        return SubscribeMessage(game)
    if op not in _PLACED:
        raise Malformed("unknown op")
    if len(payload) < 4 or payload[0] << 8 | payload[1] != len(payload) - 4:
        raise Malformed("the name's length disagrees with the payload's size")
    return _PLACED[op](game, payload[2:-2], payload[-2], payload[-1])


def verdict(shot: bytes, kind: type[HitMessage | MissMessage]) -> bytes:
    """The answer to a SHOOT's datagram: the same bytes under another op."""
    return HEAD + kind.op.to_bytes() + shot[_OP_AT + 1 :]


def _counted(span: bytes, width: int) -> bytes:
    return len(span).to_bytes(width) + span

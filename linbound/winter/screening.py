"""The checks that every datagram passes before anything acts on it."""

from linbound.net.drops import DropReason, Drops
from linbound.net.peer import Peer
from linbound.winter.codec import Message, News, Placed, Request, decode
from linbound.winter.rules import on_field
from linbound.wire.malformed import Malformed


def read_request(peer: Peer, datagram: bytes, drops: Drops) -> Request | None:
    """What an archer may send. News is refused, so that two servers never answer each other."""
    message = _read(peer, datagram, drops)
    if message is None or isinstance(message, Request):
        return message
    drops.count(DropReason.UNEXPECTED, peer, "only a server sends that")
    return None


def read_news(peer: Peer, datagram: bytes, drops: Drops) -> News | None:
    """What a server may send."""
    message = _read(peer, datagram, drops)
    if not isinstance(message, Request):
        return message
    drops.count(DropReason.UNEXPECTED, peer, "only an archer sends that")
    return None


def _read(peer: Peer, datagram: bytes, drops: Drops) -> Message | None:
    try:
        message = decode(datagram)
    except Malformed as error:
        drops.count(DropReason.MALFORMED, peer, str(error))
        return None
    if isinstance(message, Placed) and not on_field(message.x, message.y):
        drops.count(DropReason.OFF_FIELD, peer)
        return None
    return message

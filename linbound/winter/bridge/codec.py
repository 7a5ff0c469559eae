"""The datagrams between bridges and their rendezvous.

Each begins with `meet`, the version, the kind and the meeting's name. That header and the first
three kinds are the same in every version, so that two versions can tell each other apart.
"""

from dataclasses import dataclass
from enum import IntEnum
from ipaddress import IPv6Address
from struct import Struct
from typing import NamedTuple

from linbound.net.addresses import IPAddress
from linbound.wire.malformed import Malformed

VERSION = 1
MEETING_SIZE = 16
TOKEN_SIZE = 16
MAX_BODY = 2200

_MAGIC = b"meet"
_HEADER = Struct(f">4sBB{MEETING_SIZE}s")
_ENDPOINT = Struct(">16sH")
_IPV4_PREFIX = bytes(10) + b"\xff\xff"


class BridgeKind(IntEnum):
    """A bridge sends HOST, JOIN and RELAY to the rendezvous, and PUNCH to another bridge."""

    HOST = 1  # With a token, which is zeros until the first CHALLENGE.
    JOIN = 2  # Likewise.
    WRONG_VERSION = 3
    CHALLENGE = 4  # With a token for the sender's address.
    HOSTING = 5
    INTRODUCTION = 6  # With the other end's address, to both ends.
    NO_HOST = 7
    FULL = 8
    RELAY = 9  # With the receiver's address, and then a DTLS datagram.
    RELAYED = 10  # With the sender's address, and then that datagram.
    PUNCH = 11


_BODY_SIZES = {
    **dict.fromkeys((BridgeKind.HOST, BridgeKind.JOIN, BridgeKind.CHALLENGE), (TOKEN_SIZE,)),
    BridgeKind.INTRODUCTION: (_ENDPOINT.size,),
    **dict.fromkeys(
        (BridgeKind.RELAY, BridgeKind.RELAYED), range(_ENDPOINT.size + 1, MAX_BODY + 1)
    ),
}


class PublicAddress(NamedTuple):
    """A bridge's public address, as the rendezvous sees it."""

    address: IPAddress
    port: int

    def pack(self) -> bytes:
        prefix = _IPV4_PREFIX if self.address.version == 4 else b""
        return _ENDPOINT.pack(prefix + self.address.packed, self.port)


@dataclass(frozen=True, slots=True)
class BridgeMessage:
    """The header is the same in every version. Another version's body is not checked."""

    kind: BridgeKind
    meeting: bytes
    body: bytes = b""
    version: int = VERSION

    @property
    def endpoint(self) -> PublicAddress:
        """The other bridge, in an INTRODUCTION, RELAY or RELAYED."""
        packed, port = _ENDPOINT.unpack_from(self.body)
        address = IPv6Address(packed)
        return PublicAddress(address.ipv4_mapped or address, port)

    @property
    def cargo(self) -> bytes:
        """The tunnel's datagram, in a RELAY or RELAYED."""
        return self.body[_ENDPOINT.size :]

    def encode(self) -> bytes:
        return _HEADER.pack(_MAGIC, self.version, self.kind, self.meeting) + self.body


def decode(datagram: bytes) -> BridgeMessage:
    """The message in a datagram, or raise Malformed."""
    if len(datagram) < _HEADER.size or not datagram.startswith(_MAGIC):
        raise Malformed("not a bridge's datagram")
    _, version, number, meeting = _HEADER.unpack_from(datagram)
    try:
        message = BridgeMessage(BridgeKind(number), meeting, datagram[_HEADER.size :], version)
    except ValueError:
        raise Malformed("unknown kind") from None
    if version == VERSION and len(message.body) not in _BODY_SIZES.get(message.kind, (0,)):
        raise Malformed("the wrong size for its kind")
    return message

"""Saying hello: to one server for a token, or to a network to find servers."""

import socket
from collections.abc import Sequence
from contextlib import closing, suppress
from ipaddress import IPv4Address
from math import ceil
from typing import Any, NamedTuple

from twisted.internet.task import deferLater

from linbound.net.dialing import DatagramReader, Unreachable
from linbound.wire.codes import DEFAULT_PORT, PROTOCOL_VERSION, Code, Refusal, Status
from linbound.wire.envelope import (
    MIN_HELLO,
    ZERO_TOKEN,
    MalformedDatagram,
    Message,
    RawMessage,
    decode_datagram,
    encode_payload,
    encode_unnumbered,
    join_fields,
)
from linbound.wire.event import decode_event
from linbound.wire.lobby_events import ServerInfo

HELLO_INTERVAL = 0.25
HELLO = encode_unnumbered(
    ZERO_TOKEN, encode_payload(Code.HELLO, join_fields([PROTOCOL_VERSION, " " * MIN_HELLO]))
)

_FAILURES = frozenset(Status) - {Status.DONE}


class FoundServer(NamedTuple):
    """A server that answered a broadcast."""

    host: str
    port: int
    info: ServerInfo


def refusal_in(message: Message) -> Refusal | None:
    """The refusal that a message holds, if it is one."""
    if message.code in _FAILURES:
        return Refusal(Status(message.code), message.fields[0])
    return None


def server_info_in(messages: Sequence[RawMessage]) -> ServerInfo | None:
    """The answer to a hello, if that is what a datagram's messages are."""
    event = decode_event(Message(*messages[0])) if messages else None
    return event if isinstance(event, ServerInfo) else None


async def discover(
    reactor: Any, broadcast: str = "255.255.255.255", port: int = DEFAULT_PORT, seconds: float = 1
) -> list[FoundServer]:
    """Broadcast a hello, and return the servers that answer within some seconds."""
    destination = str(IPv4Address(broadcast)), port  # Looking a name up here would block.
    found: dict[tuple[str, int], FoundServer] = {}

    def received(datagram: bytes, source: tuple[str, int]) -> None:
        with suppress(MalformedDatagram):
            if info := server_info_in(decode_datagram(datagram)[3]):
                found[source] = FoundServer(*source, info)

    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    with closing(DatagramReader(reactor, udp, received)):
        udp.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, True)
        hellos = ceil(seconds / HELLO_INTERVAL)
        for _ in range(hellos):
            try:
                udp.sendto(HELLO, destination)
            except OSError as error:
                raise Unreachable(f"Cannot broadcast to {broadcast}: {error.strerror}.") from None
            await deferLater(reactor, seconds / hellos)
    return list(found.values())

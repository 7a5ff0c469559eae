"""Saying hello: to one server for a token, or to a network to find servers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from twisted.internet.defer import Deferred
from twisted.internet.protocol import DatagramProtocol
from twisted.internet.task import LoopingCall, deferLater

from linbound.net.dialing import Unreachable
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
    finder = _Finder()
    listening = reactor.listenUDP(0, finder)
    listening.setBroadcastAllowed(True)
    hellos = LoopingCall(listening.write, HELLO, (broadcast, port))
    hellos.clock = reactor
    problems: list[str] = []
    try:
        sending: Deferred[Any] = hellos.start(HELLO_INTERVAL)
        sending.addErrback(lambda failure: problems.append(failure.getErrorMessage()))
        await deferLater(reactor, seconds)
    finally:
        if hellos.running:
            hellos.stop()
        await listening.stopListening()
    if problems:
        raise Unreachable(f"Cannot broadcast to {broadcast}: {problems[0]}")
    return list(finder.found.values())


class _Finder(DatagramProtocol):
    noisy = False

    def __init__(self) -> None:
        self.found: dict[tuple[str, int], FoundServer] = {}

    def datagramReceived(self, datagram: bytes, addr: tuple[str, int]) -> None:
        try:
            if info := server_info_in(decode_datagram(datagram)[3]):
                self.found[addr] = FoundServer(*addr, info)
        except MalformedDatagram:
            pass

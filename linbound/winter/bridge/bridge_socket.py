"""A bridge's one socket to the internet.

The rendezvous and the other bridge must be reached from the same socket: the public address that
the first sees is the hole that the second is told to use.
"""

import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

from twisted.internet.defer import Deferred, TimeoutError

from linbound.net.addresses import parse_address
from linbound.net.dialing import DatagramReader, Link, Unreachable, resolve
from linbound.net.drops import DropReason, Drops
from linbound.net.dtls.records import PREFIXES as DTLS_PREFIXES
from linbound.net.peer import Receiver
from linbound.winter.bridge.codec import (
    TOKEN_SIZE,
    VERSION,
    BridgeKind,
    BridgeMessage,
    PublicAddress,
    decode,
)
from linbound.winter.bridge.invitation import Invitation
from linbound.wire.malformed import Malformed

ATTEMPTS = 10
RETRY_SECONDS = 0.5

_REFUSALS = {
    BridgeKind.NO_HOST: "Nobody is hosting this invitation at {}. Ask your friend for a new one.",
    BridgeKind.FULL: "The rendezvous at {} has no room. Try again in a minute.",
    BridgeKind.WRONG_VERSION: (
        "The rendezvous at {} speaks another version. Update the older linbound."
    ),
}
_ANSWERS = {BridgeKind.HOST: BridgeKind.HOSTING, BridgeKind.JOIN: BridgeKind.INTRODUCTION}


class BridgePath(Link):
    """The way to another bridge: straight there, or through the rendezvous."""

    encrypted = False

    def __init__(self, owner: "BridgeSocket", endpoint: PublicAddress, relayed: bool) -> None:
        super().__init__(*endpoint)
        self.carrier = "relay" if relayed else "udp"
        self.receiver = owner.receiver
        self.relayed = relayed
        self._endpoint = endpoint
        self._socket = owner

    def send(self, datagram: bytes) -> None:
        if self.relayed:
            self._socket.tell_rendezvous(BridgeKind.RELAY, self._endpoint.pack() + datagram)
        else:
            self._socket.send(datagram, self._endpoint)

    def close(self) -> None:
        self.receiver = None


class BridgeSocket:
    """Registers in one role, HOST or JOIN, and hands DTLS datagrams to their path's receiver."""

    def __init__(
        self, reactor: Any, invitation: Invitation, address: str, role: BridgeKind, drops: Drops
    ) -> None:
        self.receiver: Receiver | None = None
        """What a new path delivers to."""
        self.introduced: Callable[[PublicAddress], None] = lambda endpoint: None
        self._reactor = reactor
        self._invitation = invitation
        self._meeting = invitation.meeting
        self._role = role
        self._drops = drops
        self._rendezvous = PublicAddress(parse_address(address), invitation.port)
        self._token = bytes(TOKEN_SIZE)
        self._may_answer_challenge = False
        self._answer: Deferred[BridgeMessage] | None = None
        self._paths: WeakValueDictionary[tuple[PublicAddress, bool], BridgePath] = (
            WeakValueDictionary()
        )
        family = socket.AF_INET if self._rendezvous.address.version == 4 else socket.AF_INET6
        self._udp = socket.socket(family, socket.SOCK_DGRAM)
        self._udp.bind(("", 0))
        self.close = DatagramReader(reactor, self._udp, self._received).close

    @classmethod
    async def open(
        cls, reactor: Any, invitation: Invitation, role: BridgeKind, drops: Drops
    ) -> "BridgeSocket":
        """Look up the rendezvous, or raise Unreachable."""
        # IPv4 if it has that, because the two ends can only punch within one family.
        addresses = await resolve(reactor, invitation.host)
        address = min(addresses, key=lambda each: parse_address(each).version)
        return cls(reactor, invitation, address, role, drops)

    async def register(self) -> BridgeMessage:
        """Return the rendezvous's HOSTING or INTRODUCTION, or raise Unreachable."""
        problem = "No answer from a rendezvous at {}."
        for _ in range(ATTEMPTS):
            self._answer = Deferred().addTimeout(RETRY_SECONDS, self._reactor)
            self.renew()
            with suppress(TimeoutError):
                answer = await self._answer
                if answer.kind not in _REFUSALS:
                    return answer
                problem = _REFUSALS[answer.kind]
                break
        raise Unreachable(problem.format(self._invitation.rendezvous))

    def renew(self) -> None:
        """Register again, which also keeps the NAT open toward the rendezvous."""
        self._may_answer_challenge = True
        self.tell_rendezvous(self._role, self._token)

    def punch(self, endpoint: PublicAddress) -> None:
        """Make our NAT expect datagrams from another bridge."""
        self.send(BridgeMessage(BridgeKind.PUNCH, self._meeting).encode(), endpoint)

    def path(self, endpoint: PublicAddress, relayed: bool) -> BridgePath:
        return self._paths.setdefault((endpoint, relayed), BridgePath(self, endpoint, relayed))

    def tell_rendezvous(self, kind: BridgeKind, body: bytes) -> None:
        self.send(BridgeMessage(kind, self._meeting, body).encode(), self._rendezvous)

    def send(self, datagram: bytes, endpoint: PublicAddress) -> None:
        with suppress(OSError):  # One more way to lose it, which retries cover.
            self._udp.sendto(datagram, (str(endpoint.address), endpoint.port))

    def _received(self, datagram: bytes, source: tuple[Any, ...]) -> None:
        endpoint = PublicAddress(parse_address(source[0]), source[1])
        path = self.path(endpoint, relayed=False)
        if datagram[:2] in DTLS_PREFIXES:
            self._deliver(path, datagram)
            return
        try:
            message = decode(datagram)
        except Malformed:
            self._drops.count(DropReason.MALFORMED, path)
            return
        if endpoint == self._rendezvous and message.meeting == self._meeting:
            self._obey(message)
        elif message.kind != BridgeKind.PUNCH:
            self._drops.count(DropReason.UNEXPECTED, path)

    def _obey(self, message: BridgeMessage) -> None:
        kind = message.kind
        if message.version != VERSION and kind != BridgeKind.WRONG_VERSION:
            return
        if kind == BridgeKind.RELAYED:
            self._deliver(self.path(message.endpoint, relayed=True), message.cargo)
        elif kind == BridgeKind.CHALLENGE:
            self._token = message.body
            # Once, or a NAT that moves us with every datagram would start an endless exchange.
            if self._may_answer_challenge:
                self._may_answer_challenge = False
                self.tell_rendezvous(self._role, self._token)
        elif kind == _ANSWERS[self._role] or kind in _REFUSALS:
            if self._answer is not None and not self._answer.called:
                self._answer.callback(message)
        elif kind == BridgeKind.INTRODUCTION:
            self.introduced(message.endpoint)

    def _deliver(self, path: BridgePath, datagram: bytes) -> None:
        if path.receiver is None:
            self._drops.count(DropReason.NO_ASSOCIATION, path)
            return
        try:
            path.receiver.datagram_received(path, datagram, self._reactor.seconds())
        except Exception:  # The reactor would close the socket.
            self._drops.count_failure(path)

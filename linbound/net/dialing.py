"""The client's side of a carrier."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable
from typing import Any

from twisted.internet.address import IPv4Address, IPv6Address
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IAddress, IHostResolution, IResolutionReceiver
from twisted.internet.protocol import DatagramProtocol
from zope.interface import implementer

from linbound.net.addresses import parse_address
from linbound.net.peer import Peer, Receiver


class Unreachable(Exception):
    """No server answered."""


class Link(Peer):
    """A server, as a client sees it."""

    @abstractmethod
    def close(self) -> None:
        """Let go of the socket. Nothing more is delivered."""


Dial = Callable[[Receiver], Awaitable[Link]]


class UDPLink(Link):
    """Plain UDP from a socket of its own."""

    carrier = "udp"
    encrypted = False

    def __init__(self, reactor: Any, host: str, port: int, receiver: Receiver) -> None:
        super().__init__(parse_address(host), port)
        self._reactor = reactor
        self._receiver = receiver
        interface = "::" if ":" in host else "0.0.0.0"
        self._port = reactor.listenUDP(0, _Datagrams(self._received), interface)
        try:
            self._port.connect(host, port)
        except OSError as error:
            self.close()
            raise Unreachable(f"Cannot reach {host}: {error.strerror}.") from None

    def send(self, datagram: bytes) -> None:
        try:
            if not self.closed:
                self._port.write(datagram)
        except OSError:
            pass  # A full buffer or a missing route is one more way to lose a datagram.

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self._port.stopListening()

    def _received(self, datagram: bytes) -> None:
        if not self.closed:
            self._receiver.datagram_received(self, datagram, self._reactor.seconds())
            self._receiver.flush()


class _Datagrams(DatagramProtocol):
    noisy = False

    def __init__(self, received: Callable[[bytes], None]) -> None:
        self._received = received

    def datagramReceived(self, datagram: bytes, addr: Any) -> None:
        self._received(datagram)


async def resolve(reactor: Any, host: str) -> list[str]:
    """A host's numeric addresses, best first, or raise Unreachable."""
    try:
        parse_address(host)
    except ValueError:
        resolution = _Resolution()
        reactor.nameResolver.resolveHostName(resolution, host, transportSemantics="UDP")
        if hosts := await resolution.finished:
            return hosts
        raise Unreachable(f"Cannot find the host {host!r}.") from None
    return [host]


@implementer(IResolutionReceiver)
class _Resolution:
    def __init__(self) -> None:
        self.finished: Deferred[list[str]] = Deferred()
        self._hosts: dict[str, None] = {}

    def resolutionBegan(self, resolutionInProgress: IHostResolution) -> None:
        pass

    def addressResolved(self, address: IAddress) -> None:
        assert isinstance(address, IPv4Address | IPv6Address)
        self._hosts[address.host] = None

    def resolutionComplete(self) -> None:
        self.finished.callback(list(self._hosts))

"""The client's side of a carrier."""

import socket
from abc import abstractmethod
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

from twisted.internet.error import ConnectionDone
from twisted.internet.interfaces import IReadDescriptor
from twisted.internet.threads import deferToThreadPool
from twisted.logger import Logger
from twisted.python.failure import Failure
from zope.interface import implementer

from linbound.net.addresses import is_numeric, parse_address
from linbound.net.peer import Peer, Receiver
from linbound.net.sockets import socket_address

_MAX_DATAGRAM = 4096
_READS_AT_ONCE = 64
_RECEIVER_FAILURES = Logger().failureHandler("Could not handle a datagram")


class Unreachable(Exception):
    """No server answered."""


class Link(Peer):
    """A server, as a client sees it."""

    @abstractmethod
    def close(self) -> None:
        """Let go of the socket. Nothing more is delivered."""


Dial = Callable[[Receiver], Awaitable[Link]]


@implementer(IReadDescriptor)
class DatagramReader:
    """Reads a UDP socket, and owns it.

    Unlike a port from `listenUDP` it starts quietly, closes at once, keeps an IPv6 scope, and
    outlives an ICMP error.
    """

    def __init__(
        self, reactor: Any, udp: socket.socket, received: Callable[[bytes, Any], None]
    ) -> None:
        self._reactor = reactor
        self._udp = udp
        self._received = received
        udp.setblocking(False)
        reactor.addReader(self)

    def close(self) -> None:
        self._reactor.removeReader(self)
        self._udp.close()

    def fileno(self) -> int:
        return self._udp.fileno()

    def logPrefix(self) -> str:
        return "linbound client"

    def doRead(self) -> None:
        for _ in range(_READS_AT_ONCE):
            try:
                datagram, source = self._udp.recvfrom(_MAX_DATAGRAM)
            except OSError:  # Drained, closed meanwhile, or news of a datagram that was lost.
                return
            with _RECEIVER_FAILURES:  # The reactor would stop reading this socket for good.
                self._received(datagram, source)

    def connectionLost(self, reason: Failure) -> None:
        """The reactor takes a pending ICMP error for ConnectionDone. Its shutdown is not that."""
        if reason.check(ConnectionDone) and self.fileno() != -1:
            self._udp.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)  # Reading it clears it.
            self._reactor.addReader(self)
        else:
            self.close()


class UDPLink(Link):
    """Plain UDP from a socket of its own, to a numeric host."""

    carrier = "udp"
    encrypted = False

    def __init__(self, reactor: Any, host: str, port: int, receiver: Receiver) -> None:
        super().__init__(parse_address(host), port)
        self._reactor = reactor
        self._receiver = receiver
        try:
            self._udp = _connected_socket(host, port)
        except OSError as error:
            raise Unreachable(f"Cannot reach {host}: {error.strerror}.") from None
        self._reader = DatagramReader(reactor, self._udp, self._received)

    def send(self, datagram: bytes) -> None:
        with suppress(OSError):  # A full buffer or a missing route is one more way to lose it.
            self._udp.send(datagram)

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self._reader.close()

    def _received(self, datagram: bytes, source: Any) -> None:
        self._receiver.datagram_received(self, datagram, self._reactor.seconds())
        self._receiver.flush()


def _connected_socket(host: str, port: int) -> socket.socket:
    family, address = socket_address(host, port)
    with ExitStack() as on_failure:
        udp = on_failure.enter_context(socket.socket(family, socket.SOCK_DGRAM))
        udp.connect(address)
        on_failure.pop_all()
    return udp


async def resolve(reactor: Any, host: str) -> list[str]:
    """A host's numeric addresses, best first, or raise Unreachable."""
    if is_numeric(host):
        return [host]
    look_up = partial(socket.getaddrinfo, host, None, type=socket.SOCK_DGRAM)
    try:
        found = await deferToThreadPool(reactor, reactor.getThreadPool(), look_up)
    except (OSError, UnicodeError):
        raise Unreachable(f"Cannot find the host {host!r}.") from None
    return list(dict.fromkeys(str(address[0]) for *_, address in found))

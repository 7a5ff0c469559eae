"""The client's end of TLS."""

from collections.abc import Callable
from socket import socket
from typing import Any

from OpenSSL import SSL
from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.endpoints import TCP4ClientEndpoint, TCP6ClientEndpoint
from twisted.internet.error import ConnectError, ConnectingCancelledError
from twisted.internet.protocol import Factory

from linbound.net.addresses import parse_address
from linbound.net.dialing import Link, Unreachable
from linbound.net.peer import Receiver
from linbound.net.tls.framing import Frames


class TLSLink(Link):
    """A connection to a numeric host. It delivers nothing until it is given a receiver."""

    carrier = "tls"
    encrypted = True

    connection: SSL.Connection

    def __init__(
        self, reactor: Any, secure: Callable[[socket], SSL.Connection], host: str, port: int
    ) -> None:
        super().__init__(parse_address(host), port)
        self._secure = secure
        self.receiver: Receiver | None = None
        self.finished: Deferred[None] = Deferred()
        self.reactor = reactor
        self._frames = _ClientFrames(self)
        endpoint = TCP6ClientEndpoint if ":" in host else TCP4ClientEndpoint
        self._endpoint = endpoint(reactor, host, port)

    async def shake_hands(self) -> None:
        """Connect and finish the handshake, or raise Unreachable. The caller sets the deadline."""
        factory = Factory.forProtocol(lambda: self._frames)
        factory.noisy = False
        try:
            await self._endpoint.connect(factory)
        except ConnectError as error:
            raise Unreachable(f"Cannot reach {self}: {error}") from None
        except ConnectingCancelledError:
            raise CancelledError from None  # The only kind that a timeout or a race expects.
        await self.finished

    def send(self, datagram: bytes) -> None:
        self._frames.send(datagram)

    def close(self) -> None:
        self.closed = True
        self._frames.hang_up()

    def secure(self, tcp: socket) -> SSL.Connection:
        """The client's end of TLS on the socket, kept so that its certificate can be judged."""
        self.connection = self._secure(tcp)
        self.connection.set_connect_state()
        return self.connection


class _ClientFrames(Frames):
    def __init__(self, link: TLSLink) -> None:
        super().__init__(link.secure)
        self._link = link

    def begin(self) -> None:
        # The read may close the transport, which the reactor is yet to tell that it can write.
        self._link.reactor.callLater(0, self.doRead)

    def handshake_finished(self) -> None:
        self._link.finished.callback(None)

    def frame_received(self, datagram: bytes) -> None:
        link = self._link
        if link.receiver is not None:
            link.receiver.datagram_received(link, datagram, link.reactor.seconds())
            link.receiver.flush()

    def ended(self, cause: str) -> None:
        link = self._link
        link.closed = True
        if not link.finished.called:
            link.finished.errback(Unreachable(f"The handshake with {link} failed: {cause}."))

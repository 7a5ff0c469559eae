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
from linbound.net.tls.framing import FramedStream


class TLSLink(FramedStream, Link):
    """A connection to a numeric host. It delivers nothing until it is given a receiver."""

    carrier = "tls"
    encrypted = True

    connection: SSL.Connection

    def __init__(
        self, reactor: Any, secure: Callable[[socket], SSL.Connection], host: str, port: int
    ) -> None:
        Link.__init__(self, parse_address(host), port)
        FramedStream.__init__(self, self._start_tls)
        self.receiver: Receiver | None = None
        self._new_connection = secure
        self._finished: Deferred[None] = Deferred()
        self._reactor = reactor
        endpoint = TCP6ClientEndpoint if ":" in host else TCP4ClientEndpoint
        self._endpoint = endpoint(reactor, host, port)

    async def shake_hands(self) -> None:
        """Connect and finish the handshake, or raise Unreachable. The caller sets the deadline."""
        factory = Factory.forProtocol(lambda: self)
        factory.noisy = False
        try:
            await self._endpoint.connect(factory)
        except ConnectError as error:
            raise Unreachable(f"Cannot reach {self}: {error}") from None
        except ConnectingCancelledError:
            raise CancelledError from None  # The only kind that a timeout or a race expects.
        await self._finished

    def close(self) -> None:
        self.closed = True
        self.hang_up()

    def begin(self) -> None:
        # The read may close the transport, which the reactor is yet to tell that it can write.
        self._reactor.callLater(0, self.doRead)

    def handshake_finished(self) -> None:
        self._finished.callback(None)

    def frame_received(self, datagram: bytes) -> None:
        if self.receiver is not None:
            self.receiver.datagram_received(self, datagram, self._reactor.seconds())
            self.receiver.flush()

    def ended(self, cause: str) -> None:
        self.closed = True
        if not self._finished.called:
            self._finished.errback(Unreachable(f"The handshake with {self} failed: {cause}."))

    def _start_tls(self, tcp: socket) -> SSL.Connection:
        """The connection is kept so that its certificate can be judged."""
        self.connection = self._new_connection(tcp)
        self.connection.set_connect_state()
        return self.connection

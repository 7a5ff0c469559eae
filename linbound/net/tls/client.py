"""The client's end of TLS."""

from typing import Any

from OpenSSL import SSL
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import TCP4ClientEndpoint, TCP6ClientEndpoint
from twisted.internet.error import ConnectError
from twisted.internet.protocol import Factory, connectionDone
from twisted.protocols.tls import TLSMemoryBIOFactory
from twisted.python.failure import Failure

from linbound.net.addresses import parse_address
from linbound.net.contexts import describe_error
from linbound.net.dialing import Link, Unreachable
from linbound.net.peer import Receiver
from linbound.net.tls.framing import Connections, Frames


class TLSLink(Link):
    """A connection to a numeric host. It delivers nothing until it is given a receiver."""

    carrier = "tls"
    encrypted = True

    def __init__(self, reactor: Any, connection: SSL.Connection, host: str, port: int) -> None:
        super().__init__(parse_address(host), port)
        self.receiver: Receiver | None = None
        self.finished: Deferred[None] = Deferred()
        self.reactor = reactor
        self._frames = _ClientFrames(self)
        inner = Factory.forProtocol(lambda: self._frames)
        inner.noisy = False
        self._factory = TLSMemoryBIOFactory(Connections(lambda: connection), True, inner, reactor)
        endpoint = TCP6ClientEndpoint if ":" in host else TCP4ClientEndpoint
        self._endpoint = endpoint(reactor, host, port)

    async def shake_hands(self) -> None:
        """Connect and finish the handshake, or raise Unreachable. The caller sets the deadline."""
        try:
            await self._endpoint.connect(self._factory)
        except ConnectError as error:
            raise Unreachable(f"Cannot reach {self}: {error}") from None
        await self.finished

    def send(self, datagram: bytes) -> None:
        if not (self.closed or self._frames.congested):
            self._frames.sendString(datagram)

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self._frames.hang_up()


class _ClientFrames(Frames):
    def __init__(self, link: TLSLink) -> None:
        super().__init__(link.reactor)
        self._link = link

    def handshakeCompleted(self) -> None:
        if not self._link.finished.called:
            self._link.finished.callback(None)

    def stringReceived(self, string: bytes) -> None:
        link = self._link
        if link.receiver is not None and not link.closed:
            link.receiver.datagram_received(link, string, link.reactor.seconds())
            link.receiver.flush()

    def lengthLimitExceeded(self, length: int) -> None:
        self._link.close()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        super().connectionLost(reason)
        link = self._link
        if not (link.closed or link.finished.called):
            assert reason.value is not None
            cause = describe_error(reason.value)
            link.finished.errback(Unreachable(f"The handshake with {link} failed: {cause}"))
        link.closed = True

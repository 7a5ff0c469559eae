"""What both ends of a TLS connection do."""

from collections.abc import Callable
from typing import Any

from OpenSSL import SSL
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import (
    IDelayedCall,
    IHandshakeListener,
    IOpenSSLClientConnectionCreator,
    IOpenSSLServerConnectionCreator,
    IPushProducer,
)
from twisted.internet.protocol import connectionDone
from twisted.protocols.basic import Int16StringReceiver
from twisted.python.failure import Failure
from zope.interface import implementer

MAX_FRAME = 4096
LINGER_SECONDS = 2


@implementer(IHandshakeListener, IPushProducer)
class Frames(Int16StringReceiver):
    """Datagrams on a stream. For a slow reader they are lost, not queued, as on any network."""

    MAX_LENGTH = MAX_FRAME
    transport: Any

    def __init__(self, clock: Any) -> None:
        self.congested = False
        self.gone: Deferred[None] = Deferred()
        self._clock = clock
        self._abort: IDelayedCall | None = None

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)
        self.transport.registerProducer(self, streaming=True)

    def handshakeCompleted(self) -> None:
        """Subclasses begin here."""

    def pauseProducing(self) -> None:
        self.congested = True

    def resumeProducing(self) -> None:
        self.congested = False

    def stopProducing(self) -> None:
        self.congested = True

    def hang_up(self) -> None:
        """Send what is queued and close_notify, without waiting long for the peer to take them."""
        if self.connected and self._abort is None:
            tcp = self.transport.transport
            self._abort = self._clock.callLater(LINGER_SECONDS, tcp.abortConnection)
            self.transport.unregisterProducer()
            self.transport.loseConnection()
            tcp.loseConnection()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.connected = 0
        if self._abort is not None and self._abort.active():
            self._abort.cancel()
        self.gone.callback(None)


@implementer(IOpenSSLClientConnectionCreator, IOpenSSLServerConnectionCreator)
class Connections:
    """Gives Twisted the OpenSSL connections that a function makes."""

    def __init__(self, make: Callable[[], SSL.Connection]) -> None:
        self._make = make

    def clientConnectionForTLS(self, tlsProtocol: object) -> SSL.Connection:
        return self._make()

    serverConnectionForTLS = clientConnectionForTLS

"""The TCP connections of browsers, and what each may cost."""

from collections.abc import Callable
from typing import Any

from OpenSSL import SSL
from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import (
    IOpenSSLServerConnectionCreator,
    IProtocol,
    IPushProducer,
)
from twisted.internet.protocol import Factory
from twisted.protocols.tls import TLSMemoryBIOFactory, TLSMemoryBIOProtocol
from twisted.python.failure import Failure
from twisted.web.http import HTTPChannel
from zope.interface import implementer

from linbound.listeners import Carriers
from linbound.net.addresses import parse_address
from linbound.net.census import QUIET_SECONDS, Census, SecurePeer
from linbound.net.drops import Drop

MAX_REQUEST_BYTES = 20 << 10
GOODBYE_SECONDS = 1
_SLICE_BYTES = 4096


@implementer(IProtocol, IPushProducer)
class Visit(SecurePeer):
    """One connection, which stands between its transport and Twisted's HTTP or WebSocket.

    Those buffer whatever they are given until it is whole. So they are fed a slice at a time, and
    the connection is cut once more than `most_unused` bytes have led to nothing.
    """

    transport: Any

    def __init__(self, visits: "Visits", census: Census, address: Any, encrypted: bool) -> None:
        super().__init__(parse_address(address.host), address.port, visits.clock.seconds())
        self.carrier = "https" if encrypted else "http"
        self.encrypted = encrypted
        self.unused = 0
        self.most_unused = MAX_REQUEST_BYTES
        self.excess = Drop.MALFORMED
        self.congested = False
        self.hang_up: Callable[[], None] | None = None
        """If set, is called in place of reading any more."""
        self.lost: Deferred[None] = Deferred()
        self._visits = visits
        self._census = census
        self._established = False
        self._drained: Deferred[None] | None = None
        self._channel = _Channel(self, visits.site)

    def made_progress(self) -> None:
        """A request has arrived whole, or its answer is being taken."""
        now = self._visits.clock.seconds()
        if not (self._established or self.closed):
            self._established = True
            self._census.established(self, now)
        self.heard_at, self.patience, self.unused = now, QUIET_SECONDS, 0

    def drained(self) -> Deferred[None]:
        """Fires when there is room to write more, or the connection is lost."""
        if not self.congested or self.closed:
            return succeed(None)
        self._drained = Deferred()
        return self._drained

    def send(self, datagram: bytes) -> None:
        """No datagram travels before the upgrade, and after it the peer is a WebSocketPeer."""

    def close(self) -> None:
        if not self.closed:
            self._leave()
            self.transport.abortConnection()

    def finish(self) -> None:
        """Close once all that was written has gone."""
        # TLS would wait for its producer.
        self.transport.unregisterProducer()
        self.transport.loseConnection()

    def makeConnection(self, transport: Any) -> None:
        self.transport = transport
        transport.setTcpNoDelay(True)
        self._channel.makeConnection(transport)
        transport.unregisterProducer()
        transport.registerProducer(self, True)

    def connectionMade(self) -> None:
        """`makeConnection` has done it all."""

    def dataReceived(self, data: bytes) -> None:
        for start in range(0, len(data), _SLICE_BYTES):
            if self.closed or self.transport.disconnecting:
                return
            piece = data[start : start + _SLICE_BYTES]
            self.unused += len(piece)
            self._channel.dataReceived(piece)
            if self.hang_up is not None:
                self.hang_up()
            elif self.unused > self.most_unused:
                self._visits.drops.count(self.excess, self, "too much came that led to nothing")
                self.close()
            if self.transport.disconnecting:
                self.finish()

    def connectionLost(self, reason: Failure) -> None:
        if not self.closed:
            self._leave()
        self._visits.forget(self)
        self._channel.connectionLost(reason)
        self._wake_writer()
        self.lost.callback(None)

    def pauseProducing(self) -> None:
        """Whoever does not read is not read from, so it cannot ask for more and will seem idle."""
        self.congested = True
        self.transport.pauseProducing()

    def resumeProducing(self) -> None:
        self.congested = False
        self.transport.resumeProducing()
        self._wake_writer()

    def stopProducing(self) -> None:
        """`connectionLost` follows."""

    def _leave(self) -> None:
        self.closed = True
        self._census.remove(self)

    def _wake_writer(self) -> None:
        drained, self._drained = self._drained, None
        if drained is not None:
            drained.callback(None)


class _Channel(HTTPChannel):
    """It has no factory, and so writes no access log."""

    def __init__(self, visit: Visit, site: Any) -> None:
        super().__init__()
        self.visit = visit
        self.site = site
        self.requestFactory = site.requestFactory


class Visits:
    """Admits connections to a site, and ends them."""

    def __init__(self, carriers: Carriers, site: Any) -> None:
        settings = carriers.configuration.settings
        self.clock = carriers.reactor
        self.drops = carriers.drops
        self.site = site
        self._census = carriers.census
        self._proxies = settings.web.trusted_proxies
        # A proxy speaks for many addresses, so only the overall cap holds for it.
        most = settings.limits.encrypted_connections
        self._proxied_census = Census(self.clock, self.drops, most, per_address=most)
        self._open: set[Visit] = set()

    def admit(self, address: Any, encrypted: bool) -> Visit | None:
        proxied = parse_address(address.host) in self._proxies
        census = self._proxied_census if proxied else self._census
        visit = Visit(self, census, address, encrypted)
        if not census.admit(visit, visit.heard_at):
            return None
        if proxied:
            visit.made_progress()
        self._open.add(visit)
        return visit

    def forget(self, visit: Visit) -> None:
        self._open.remove(visit)

    async def stop(self) -> None:
        """Close every connection, after a moment for what was written to go."""
        visits = list(self._open)
        for visit in visits:
            if not visit.closed:
                visit.finish()
        deadline = self.clock.callLater(GOODBYE_SECONDS, self._cut_off)
        for visit in visits:
            await visit.lost
        if deadline.active():
            deadline.cancel()

    def _cut_off(self) -> None:
        for visit in list(self._open):
            visit.close()


@implementer(IOpenSSLServerConnectionCreator)
class Entrance(Factory):
    """The factory for a listening port: HTTPS if it is given a way to get the current context."""

    noisy = False

    def __init__(self, visits: Visits, context: Callable[[], SSL.Context] | None = None) -> None:
        self._visits = visits
        self._context = context
        self._tls = TLSMemoryBIOFactory(self, False, self, visits.clock) if context else None

    def logPrefix(self) -> str:
        return "https" if self._tls else "http"

    def buildProtocol(self, addr: Any) -> Any:
        visit = self._visits.admit(addr, encrypted=self._tls is not None)
        if visit is None or self._tls is None:
            return visit
        return TLSMemoryBIOProtocol(self._tls, visit)

    def serverConnectionForTLS(self, tlsProtocol: TLSMemoryBIOProtocol) -> SSL.Connection:
        assert self._context is not None
        return SSL.Connection(self._context())

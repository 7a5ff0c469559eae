"""The TCP connections of browsers, and what each may cost."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from OpenSSL import SSL
from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IPushProducer
from twisted.internet.protocol import Factory, connectionDone
from twisted.web.http import HTTPChannel
from zope.interface import implementer

from linbound.net.addresses import parse_address
from linbound.net.drops import Drop
from linbound.net.limiter import QUIET_SECONDS, ConnectionLimiter, SecurePeer
from linbound.net.stream import Secure, Stream, accepting
from linbound.runtime.listeners import Carriers

MAX_REQUEST_BYTES = 20 << 10
GOODBYE_SECONDS = 1
_SLICE_BYTES = 4096


class Visit(SecurePeer, Stream):
    """One connection, which carries Twisted's HTTP and may become a WebSocket."""

    def __init__(
        self, visits: "Visits", limiter: ConnectionLimiter, address: Any, secure: Secure | None
    ) -> None:
        SecurePeer.__init__(self, parse_address(address.host), address.port, visits.clock.seconds())
        Stream.__init__(self, secure)
        self.encrypted = secure is not None
        self.carrier = "https" if self.encrypted else "http"
        self.channel = _Channel(self, visits.site)
        self.reader: Callable[[bytes], None] = self._read_http
        self.lost: Deferred[None] = Deferred()
        self._visits = visits
        self._limiter = limiter
        self._unused = 0
        self._has_asked = False
        self._drained: Deferred[None] | None = None

    def made_progress(self) -> None:
        """A request has arrived whole, or its answer is being taken."""
        now = self._visits.clock.seconds()
        if not (self._has_asked or self.closed):
            self._has_asked = True
            self._limiter.established(self, now)
        self.heard_at, self.patience, self._unused = now, QUIET_SECONDS, 0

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
            self.closed = True
            self._limiter.remove(self)
            self.hang_up()
            # Not at once: the channel may be in the middle of a request.
            self._visits.clock.callLater(0, self._report_loss)

    def connectionMade(self) -> None:
        self.channel.makeConnection(_Transport(self))
        super().connectionMade()

    def dataReceived(self, data: bytes) -> None:
        self.reader(data)

    def congestion_changed(self) -> None:
        """Whoever does not read is not read from, so it cannot ask for more and will seem idle."""
        self.pause("congestion", self.congested)
        if not self.congested:
            self._wake_writer()

    def ended(self, cause: str) -> None:
        self.close()

    def _read_http(self, data: bytes) -> None:
        """Twisted buffers a request until it is whole, so it is fed a slice at a time."""
        piece, rest = data[:_SLICE_BYTES], data[_SLICE_BYTES:]
        self._unused += len(piece)
        self.channel.dataReceived(piece)
        if self._unused > MAX_REQUEST_BYTES:
            self._visits.drops.count(Drop.MALFORMED, self, "the request is too long")
            self.close()
        elif rest and not self.disconnecting:
            self.reader(rest)

    def _report_loss(self) -> None:
        self._visits.forget(self)
        self.channel.connectionLost(connectionDone)
        self._wake_writer()
        self.lost.callback(None)

    def _wake_writer(self) -> None:
        drained, self._drained = self._drained, None
        if drained is not None:
            drained.callback(None)


@implementer(IPushProducer)
class _Transport:
    """As much of a transport as Twisted's HTTP and WebSocket use."""

    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self.write = visit.write
        self.loseConnection = self.stopProducing = visit.finish
        self.getPeer, self.getHost = visit.transport.getPeer, visit.transport.getHost

    @property
    def disconnecting(self) -> bool:
        return self._visit.disconnecting

    def writeSequence(self, pieces: Iterable[bytes]) -> None:
        self.write(b"".join(pieces))

    def pauseProducing(self) -> None:
        self._visit.pause("requests are waiting")

    def resumeProducing(self) -> None:
        self._visit.pause("requests are waiting", False)

    def registerProducer(self, producer: Any, streaming: bool) -> None:
        """Answers wait for `Visit.drained` instead."""

    def unregisterProducer(self) -> None:
        """There is none."""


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
        self._limiter = carriers.limiter
        self._proxies = settings.web.trusted_proxies
        # A proxy speaks for many addresses, so only the overall cap holds for it.
        most = settings.limits.encrypted_connections
        self._proxied_limiter = ConnectionLimiter(self.clock, self.drops, most, per_address=most)
        self._proxied_limiter.places = self._limiter.places
        self._open: set[Visit] = set()

    def admit(self, address: Any, secure: Secure | None) -> Visit | None:
        proxied = parse_address(address.host) in self._proxies
        limiter = self._proxied_limiter if proxied else self._limiter
        visit = Visit(self, limiter, address, secure)
        if not limiter.admit(visit, visit.heard_at):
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
            visit.finish()
        deadline = self.clock.callLater(GOODBYE_SECONDS, self._cut_off)
        for visit in visits:
            await visit.lost
        if deadline.active():
            deadline.cancel()

    def _cut_off(self) -> None:
        for visit in list(self._open):
            visit.close()


class Entrance(Factory):
    """The factory for a listening port: HTTPS if it is given a way to get the current context."""

    noisy = False

    def __init__(self, visits: Visits, context: Callable[[], SSL.Context] | None = None) -> None:
        self._visits = visits
        self._context = context

    def logPrefix(self) -> str:
        return "https" if self._context else "http"

    def buildProtocol(self, addr: Any) -> Visit | None:
        return self._visits.admit(addr, self._context and partial(accepting, self._context))

"""Serves a Twisted `Site` on streams, and limits what each connection may cost."""

# Twisted's HTTP classes have no annotations.
# mypy: allow-untyped-calls

from collections.abc import Callable, Container, Iterable
from functools import partial
from io import BytesIO
from socket import socket
from ssl import SSLContext
from typing import Any

from twisted.internet.defer import Deferred, maybeDeferred
from twisted.internet.protocol import Factory, connectionDone
from twisted.web.server import Request, Site

from linbound.net.addresses import IPAddress, parse_address
from linbound.net.drops import DropReason, Drops
from linbound.net.limiter import ConnectionLimiter, LimitedPeer
from linbound.net.stream import Secure, Stream, accepting

MAX_REQUEST_BYTES = 20 << 10
GOODBYE_SECONDS = 1
_SLICE_BYTES = 4096


class HTTPConnection(LimitedPeer, Stream):
    """The transport of one of a site's channels, until `upgrade` gives it another protocol."""

    protocol: Any

    def __init__(
        self, server: "HTTPServer", limiter: ConnectionLimiter, address: Any, secure: Secure | None
    ) -> None:
        LimitedPeer.__init__(
            self, parse_address(address.host), address.port, server.clock.seconds()
        )
        Stream.__init__(self, secure)
        self.encrypted = secure is not None
        self.carrier = "https" if self.encrypted else "http"
        self._upgraded = False
        self._server = server
        self._limiter = limiter
        self._request_bytes = 0

    def made_progress(self) -> None:
        """Allow more time and another request, since one has arrived or is being answered."""
        self._limiter.established(self, self._server.clock.seconds())
        self._request_bytes = 0

    def upgrade(self, protocol: Any) -> None:
        """Let go of the HTTP channel, and tell a protocol of all data and of the end."""
        channel, self.protocol, self._upgraded = self.protocol, protocol, True
        self.unregisterProducer()
        channel.connectionLost(connectionDone)

    def send(self, datagram: bytes) -> None:
        """No datagram travels before the upgrade, and after it the peer is a WebSocketPeer."""

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self._limiter.remove(self)
            self.hang_up()
            # The channel is told later, because it may be in the middle of a request.
            self._server.clock.callLater(0, self._report_loss)

    def connectionMade(self) -> None:
        self.protocol = self._server.site.buildProtocol(self.getPeer())
        self.protocol.makeConnection(self)
        super().connectionMade()

    def dataReceived(self, data: bytes) -> None:
        if self._upgraded:
            self.protocol.dataReceived(data)
        else:
            self._read_http(data)

    def congestion_changed(self) -> None:
        """Stop reading from a congested peer, which then cannot ask for more and times out."""
        self.pause("congestion", self.congested)
        super().congestion_changed()

    def ended(self, cause: str) -> None:
        self.close()

    def _read_http(self, data: bytes) -> None:
        """Twisted buffers a request until it is whole, so it is fed a slice at a time."""
        piece, rest = data[:_SLICE_BYTES], data[_SLICE_BYTES:]
        self._request_bytes += len(piece)
        self.protocol.dataReceived(piece)
        if self._request_bytes > MAX_REQUEST_BYTES:
            self._server.drops.count(DropReason.MALFORMED, self, "the request is too long")
            self.close()
        elif rest and not self.disconnecting:
            self.dataReceived(rest)

    def _report_loss(self) -> None:
        protocol, self.protocol = self.protocol, None  # Or the two would keep each other alive.
        protocol.connectionLost(connectionDone)
        self._server.forget(self)


class HTTPRequest(Request):
    """A request on an HTTPConnection. Its answer names no software."""

    def __init__(self, channel: Any, *args: Any) -> None:
        super().__init__(channel, *args, parsePOSTFormSubmission=False)
        self.connection: HTTPConnection = channel.transport

    def header(self, name: str) -> str | None:
        """A header's value, with repeated lines joined by commas."""
        lines = self.requestHeaders.getRawHeaders(name.encode())
        return None if lines is None else b",".join(lines).decode("latin-1")

    def gotLength(self, length: int | None) -> None:
        """No body needs a file, because the connection is closed long before one is large."""
        self.content = BytesIO()

    def write(self, data: bytes) -> None:
        self.responseHeaders.removeHeader("Server")
        super().write(data)


class HTTPServer:
    """A site's ports and connections. The site is never started, so it keeps no access log."""

    def __init__(
        self,
        clock: Any,
        site: Site,
        limiter: ConnectionLimiter,
        drops: Drops,
        proxies: Container[IPAddress] = (),
        per_proxy: int = 1,
    ) -> None:
        site.timeOut = None  # The limiter keeps every connection's deadline on one timer.
        self.clock = clock
        self.site = site
        self.drops = drops
        self.connections: set[HTTPConnection] = set()
        self._limiter = limiter
        self._proxies = proxies
        # A proxy speaks for many addresses, so it has a cap of its own within the overall one.
        self._proxied_limiter = ConnectionLimiter(clock, drops, per_proxy, per_proxy)
        self._proxied_limiter.capacity = limiter.capacity
        self._ports: list[Any] = []
        self._emptied: Deferred[None] | None = None

    def listen(
        self, sockets: Iterable[socket], current_context: Callable[[], SSLContext] | None = None
    ) -> None:
        """Serve on listening sockets, with TLS if there is a context."""
        factory = _HTTPFactory(self, current_context and partial(accepting, current_context))
        for tcp in sockets:
            self._ports.append(self.clock.adoptStreamPort(tcp.fileno(), tcp.family, factory))

    def admit(self, address: Any, secure: Secure | None) -> HTTPConnection | None:
        """Make a connection, unless a limit forbids it."""
        proxied = parse_address(address.host) in self._proxies
        limiter = self._proxied_limiter if proxied else self._limiter
        connection = HTTPConnection(self, limiter, address, secure)
        if not limiter.admit(connection, connection.heard_at):
            return None
        if proxied:
            connection.made_progress()
        self.connections.add(connection)
        return connection

    def forget(self, connection: HTTPConnection) -> None:
        """Called by a connection that has closed."""
        self.connections.remove(connection)
        if self._emptied is not None and not self.connections:
            emptied, self._emptied = self._emptied, None
            emptied.callback(None)

    async def stop_listening(self) -> None:
        """Accept no more connections."""
        while self._ports:
            await maybeDeferred(self._ports.pop().stopListening)

    async def stop(self) -> None:
        """Close every port and connection, after a moment for what was written to go."""
        await self.stop_listening()
        if not self.connections:
            return
        deadline = self.clock.callLater(GOODBYE_SECONDS, self._close_all)
        emptied = self._emptied = self._emptied or Deferred()
        for connection in self.connections:
            connection.loseConnection()
        await emptied
        if deadline.active():
            deadline.cancel()

    def _close_all(self) -> None:
        for connection in self.connections:
            connection.close()


class _HTTPFactory(Factory):
    noisy = False

    def __init__(self, server: HTTPServer, secure: Secure | None) -> None:
        self._server = server
        self._secure = secure

    def logPrefix(self) -> str:
        return "https" if self._secure else "http"

    def buildProtocol(self, addr: Any) -> HTTPConnection | None:
        return self._server.admit(addr, self._secure)

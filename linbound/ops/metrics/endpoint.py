"""A small HTTP server for a few read-only pages."""

# Twisted's HTTP classes have no annotations.
# mypy: allow-untyped-calls

from collections.abc import Awaitable, Callable, Container, Mapping
from http import HTTPStatus
from io import BytesIO
from typing import Any, NamedTuple

from twisted.internet.defer import Deferred, DeferredList
from twisted.internet.protocol import Factory
from twisted.logger import Logger
from twisted.web.http import HTTPChannel, Request

from linbound.net.addresses import parse_address
from linbound.net.origins import Origin

MAX_CONNECTIONS = 16
MAX_REQUEST_BYTES = 16 << 10
CONNECTION_SECONDS = 10


class Page(NamedTuple):
    status: HTTPStatus
    body: bytes
    content_type: str = "text/plain; charset=utf-8"


Pages = Mapping[bytes, Callable[[], Awaitable[Page]]]


class Endpoint(Factory):
    """Each connection gets one answer. Unlike a Site, this keeps no access log and no timer."""

    noisy = False

    def __init__(self, clock: Any, pages: Pages, allowed_hosts: Container[str]) -> None:
        self.clock = clock
        self.pages = pages
        self.allowed_hosts = allowed_hosts
        self.open: dict[_Channel, Deferred[None]] = {}

    def buildProtocol(self, addr: object) -> "_Channel | None":
        if len(self.open) >= MAX_CONNECTIONS:
            return None
        channel = _Channel(self)
        self.open[channel] = Deferred()
        return channel

    def stop(self) -> Deferred[Any]:
        """Close every connection."""
        closed = DeferredList(self.open.values())
        for channel in list(self.open):
            channel.cut()
        return closed


class _Request(Request):
    _log = Logger()

    def gotLength(self, length: int | None) -> None:
        """Never a file: the connection is cut long before a body is large."""
        self.content = BytesIO()

    def process(self) -> None:
        Deferred.fromCoroutine(self._answer(self.channel)).addErrback(
            lambda failure: self._log.failure("Could not answer on the metrics port", failure)
        )

    def _is_for_us(self, allowed_hosts: Container[str]) -> bool:
        """Any other host is a tunnel's far end, or a stranger's name rebound to this machine."""
        if (host := self.getHeader(b"Host")) is None:  # A load balancer's probe; never a browser.
            return True
        try:
            site = Origin.parse(f"http://{host.decode()}")
        except ValueError:
            return False
        own_address = str(parse_address(self.getHost().host))
        return site.is_local or site.host == own_address or site.host in allowed_hosts

    async def _answer(self, channel: Any) -> None:
        pages: Pages = channel.endpoint.pages
        if not self._is_for_us(channel.endpoint.allowed_hosts):
            page = Page(HTTPStatus.FORBIDDEN, b"That host is not in `[metrics] allowed_hosts`.\n")
        elif self.path not in pages:
            page = Page(HTTPStatus.NOT_FOUND, b"Try " + b" or ".join(pages) + b"\n")
        elif self.method not in (b"GET", b"HEAD"):
            self.setHeader("Allow", "GET, HEAD")
            page = Page(HTTPStatus.METHOD_NOT_ALLOWED, b"Only GET and HEAD are served.\n")
        else:
            page = await pages[self.path]()
        if channel in channel.endpoint.open:
            channel.persistent = False
            self.setResponseCode(page.status)
            self.setHeader("Connection", "close")
            self.setHeader("Content-Type", page.content_type)
            self.setHeader("Content-Length", str(len(page.body)))
            self.write(page.body)
            self.finish()


class _Channel(HTTPChannel):
    requestFactory = _Request
    transport: Any

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__()
        self.endpoint = endpoint
        self._received = 0
        self._deadline = endpoint.clock.callLater(CONNECTION_SECONDS, self.cut)

    def cut(self) -> None:
        self.transport.abortConnection()

    def dataReceived(self, data: bytes) -> None:
        self._received += len(data)
        if self._received > MAX_REQUEST_BYTES:
            self.cut()
        else:
            super().dataReceived(data)

    def connectionLost(self, reason: Any = None) -> None:
        super().connectionLost(reason)
        if self._deadline.active():
            self._deadline.cancel()
        self.endpoint.open.pop(self).callback(None)

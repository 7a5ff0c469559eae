"""The resources on the metrics port."""

# Twisted's HTTP classes have no annotations.
# mypy: allow-untyped-calls

from collections.abc import Awaitable, Callable, Container
from http import HTTPStatus

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from twisted.internet.defer import Deferred
from twisted.web.resource import IResource, Resource
from twisted.web.server import NOT_DONE_YET
from twisted.web.static import Data

from linbound.net.addresses import parse_address
from linbound.net.http import HTTPRequest
from linbound.net.origins import Origin


class MetricsRoot(Resource):
    """Serves /metrics and /health, and gives each connection one answer."""

    def __init__(
        self,
        scrape: Callable[[], bytes],
        find_problem: Callable[[], Awaitable[str | None]],
        allowed_hosts: Container[str],
    ) -> None:
        super().__init__()
        self._scrape = scrape
        self._health = _Health(find_problem)
        self._allowed_hosts = allowed_hosts

    def getChild(self, path: bytes, request: HTTPRequest) -> IResource:
        request.channel.persistent = False
        request.setHeader("Connection", "close")
        rest, request.postpath = request.postpath, []
        if not self._is_for_us(request):
            sentence = "That host is not in `[metrics] allowed_hosts`."
            return _text(request, HTTPStatus.FORBIDDEN, sentence)
        if rest or path not in (b"metrics", b"health"):
            return _text(request, HTTPStatus.NOT_FOUND, "Try /metrics or /health")
        if request.method not in (b"GET", b"HEAD"):
            request.setHeader("Allow", "GET, HEAD")
            return _text(request, HTTPStatus.METHOD_NOT_ALLOWED, "Only GET and HEAD are served.")
        return self._health if path == b"health" else Data(self._scrape(), CONTENT_TYPE_PLAIN_0_0_4)

    def _is_for_us(self, request: HTTPRequest) -> bool:
        """Whether the Host header names this machine. This keeps out tunnels and DNS rebinding."""
        if (host := request.header("Host")) is None:  # Only a load balancer's probe sends none.
            return True
        try:
            site = Origin.parse(f"http://{host}")
        except ValueError:
            return False
        own_address = str(parse_address(request.connection.getHost().host))
        return site.is_local or site.host == own_address or site.host in self._allowed_hosts


class _Health(Resource):
    def __init__(self, find_problem: Callable[[], Awaitable[str | None]]) -> None:
        super().__init__()
        self._find_problem = find_problem

    def render_GET(self, request: HTTPRequest) -> int:
        Deferred.fromCoroutine(self._answer(request)).addErrback(request.processingFailed)
        return NOT_DONE_YET

    async def _answer(self, request: HTTPRequest) -> None:
        problem = await self._find_problem()
        status = HTTPStatus.SERVICE_UNAVAILABLE if problem else HTTPStatus.OK
        if not request.connection.closed:
            request.render(_text(request, status, problem or "ok"))


class _FixedAnswer(Data):
    """Answers every method alike."""

    render = Data.render_GET


def _text(request: HTTPRequest, status: HTTPStatus, sentence: str) -> IResource:
    request.setResponseCode(status)
    return _FixedAnswer(f"{sentence}\n".encode(), "text/plain; charset=utf-8")

"""Starts and stops the web server."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from twisted.application.service import Service
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater
from twisted.logger import Logger
from twisted.web.server import Site

from linbound.net.http import HTTPServer
from linbound.net.sockets import tcp_socket
from linbound.runtime.listeners import Carriers
from linbound.runtime.workers import Worker
from linbound.web.documents import GameFiles
from linbound.web.links import Links
from linbound.web.pages import Pages
from linbound.web.policy import Policy
from linbound.web.request import WebRequest
from linbound.web.websocket import WebSocketServer

_MAX_WAITING_READS = 256
_GAMES_STOP_SECONDS = 10


class WebService(Service):
    """Making one binds the HTTP and HTTPS ports, or raises ConfigError."""

    _log = Logger(namespace="linbound")

    def __init__(
        self,
        carriers: Carriers,
        on_failure: ExitStack,
        room_games: Sequence[GameFiles],
        service_pages: Mapping[str, Path],
    ) -> None:
        settings = carriers.configuration.settings
        self._carriers = carriers
        self._http, self._https = (
            on_failure.enter_context(closing(carriers.bind("web", key, tcp_socket)))
            for key in ("port", "tls_port")
        )
        self._policy = Policy(settings.web, settings.daemon.plaintext_from, carriers.gateways)
        guests = settings.community.admits_new_guests
        self._links = Links(settings.web.public_url, self._policy, self._http, self._https, guests)
        self._sockets = WebSocketServer(carriers)
        self._worker = Worker(carriers.reactor, "web", 1, _MAX_WAITING_READS)
        self.pages = Pages(
            carriers,
            self._policy,
            self._links,
            self._sockets,
            self._worker,
            room_games,
            service_pages,
        )
        site = Site(self.pages, WebRequest, reactor=carriers.reactor)
        proxies, most = settings.web.trusted_proxies, settings.limits.encrypted_connections
        self._server = HTTPServer(
            carriers.reactor, site, carriers.limiter, carriers.drops, proxies, per_proxy=most
        )

    @property
    def port(self) -> int | None:
        return self._http.port

    @property
    def tls_port(self) -> int | None:
        return self._https.port

    @property
    def url(self) -> str:
        """The page that others should open, or nothing if none is served."""
        return str(self._links.for_others() or self._links.for_host() or "")

    @property
    def secure_url(self) -> str:
        """The page on which others can type a password, or nothing if there is none."""
        return str(self._links.for_passwords() or "")

    def startService(self) -> None:
        super().startService()
        self._worker.start()
        self._https.when_bound(self._serve_https)
        self._http.when_bound(self._serve_http)
        if here := self._links.for_host():
            self._log.info("To play, open {url}/", url=str(here))
        if elsewhere := self._links.for_others():
            self._log.info("To play from another device, open {url}/", url=str(elsewhere))

    def stopService(self) -> Deferred[None]:
        super().stopService()
        return Deferred.fromCoroutine(self._stop())

    def _serve_https(self) -> None:
        self._server.listen(self._https.sockets, self._carriers.certificate_store.tls_context)
        self._log.info("web listens on HTTPS {at}", at=str(self._https))

    def _serve_http(self) -> None:
        self._server.listen(self._http.sockets)
        self._log.info(
            "web listens on HTTP {at}; plaintext from {plaintext}",
            at=str(self._http),
            plaintext=str(self._policy.plaintext_from),
        )

    async def _stop(self) -> None:
        self._http.close()
        self._https.close()
        await self._server.stop_listening()
        await self._let_games_say_goodbye()
        await self._server.stop()
        self._sockets.stop()
        await self._worker.stop(abandon_queue=True)

    async def _let_games_say_goodbye(self) -> None:
        """Wait for the games to stop, since their last messages need the WebSockets."""
        clock = self._carriers.reactor
        deadline = clock.seconds() + _GAMES_STOP_SECONDS
        while self._carriers.services and clock.seconds() < deadline:
            await deferLater(clock, 0.01)

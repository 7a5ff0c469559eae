"""Serves /metrics and /health."""

import sys
from contextlib import ExitStack, closing
from typing import Any

from prometheus_client import CollectorRegistry, Histogram, disable_created_metrics, generate_latest
from twisted.application.service import Service
from twisted.internet.defer import Deferred
from twisted.logger import Logger
from twisted.web.server import Site

from linbound.net.drops import Drops
from linbound.net.http import HTTPRequest, HTTPServer
from linbound.net.limiter import ConnectionLimiter
from linbound.net.sockets import tcp_socket
from linbound.ops.metrics.health import DatabaseHealth
from linbound.ops.metrics.lag import LagProbe
from linbound.ops.metrics.readings import GameClients, Readings
from linbound.ops.metrics.resources import MetricsRoot
from linbound.runtime.listeners import Carriers
from linbound.runtime.state import StateFolder
from linbound.server.service import LinBoundService
from linbound.store.database import probe

MAX_CONNECTIONS = 16
_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)


class MetricsService(Service):
    """Making one binds its port, or raises ConfigError. It starts after the server has.

    It answers until `close`, so that the health check can say that the daemon is stopping.
    """

    _log = Logger(namespace="linbound")

    def __init__(
        self,
        carriers: Carriers,
        on_failure: ExitStack,
        state: StateFolder,
        linbound: LinBoundService,
        games: GameClients,
    ) -> None:
        self._carriers = carriers
        self._state = state
        self._linbound = linbound
        self._games = games
        self._binding = on_failure.enter_context(
            closing(carriers.bind("metrics", "port", tcp_socket))
        )
        clock, settings = carriers.reactor, carriers.configuration.settings.metrics
        root = MetricsRoot(self._scrape, self._find_problem, settings.allowed_hosts)
        # This port must answer when players fill the daemon, and is no part of what it reports.
        drops = Drops(clock)
        limiter = ConnectionLimiter(clock, drops, MAX_CONNECTIONS, per_address=sys.maxsize)
        self._server = HTTPServer(clock, Site(root, HTTPRequest, reactor=clock), limiter, drops)
        disable_created_metrics()
        self._registry = CollectorRegistry()
        self._logins = self._histogram("login", "Successful logins, from request to answer.")
        self._transactions = self._histogram("database", "Transactions, with their wait in line.")
        lag = self._histogram("reactor_lag", "How late timers run.")
        self._lag = LagProbe(carriers.reactor, lag.observe)
        self._database = DatabaseHealth(carriers.reactor, self._probe_database)

    @property
    def port(self) -> int | None:
        return self._binding.port

    def startService(self) -> None:
        super().startService()
        server = self._linbound.server
        self._registry.register(
            Readings(self._carriers, server.status, self._games, self._database)
        )
        server.manager.vitals.on_login = self._logins.observe
        self._state.worker.on_done = self._transaction_done
        self._binding.when_bound(self._serve)

    async def close(self) -> None:
        self._binding.close()
        await self._server.stop()
        self._lag.stop()

    def _histogram(self, name: str, meaning: str) -> Histogram:
        name = f"linbound_{name}_seconds"
        return Histogram(name, meaning, registry=self._registry, buckets=_BUCKETS)

    def _serve(self) -> None:
        self._server.listen(self._binding.sockets)
        self._log.info("{service} listens on HTTP {at}", service="metrics", at=str(self._binding))

    def _transaction_done(self, seconds: float, outcome: object) -> None:
        self._transactions.observe(seconds)
        self._database.note(outcome)

    def _probe_database(self) -> Deferred[Any]:
        return self._linbound.server.backend.transact(probe)

    def _scrape(self) -> bytes:
        self._lag.watch()
        return generate_latest(self._registry)

    async def _find_problem(self) -> str | None:
        server = self._linbound.server
        if server.backend.stopping or server.matches.draining:
            return "the daemon is stopping"
        if server.worlds.is_cut_off:
            return "cut off from the cluster"
        return await self._database.problem()

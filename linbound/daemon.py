"""Puts the daemon together from its settings."""

from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from twisted.application.internet import TimerService
from twisted.application.service import MultiService, Service
from twisted.internet.defer import Deferred
from twisted.internet.task import Clock
from twisted.logger import ILogObserver, Logger
from twisted.python.components import Componentized

from linbound import __version__
from linbound.config import ConfigError, Configuration, LimitsSettings, Settings
from linbound.net.drops import Drops
from linbound.net.dry_run import DryRun
from linbound.net.limiter import ConnectionLimiter
from linbound.net.sockets import BindAll, bind_all
from linbound.ops.admin.service import AdminService
from linbound.ops.hooks.service import HookService
from linbound.ops.metrics.service import MetricsService
from linbound.runtime.capacity import fit_to_memory, make_room_for_tcp
from linbound.runtime.certificate_store import CertificateStore
from linbound.runtime.listeners import Carriers, Listeners
from linbound.runtime.reloading import Reloader
from linbound.runtime.services import host_enabled, installed_services
from linbound.runtime.state import StateFolder
from linbound.runtime.workers import Worker
from linbound.server.reloading import reload_files, reloadable_settings
from linbound.server.service import LinBoundService
from linbound.web.documents import GameFiles
from linbound.web.service import WebService

if TYPE_CHECKING:
    from linbound.ops.cluster.membership import Membership

DROP_REPORT_SECONDS = 60
_MAX_WAITING_READS = 16


class CannotStart(SystemExit, Exception):
    """Ends the process with one line. A forked twistd tells its parent only of an Exception."""


class Daemon(MultiService):
    """Making one binds its ports, or raises ConfigError. Starting it opens the state folder.

    The two are apart because twistd forks and sheds its privileges in between.
    """

    _log = Logger(namespace="linbound")

    def __init__(
        self,
        reactor: Any,
        configuration: Configuration,
        log_to: ILogObserver | None = None,
        bind_all: BindAll = bind_all,
    ) -> None:
        super().__init__()
        self._log_to = log_to
        self._configuration = configuration
        self.cluster = _membership(reactor, configuration)
        self.drops = Drops(reactor, configuration.settings.daemon.trace)
        self.state = StateFolder(reactor, configuration)
        self._files = Worker(reactor, "files", 1, _MAX_WAITING_READS)
        self.certificate_store = CertificateStore(reactor, configuration, self._files)
        # It admits nobody until the start, when `_fit` sets its limits.
        self.limiter = ConnectionLimiter(reactor, self.drops, most=0, per_address=0)
        carriers = Carriers(
            reactor, configuration, self.drops, self.limiter, self.certificate_store, bind_all
        )
        with ExitStack() as on_failure:
            listeners = Listeners(carriers, "linbound")
            on_failure.callback(listeners.stop)
            self.linbound = LinBoundService(
                reactor, configuration.settings, self.state, listeners, self.drops, self.cluster
            )
            self.linbound.setServiceParent(self)
            self.reloader = Reloader(
                configuration,
                self._files,
                self.certificate_store,
                {"community.motd", *reloadable_settings(self.linbound.games)},
                self._apply,
            )
            self.admin = AdminService(
                carriers,
                self.state,
                self.linbound,
                self._url,
                self._secure_url,
                lambda: self.reloader.latest,
            )
            self.admin.setServiceParent(self)
            webhook = configuration.settings.webhook
            self.hooks = HookService(reactor, webhook, self.linbound, self._url)
            self.hooks.setServiceParent(self)
            self.metrics = MetricsService(
                carriers, on_failure, self.state, self.linbound, self._game_clients
            )
            self.metrics.setServiceParent(self)
            services = installed_services()
            self._hosted = host_enabled(services, carriers, on_failure)
            for hosted in self._hosted:
                hosted.setServiceParent(self)
            if configuration.settings.matrix.enabled:
                self._add("matrix", _matrix_service(reactor, configuration, self.state))
            # Last, so that the log ends with the address to open.
            if configuration.settings.web.enabled:
                pages = {name: kind.page for name, kind in services.items() if kind.page}
                self._add("web", WebService(carriers, on_failure, self._game_files(), pages))
            self._unbind = on_failure.pop_all()
        reports = TimerService(DROP_REPORT_SECONDS, self.drops.report)
        reports.clock = reactor
        reports.setServiceParent(self)

    @classmethod
    def check(cls, configuration: Configuration) -> list[str]:
        """Raise the ConfigError that a start would, or return its warnings.

        Nothing is bound, locked, joined or written, so a daemon may be running meanwhile.
        """
        daemon = cls(Clock(), configuration, bind_all=DryRun().bind_all)
        with daemon._unbind:
            warnings = daemon.state.check()
            if daemon.cluster:
                daemon.cluster.check()
            daemon.certificate_store.check()
        return warnings + daemon.linbound.warnings

    def count_peers(self) -> int:
        """How many clients it holds, roughly. Most are both a connection and an encrypted peer."""
        return max(len(self.linbound.server.manager.connections), len(self.limiter))

    def setServiceParent(self, parent: Any) -> None:
        """Give the log observer to twistd's application, which a plugin can reach only here."""
        super().setServiceParent(parent)
        if self._log_to is not None and isinstance(parent, Componentized):
            parent.setComponent(ILogObserver, self._log_to)

    def startService(self) -> None:
        paths = self._configuration.files  # All in one folder, which is named once.
        names = [*map(str, paths[:1]), *(path.name for path in paths[1:])]
        files = ", ".join(names) or "no file; using the defaults"
        self._log.info("linbound {version}, settings: {files}", version=__version__, files=files)
        try:
            self.state.open()
            if self.cluster:
                self.cluster.join()
            self.certificate_store.start()
        except ConfigError as error:
            self._unbind.close()
            self.state.release()
            raise CannotStart(f"linbound: {error}") from None
        self._files.start()
        self._fit(self._configuration.settings.limits)
        super().startService()
        if self.cluster:
            self.cluster.start(self.linbound.server, self.linbound.listeners, self._url())

    def stopService(self) -> Deferred[None]:
        self._log.info("Stopping")
        self.certificate_store.stop()
        stopped: Deferred[Any] = super().stopService()
        return stopped.addCallback(lambda _: Deferred.fromCoroutine(self._close()))

    async def _close(self) -> None:
        if self.cluster:
            await self.cluster.leave()
        await self.hooks.close()
        await self._files.stop(abandon_queue=True)
        await self.state.close()
        await self.metrics.close()

    def _add(self, name: str, service: Service) -> None:
        service.setName(name)
        service.setServiceParent(self)

    def _game_files(self) -> list[GameFiles]:
        games = self.linbound.games.items()
        return [GameFiles(name, game.title, game.page, game.files) for name, game in games]

    async def _apply(self, old: Settings, new: Settings) -> list[str]:
        server = self.linbound.server
        if new.limits != old.limits:
            self._fit(new.limits)
            server.apply_limits(new.limits)
        server.inbox.motd = new.community.motd
        changes = await reload_files(server, self.linbound.games, new, self._files)
        if web := self.namedServices.get("web"):
            web.pages.serve_games(self._game_files())
        return changes

    def _fit(self, limits: LimitsSettings) -> None:
        capacity = self.limiter.capacity
        capacity.most = fit_to_memory(limits.encrypted_connections)
        capacity.most_on_tcp = make_room_for_tcp(capacity.most)
        # Twice, because a client that moves has two associations for a while.
        self.limiter.limit_addresses(2 * limits.connections_per_address)

    def _url(self) -> str:
        web = self.namedServices.get("web")
        return str(web.url) if web else ""

    def _secure_url(self) -> str:
        web = self.namedServices.get("web")
        return str(web.secure_url) if web else ""

    def _game_clients(self) -> dict[str, int]:
        counts = {hosted.name: hosted.server.client_count() for hosted in self._hosted}
        return {name: count for name, count in counts.items() if count is not None}


def _matrix_service(reactor: Any, configuration: Configuration, state: StateFolder) -> Service:
    from linbound.matrix.service import MatrixService  # Most daemons need no HTTP client.

    service = MatrixService(reactor, configuration, state)
    if not configuration.settings.cluster.url:
        return service
    from linbound.ops.cluster.election import Elected

    return Elected(reactor, state, service)


def _membership(reactor: Any, configuration: Configuration) -> "Membership | None":
    if not configuration.settings.cluster.url:
        return None
    try:
        from linbound.ops.cluster.membership import Membership
    except ModuleNotFoundError as error:
        cause = f"{error.name} is missing; install linbound again with its extra [cluster]"
        raise configuration.error("cluster", "url", cause) from None
    return Membership(reactor, configuration)

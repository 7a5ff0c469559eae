"""Puts the daemon together from its settings."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

from twisted.application.internet import TimerService
from twisted.application.service import MultiService, Service
from twisted.internet.defer import Deferred
from twisted.logger import Logger

from linbound import __version__
from linbound.admin.service import AdminService
from linbound.bridge.service import RendezvousService
from linbound.config import ConfigError, Configuration
from linbound.keyring import Keyring
from linbound.listeners import Carriers, Listeners
from linbound.lobby.service import LinBoundService
from linbound.net.census import Census
from linbound.net.drops import Drops
from linbound.netgame.service import NetgameService
from linbound.state import State
from linbound.web.service import WebService
from linbound.winter.service import WinterService

DROP_REPORT_SECONDS = 60


class CannotStart(SystemExit, Exception):
    """Ends the process with one line. A forked twistd tells its parent only of an Exception."""


class Daemon(MultiService):
    """Making one binds its ports, or raises ConfigError. Starting it opens the state folder.

    The two are apart because twistd forks and sheds its privileges in between.
    """

    _log = Logger(namespace="linbound")

    def __init__(self, reactor: Any, configuration: Configuration) -> None:
        super().__init__()
        self._configuration = configuration
        self.drops = Drops(reactor, configuration.settings.daemon.trace)
        self.state = State(reactor, configuration)
        self.keyring = Keyring(reactor, configuration, self.state.worker)
        limits = configuration.settings.limits
        # Twice, because a client that moves has two associations for a while.
        per_address = 2 * limits.connections_per_address
        self.census = Census(reactor, self.drops, limits.encrypted_connections, per_address)
        carriers = Carriers(reactor, configuration, self.drops, self.census, self.keyring)
        with ExitStack() as on_failure:
            listeners = Listeners(carriers, "linbound")
            on_failure.callback(listeners.stop)
            self.linbound = LinBoundService(
                reactor, configuration.settings, self.state, listeners, self.drops
            )
            self.linbound.setServiceParent(self)
            # Each binds its ports, and leaves on the stack what undoes that.
            extras: dict[str, Callable[[Carriers, ExitStack], Service]] = {
                "netgame": NetgameService,
                "winter": WinterService,
                "rendezvous": RendezvousService,
                "web": partial(WebService, linbound=self.linbound),
                "matrix": lambda *_: _matrix_service(reactor, configuration, self.state),
            }
            for section, make_service in extras.items():
                if getattr(configuration.settings, section).enabled:
                    service = make_service(carriers, on_failure)
                    service.setName(section)
                    service.setServiceParent(self)
            self.admin = AdminService(carriers, self.state, self.linbound)
            self.admin.setServiceParent(self)
            self._unbind = on_failure.pop_all()
        reports = TimerService(DROP_REPORT_SECONDS, self.drops.report)
        reports.clock = reactor
        reports.setServiceParent(self)

    def startService(self) -> None:
        files = ", ".join(map(str, self._configuration.files)) or "no file; using the defaults"
        self._log.info("linbound {version}, settings: {files}", version=__version__, files=files)
        try:
            self.state.open()
            self.keyring.start()
        except ConfigError as error:
            self._unbind.close()
            self.state.release()
            raise CannotStart(f"linbound: {error}") from None
        super().startService()

    def stopService(self) -> Deferred[None]:
        self.keyring.stop()
        stopped: Deferred[Any] = super().stopService()
        return stopped.addCallback(lambda _: Deferred.fromCoroutine(self.state.close()))


def _matrix_service(reactor: Any, configuration: Configuration, state: State) -> Service:
    from linbound.matrix.service import MatrixService  # Most daemons need no HTTP client.

    return MatrixService(reactor, configuration, state)

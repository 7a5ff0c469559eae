"""The control socket, the hourly chores, and the exit after a drain."""

import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from twisted.application.service import Service
from twisted.internet.defer import Deferred, DeferredLock, maybeDeferred
from twisted.internet.error import CannotListenError
from twisted.logger import Logger

from linbound.config import Configuration
from linbound.net.timers import PendingCall
from linbound.ops.admin import control
from linbound.ops.admin.commands import Commands
from linbound.ops.admin.daily import DailyBackups
from linbound.ops.admin.sessions import Sessions
from linbound.ops.admin.tournaments import TournamentCommands
from linbound.runtime.listeners import Carriers
from linbound.runtime.state import StateFolder
from linbound.runtime.workers import Worker
from linbound.server.service import LinBoundService
from linbound.store.database import sqlite_file

FIRST_CHORES_SECONDS = 60  # After the rush of logins that follows a restart.
CHORES_SECONDS = 3600


class AdminService(Service):
    """Start it after the server, and stop it before the store closes."""

    _log = Logger(namespace="linbound")

    def __init__(
        self,
        carriers: Carriers,
        state: StateFolder,
        linbound: LinBoundService,
        url: Callable[[], str],
        secure_url: Callable[[], str],
        configuration: Callable[[], Configuration],
    ) -> None:
        self._reactor = carriers.reactor
        self._next_chores = PendingCall(self._reactor)
        self._settings = carriers.configuration.settings
        self._state = state
        self._linbound = linbound
        self._url = url
        self._secure_url = secure_url
        self._configuration = configuration
        self._backup_worker = Worker(self._reactor, "backups", 1, 1)
        self._daily: DailyBackups | None = None
        self._chores_lock = DeferredLock()
        self._port: Any = None
        self._address = ExitStack()

    def startService(self) -> None:
        super().startService()
        server, folder = self._linbound.server, self._state.folder
        self._started_at = self._reactor.seconds()
        cups = TournamentCommands(server.referee, self._url)
        commands = Commands(
            server.moderation, server.registry, self._secure_url, server.status, self._facts, cups
        )
        self._sessions = Sessions(self._reactor, commands)
        self._listen()
        if keep := self._settings.retention.daily_backups:
            if database := sqlite_file(self._settings.daemon.database, folder):
                self._daily = DailyBackups(
                    self._backup_worker, database, folder, keep, self._configuration
                )
            else:
                self._log.info("Only SQLite is backed up daily; use pg_dump for PostgreSQL")
        self._backup_worker.start()
        self._next_chores.start(FIRST_CHORES_SECONDS, self._every_hour)
        server.drain.on_over.connect(self._exit)

    def stopService(self) -> Deferred[None]:
        super().stopService()
        self._next_chores.cancel()
        return Deferred.fromCoroutine(self._stop())

    async def do_chores(self, now: float) -> None:
        """Make the day's backup if it is due, and then delete what has expired."""
        async with self._chores_lock:
            if self._daily and self.running:
                await self._daily.make_if_due(now)
            await self._linbound.server.moderation.purge(self._settings.battle.replay_days)

    async def _stop(self) -> None:
        if self._port is not None:
            with suppress(OSError):  # Someone has deleted the socket.
                await maybeDeferred(self._port.stopListening)
            await self._sessions.close()
        self._address.close()
        await self._backup_worker.stop()

    def _listen(self) -> None:
        if not control.HAS_UNIX_SOCKETS:
            self._log.warn("No Unix sockets here: `linbound admin` needs the daemon stopped")
            return
        path = self._state.folder / control.SOCKET_NAME
        try:
            path.unlink(missing_ok=True)  # We hold the folder's lock, so it is a dead daemon's.
            # Kept while we listen, because the port unlinks the socket by this address.
            address = self._address.enter_context(control.address_in(self._state.folder))
            self._port = self._reactor.listenUNIX(address, self._sessions, mode=0o600)
        except (OSError, CannotListenError) as error:
            self._log.error("`linbound admin` cannot reach this daemon: {why}", why=str(error))

    def _facts(self) -> control.Row:
        backup = self._daily and self._daily.latest
        return {
            "uptime": int(self._reactor.seconds() - self._started_at),
            "state_dir": str(self._state.folder),
            "daily_backup": backup.name if backup else None,
        }

    def _every_hour(self) -> None:
        self._next_chores.start(CHORES_SECONDS, self._every_hour)
        Deferred.fromCoroutine(self.do_chores(time.time())).addErrback(
            lambda failure: self._log.failure("The hourly chores failed", failure)
        )

    def _exit(self) -> None:
        if self.running:
            self._reactor.stop()

"""The state folder, and the database that every service shares."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from filelock import FileLock, Timeout
from twisted.logger import Logger

from linbound.config import Configuration
from linbound.store import marker
from linbound.store.database import Database, StoreError, sqlite_file
from linbound.store.errors import Missing
from linbound.workers import GroupingWorker

_MAX_WAITING_TRANSACTIONS = 4096


class State:
    """Open while the daemon runs, and by one daemon at a time."""

    _log = Logger(namespace="linbound")
    database: Database

    def __init__(self, reactor: Any, configuration: Configuration) -> None:
        self._configuration = configuration
        self.folder = configuration.settings.daemon.state_dir
        self.worker = GroupingWorker(
            reactor,
            "database",
            _MAX_WAITING_TRANSACTIONS,
            lambda jobs: self.database.together(jobs),
        )
        self.release: Callable[[], None] = lambda: None

    def open(self) -> None:
        """Lock the folder and open the database, or raise ConfigError."""
        url, error = self._configuration.settings.daemon.database, self._configuration.error
        with ExitStack() as on_failure:
            try:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                on_failure.enter_context(FileLock(self.folder / "lock", mode=0o600, blocking=False))
                expected = marker.expects_database(url, self.folder)
                self.database = Database.open(url, self.folder, create=not expected)
                on_failure.callback(self.database.close)
                marker.note_database(url, self.folder)
            except Timeout:
                raise error("daemon", "state_dir", f"another daemon uses {self.folder}") from None
            except OSError as cause:
                raise error("daemon", "state_dir", f"{self.folder}: {cause.strerror}") from None
            except Missing as cause:
                raise error("daemon", "database", f"{cause} {self._ways_on(expected)}") from None
            except StoreError as cause:
                raise error("daemon", "database", str(cause)) from None
            self.release = on_failure.pop_all().close
        self.worker.start()
        self._log.info("State is kept in {folder}", folder=str(self.folder))
        if backup := self.database.backup_before_upgrade:
            self._log.info("Upgraded the database; the old one is in {file}", file=str(backup))

    async def close(self) -> None:
        """Finish pending writes, and let go of the folder."""
        await self.worker.stop()
        self.release()

    def _ways_on(self, had_database: bool) -> str:
        if not had_database:
            return "Make it with createdb."
        if sqlite_file(self._configuration.settings.daemon.database, self.folder):
            restore = "`linbound restore FILE`"
        else:
            restore = "pg_restore (`linbound restore` is for SQLite)"
        return f"Bring it back with {restore}, or start afresh with `linbound database new`."

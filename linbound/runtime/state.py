"""The state folder, and the database that every service shares."""

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from twisted.logger import Logger

from linbound.config import Configuration
from linbound.runtime.workers import GroupingWorker
from linbound.store import locations
from linbound.store.database import Database, StoreError, sqlite_file
from linbound.store.errors import Missing

_MAX_WAITING_TRANSACTIONS = 4096


class StateFolder:
    """Open while the daemon runs, and by one daemon at a time."""

    _log = Logger(namespace="linbound")
    database: Database

    def __init__(self, reactor: Any, configuration: Configuration) -> None:
        self._configuration = configuration
        self.folder = configuration.settings.daemon.state_dir
        self._url = configuration.settings.daemon.database
        self.worker = GroupingWorker(
            reactor,
            "database",
            _MAX_WAITING_TRANSACTIONS,
            lambda jobs: self.database.together(jobs),
        )
        self.release: Callable[[], None] = lambda: None

    def check(self) -> list[str]:
        """Raise the ConfigError that `open` would, or return warnings. It makes nothing."""
        with self._explaining():
            if self.folder.is_dir() and not _is_writable(self.folder):
                raise OSError(errno.EACCES, os.strerror(errno.EACCES))
            Database.check(self._url, self.folder, create=not self._had_database())
            file = sqlite_file(self._url, self.folder)
            needed = {self.folder, file.parent if file else self.folder}
            # No error, since systemd makes the state folder just before the first start.
            return [
                f"this user cannot make or write to {folder}"
                for folder in sorted(needed)
                if not _is_writable(next(filter(Path.is_dir, [folder, *folder.parents])))
            ]

    def open(self) -> None:
        """Lock the folder and open the database, or raise ConfigError."""
        with self._explaining(), ExitStack() as on_failure:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            on_failure.enter_context(FileLock(self.folder / "lock", mode=0o600, blocking=False))
            self.database = Database.open(self._url, self.folder, create=not self._had_database())
            on_failure.callback(self.database.close)
            locations.note_database(self._url, self.folder)
            self.release = on_failure.pop_all().close
        self.worker.start()
        self._log.info("State is kept in {folder}", folder=str(self.folder))
        if backup := self.database.backup_before_upgrade:
            self._log.info("Upgraded the database; the old one is in {file}", file=str(backup))

    async def close(self) -> None:
        """Finish pending writes, and let go of the folder."""
        await self.worker.stop()
        self.release()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        error = self._configuration.error
        try:
            yield
        except Timeout:
            raise error("daemon", "state_dir", f"another daemon uses {self.folder}") from None
        except OSError as cause:
            raise error("daemon", "state_dir", f"{self.folder}: {cause.strerror}") from None
        except Missing as cause:
            raise error("daemon", "database", f"{cause} {self._ways_on()}") from None
        except StoreError as cause:
            raise error("daemon", "database", str(cause)) from None

    def _had_database(self) -> bool:
        return locations.expects_database(self._url, self.folder)

    def _ways_on(self) -> str:
        if not self._had_database():
            return "Make it with createdb."
        if sqlite_file(self._url, self.folder):
            restore = "`linbound restore FILE`"
        else:
            restore = "pg_restore (`linbound restore` is for SQLite)"
        return f"Bring it back with {restore}, or start afresh with `linbound database new`."


def _is_writable(folder: Path) -> bool:
    return os.access(folder, os.R_OK | os.W_OK | os.X_OK)

"""One backup a day, however often the daemon is restarted."""

from collections.abc import Callable
from pathlib import Path

from twisted.logger import Logger

from linbound.config import Configuration
from linbound.config.errors import printable
from linbound.ops.admin import host_files
from linbound.runtime.workers import Runner
from linbound.store import backups
from linbound.store.errors import StoreError

KIND = "daily"


class DailyBackups:
    """The files themselves say when the last was made. `latest` is the newest that is known."""

    _log = Logger(namespace="linbound")

    def __init__(
        self,
        worker: Runner,
        database: Path,
        state_dir: Path,
        keep: int,
        configuration: Callable[[], Configuration],
    ) -> None:
        self._configuration = configuration
        self._worker = worker
        self._database = database
        self._state_dir = state_dir
        self._keep = keep
        self.latest: Path | None = None

    async def make_if_due(self, now: float) -> None:
        """Make the backup of this day, in UTC, unless it has been made."""
        try:
            self.latest = await self._worker.run(self._todays, now)
        except StoreError as error:
            self._log.error("{problem}; will try again in an hour", problem=str(error))

    def _todays(self, now: float) -> Path:
        for path in backups.of_kind(self._state_dir, KIND):
            if path.name.startswith(backups.name_for(KIND, now).partition("T")[0]):
                return path
        extras = host_files.gather(self._configuration(), self._state_dir, self._warn)
        return backups.make(self._database, self._state_dir, KIND, now, self._keep, extras)

    def _warn(self, problem: str) -> None:
        self._log.warn("{problem}", problem=printable(problem))

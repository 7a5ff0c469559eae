"""Transactions on SQLite."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import cast

from pydantic_core import from_json
from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DBAPIError

from linbound.store import backups
from linbound.store.errors import StoreError

LOCK_SECONDS: float = 5

_OLDEST_VERSION = 3, 35  # It brought RETURNING.
_PAGE = 4096
_MIB = 2**20


class SQLiteDriver:
    """Runs transactions one at a time, each synced to disk. The file must exist."""

    def __init__(self, location: URL, state_dir: Path) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_VERSION:
            needed = ".".join(map(str, _OLDEST_VERSION))
            raise StoreError(
                f"SQLite {needed} or later is needed, and this Python has {sqlite3.sqlite_version}"
            )
        self.engine = create_engine(location, hide_parameters=True, json_deserializer=from_json)
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _begin)
        self._file = Path(str(location.database)).absolute()
        self._state_dir = state_dir
        self._seen = self._file.stat()
        self._session: sqlite3.Connection | None = None
        self._rescued: Path | None = None

    @contextmanager
    def transaction(self, may_wait: bool) -> Iterator[Connection]:
        self._require_file()
        tuning = may_wait, _log_pages(self._seen.st_size, shutil.disk_usage(self._file).free)
        with self.engine.connect() as connection:
            self._session = _session_of(connection)
            if connection.info.get("tuning") != tuning:
                _tune(self._session, *tuning)
                connection.info["tuning"] = tuning
            with connection.begin():
                yield connection

    def is_locked_out(self, error: DBAPIError) -> bool:
        return _code(error) == sqlite3.SQLITE_BUSY

    def recover(self, error: DBAPIError) -> bool:
        """On a full disk, give back the room that the log takes."""
        if _code(error) != sqlite3.SQLITE_FULL:
            return False
        with suppress(sqlite3.Error), self.engine.connect() as connection:
            session = _session_of(connection)
            connection.info.pop("tuning", None)
            session.execute("PRAGMA busy_timeout = 0")  # A backup may be reading the log.
            had_log = Path(f"{self._file}-wal").stat().st_size > 0
            [[busy, _, _]] = session.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            return had_log and not busy
        return False

    def close(self) -> None:
        with suppress(StoreError):
            self._require_file()
        with suppress(OSError):
            # SQLite would write its log into an emptied file, which might then pass for whole.
            if self._seen.st_size and not self._file.stat().st_size:
                self._file.unlink()
        self._session = None
        self.engine.dispose()

    def _require_file(self) -> None:
        """SQLite would go on confirming writes to a file that no name leads to."""
        with suppress(FileNotFoundError):
            if os.path.samestat(found := self._file.stat(), self._seen):
                if self._seen.st_size and not found.st_size:
                    raise StoreError(f"{self._file} has been emptied")
                self._seen, self._rescued = found, None
                return
        if self._session is not None and self._rescued is None:
            with suppress(StoreError):
                self._rescued = backups.make(self._session, self._state_dir, "rescued", time.time())
        rescue = f"; what it held is in {self._rescued}" if self._rescued else ""
        raise StoreError(f"{self._file} has been deleted or replaced{rescue}")


@contextmanager
def savepoint(connection: Connection) -> Iterator[None]:
    """Undo the block's changes if it raises. SQLAlchemy's own would cost as much as a login."""
    session = _session_of(connection)
    session.execute("SAVEPOINT part")
    try:
        yield
    except Exception:
        session.execute("ROLLBACK TO part")
        session.execute("RELEASE part")
        raise
    session.execute("RELEASE part")


def _log_pages(database_bytes: int, free_bytes: int) -> int:
    """How long the write-ahead log may grow before it is folded into the database.

    One group of results can change thousands of a large database's pages, so a long log spares
    it work. Folding needs as much room again as the log has.
    """
    size = min(max(database_bytes, _MIB), 32 * _MIB, free_bytes // 4)
    return 1 << (size // _PAGE // 2).bit_length()  # Rounded down, so that it seldom changes.


def _tune(session: sqlite3.Connection, may_wait: bool, log_pages: int) -> None:
    session.execute(f"PRAGMA busy_timeout = {int(LOCK_SECONDS * 1000) if may_wait else 0}")
    session.execute(f"PRAGMA wal_autocheckpoint = {log_pages}")
    # With room to overshoot, since a file that has to grow again is slower to sync.
    session.execute(f"PRAGMA journal_size_limit = {2 * log_pages * _PAGE}")


def _configure(session: sqlite3.Connection, _record: object) -> None:
    # Left to itself, sqlite3 begins no transaction before a SELECT or a CREATE.
    session.isolation_level = None
    for pragma in (
        "journal_mode = WAL",
        "synchronous = FULL",
        "foreign_keys = ON",
        "cache_size = -16384",  # KiB: room for all the pages that a group of results changes.
        "temp_store = MEMORY",  # Or what a savepoint may have to undo goes to a file.
    ):
        session.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    # IMMEDIATE waits for another writer; a read that turned into a write would fail instead.
    connection.exec_driver_sql("BEGIN IMMEDIATE")


def _session_of(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)


def _code(error: DBAPIError) -> int:
    """SQLite's primary result code, without the detail in its upper bits."""
    return getattr(error.orig, "sqlite_errorcode", 0) & 0xFF

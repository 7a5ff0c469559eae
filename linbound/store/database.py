"""Opening the database and running transactions. Every call blocks; any thread may make it."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, SQLAlchemyError, StatementError

from linbound.store import backups
from linbound.store.errors import StoreError
from linbound.store.schema import REVISION

__all__ = ["FILE_NAME", "Database", "StoreError", "require_file", "require_known", "sqlite_file"]

FILE_NAME = backups.DATABASE

_UPGRADES_KEPT = 3  # From each schema, so that a failing upgrade cannot fill the disk.
_BAD_URL = "The database URL must look like sqlite:////path/to/file."

_P = ParamSpec("_P")
_T = TypeVar("_T")


class Database:
    """A database whose schema is current."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.backup_before_upgrade: Path | None = None

    @classmethod
    def open(cls, url: str | None, state_dir: Path) -> Self:
        """Open the database at url, or else the SQLite file in state_dir.

        A missing one is made. An older one is migrated, after a backup if it is SQLite's.
        """
        file = sqlite_file(url, state_dir)
        with _opening(location := _locate(url, state_dir)) as on_failure:
            if file is not None:
                file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                # SQLite gives its log files the mode of this one.
                file.touch(mode=0o600)
            database = cls(_engine_for(location))
            on_failure.callback(database.close)
            database.backup_before_upgrade = database.transact(_migrate, file, state_dir)
        return database

    @classmethod
    def open_current(cls, url: str | None, state_dir: Path) -> Self:
        """Like `open`, for a command: the database is neither made nor migrated."""
        require_file(sqlite_file(url, state_dir))
        with _opening(location := _locate(url, state_dir)) as on_failure:
            database = cls(_engine_for(location))
            on_failure.callback(database.close)
            if (revision := database.transact(_revision)) != REVISION:
                require_known(revision)
                raise StoreError("its schema is older than this program; start the daemon first")
        return database

    def transact(
        self,
        function: Callable[Concatenate[Connection, _P], _T],
        /,
        *args: _P.args,
        **kwargs: _P.kwargs,
    ) -> _T:
        """Call function in one transaction: on disk if this returns, undone if function raises."""
        try:
            with self._engine.begin() as connection:
                return function(connection, *args, **kwargs)
        except SQLAlchemyError as error:
            raise StoreError(_cause(error)) from error

    def close(self) -> None:
        """Close every connection."""
        self._engine.dispose()


def sqlite_file(url: str | None, state_dir: Path) -> Path | None:
    """The file that holds the database, or None if a server does."""
    location = _locate(url, state_dir)
    return Path(str(location.database)) if location.get_backend_name() == "sqlite" else None


def require_file(file: Path | None) -> None:
    """Raise StoreError if an SQLite file is not there, since connecting would make it."""
    try:
        if file is not None:
            file.stat()
    except OSError as error:
        raise StoreError(
            f"There is no database at {file} ({error.strerror}). "
            "Give the daemon's --config, or start the daemon once."
        ) from None


def require_known(revision: str | None) -> None:
    """Raise StoreError for a schema that this program cannot migrate."""
    from linbound.store import migrations

    if revision is not None and revision not in migrations.revisions():
        raise StoreError(f"its schema, {revision!r}, is newer than this program; upgrade linbound")


@contextmanager
def _opening(location: URL) -> Iterator[ExitStack]:
    try:
        with ExitStack() as on_failure:
            yield on_failure
            on_failure.pop_all()
    except (StoreError, SQLAlchemyError, ImportError, OSError, ValueError) as error:
        # Only the name is given, since any other part of a URL may hold a password.
        raise StoreError(f"Cannot open the database {location.database}: {_cause(error)}") from None


def _locate(url: str | None, state_dir: Path) -> URL:
    if url is None:
        return URL.create("sqlite", database=str(state_dir / FILE_NAME))
    try:
        location = make_url(url)
    except (ArgumentError, ValueError):
        raise StoreError(_BAD_URL) from None
    in_a_file = location.database not in (None, "", ":memory:")
    on_a_server = location.host or location.port or location.username or location.password
    if location.get_backend_name() == "sqlite" and (on_a_server or not in_a_file):
        raise StoreError(_BAD_URL)
    if "@" in f"{location.host}{location.database}" and location.password is not None:
        raise StoreError("Write an @ in the database URL's password as %40.")
    return location


def _engine_for(location: URL) -> Engine:
    engine = create_engine(location, hide_parameters=True)
    if engine.name == "sqlite":
        event.listen(engine, "connect", _configure_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
    return engine


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # Left to itself, sqlite3 begins no transaction before a SELECT or a CREATE.
    connection.isolation_level = None
    for pragma in "journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON":
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # IMMEDIATE waits for another writer; a read that turned into a write would fail instead.
    connection.exec_driver_sql("BEGIN IMMEDIATE")


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def _migrate(connection: Connection, file: Path | None, state_dir: Path) -> Path | None:
    """Bring the schema up to date, and return the backup that was made first."""
    if (revision := _revision(connection)) == REVISION:
        return None

    from linbound.store import migrations

    require_known(revision)
    backup = None
    if revision is not None and file is not None:
        backup = backups.make(file, state_dir, f"schema-{revision}", time.time(), _UPGRADES_KEPT)
    migrations.upgrade(connection)
    return backup


def _cause(error: Exception) -> str:
    """The driver's first line; later ones may quote stored values."""
    cause = error.orig if isinstance(error, StatementError) else error
    return str(cause).partition("\n")[0]

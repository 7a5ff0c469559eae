"""Opening the database and running transactions. Every call blocks; any thread may make it."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from itertools import count
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from sqlalchemy import URL, Connection, Engine, inspect, text
from sqlalchemy.exc import DBAPIError, SQLAlchemyError, StatementError

from linbound.store import backups, locks, sqlite
from linbound.store.errors import StoreError, Unconfirmed
from linbound.store.locations import locate, sqlite_file
from linbound.store.locks import HeldLock
from linbound.store.schema import REVISION

__all__ = [
    "FILE_NAME",
    "Database",
    "StoreError",
    "migrate",
    "require_file",
    "require_known",
    "sqlite_file",
]

FILE_NAME = backups.DATABASE

_UPGRADES_KEPT = 3  # From each schema, so that a failing upgrade cannot fill the disk.
_CONFLICTS = "40001", "40P01"  # PostgreSQL's serialization failure and deadlock.
_ATTEMPTS = 5
_NO_DRIVER = "For PostgreSQL, run in linbound's source folder: pip install '.[cluster]'"

_P = ParamSpec("_P")
_T = TypeVar("_T")


class _Group(threading.local):
    """The transaction that this thread's jobs share, while it is in `Database.together`."""

    connection: Connection | None = None
    spoiled = False


class Database:
    """A database whose schema is current."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._group = _Group()
        self._resting_until = 0.0
        self.backup_before_upgrade: Path | None = None

    @classmethod
    def open(cls, url: str | None, state_dir: Path) -> Self:
        """Open the database at url, or else the SQLite file in state_dir.

        A missing one is made. An older one is migrated, after a backup if it is SQLite's.
        """
        file = sqlite_file(url, state_dir)

        def back_up(revision: str) -> Path | None:
            kind = f"schema-{revision}"
            return file and backups.make(file, state_dir, kind, time.time(), _UPGRADES_KEPT)

        with _opening(location := locate(url, state_dir)) as on_failure:
            if file is not None:
                file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                # SQLite gives its log files the mode of this one.
                file.touch(mode=0o600)
            database = cls(_engine_for(location))
            on_failure.callback(database.close)
            database.backup_before_upgrade = database.transact(migrate, back_up)
        return database

    @classmethod
    def open_current(cls, url: str | None, state_dir: Path) -> Self:
        """Like `open`, for a command: the database is neither made nor migrated."""
        require_file(sqlite_file(url, state_dir))
        with _opening(location := locate(url, state_dir)) as on_failure:
            database = cls(_engine_for(location))
            on_failure.callback(database.close)
            if (revision := database.transact(_revision)) != REVISION:
                require_known(revision)
                raise StoreError("its schema is older than this program; start the daemon first")
        return database

    @classmethod
    def open_as_it_is(cls, url: str, state_dir: Path) -> Self:
        """Like `open`, but nothing is made, migrated or checked."""
        with _opening(location := locate(url, state_dir)):
            return cls(_engine_for(location))

    def transact(
        self,
        function: Callable[Concatenate[Connection, _P], _T],
        /,
        *args: _P.args,
        **kwargs: _P.kwargs,
    ) -> _T:
        """Call function in one transaction: on disk if this returns, undone if function raises.

        It may be called more than once, so it must change nothing but the database.
        If a server goes away during the commit, Unconfirmed is raised and the work may be stored.
        """
        with self._reaching():
            if (shared := self._group.connection) is not None:
                with sqlite.savepoint(shared):
                    return function(shared, *args, **kwargs)
            attempts = count(1)
            while True:
                try:
                    with self._engine.begin() as connection:
                        result = function(connection, *args, **kwargs)
                        _commit(connection)
                        return result
                except DBAPIError as error:
                    if _sqlstate(error) not in _CONFLICTS or next(attempts) == _ATTEMPTS:
                        raise

    def together(self, jobs: Sequence[Callable[[], object]]) -> list[object]:
        """Call each job in turn, and return what each returned or raised.

        On SQLite their transactions share one commit, and so one wait for the disk. If the
        database fails any of them, all are undone and called again, each with its own commit.
        """
        if self._engine.name == "sqlite" and len(jobs) > 1:
            with suppress(StoreError):
                return self.transact(self._share, jobs)
        return [_outcome(job) for job in jobs]

    def hold_lock(self, name: str) -> HeldLock | None:
        """Take a lock that one daemon has at a time, or return None if another has it."""
        with self._reaching():
            return locks.try_to_hold(self._engine, name)

    def close(self) -> None:
        """Close every connection, except those of held locks."""
        self._engine.dispose()

    def _share(self, connection: Connection, jobs: Sequence[Callable[[], object]]) -> list[object]:
        self._group.connection, self._group.spoiled = connection, False
        try:
            outcomes = []
            for job in jobs:
                outcomes.append(_outcome(job))
                if self._group.spoiled:  # SQLite may have rolled back the earlier ones too.
                    raise StoreError
            return outcomes
        finally:
            self._group.connection = None

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        """Turn the driver's failures into StoreError."""
        if (began := time.monotonic()) < self._resting_until:
            raise StoreError("the database server does not answer")
        try:
            yield
        except (SQLAlchemyError, sqlite3.Error) as error:
            self._group.spoiled = True
            waited = time.monotonic() - began
            if self._engine.name == "postgresql" and not _sqlstate(error) and waited > 1:
                # Or everything in the queue would wait as long, one after another.
                self._resting_until = time.monotonic() + 1
            # The driver's whole message may quote a row.
            raise StoreError(_cause(error)) from None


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


def migrate(
    connection: Connection, back_up: Callable[[str], Path | None] = lambda revision: None
) -> Path | None:
    """Bring the schema up to date, one daemon at a time, and return the backup made first."""
    with _unhurried(connection):
        locks.take(connection, "schema")
        if (revision := _revision(connection)) == REVISION:
            return None

        from linbound.store import migrations

        require_known(revision)
        backup = None if revision is None else back_up(revision)
        migrations.upgrade(connection)
        return backup


@contextmanager
def _opening(location: URL) -> Iterator[ExitStack]:
    try:
        with ExitStack() as on_failure:
            yield on_failure
            on_failure.pop_all()
    except (StoreError, SQLAlchemyError, OSError, ValueError) as error:
        # Only the name is given, since any other part of a URL may hold a password.
        raise StoreError(f"Cannot open the database {location.database}: {_cause(error)}") from None


def _engine_for(location: URL) -> Engine:
    if location.drivername == "sqlite":
        return sqlite.engine_for(location)
    try:
        from linbound.store import postgresql
    except ImportError:
        raise StoreError(_NO_DRIVER) from None
    return postgresql.engine_for(location)


def _unhurried(connection: Connection) -> AbstractContextManager[None]:
    if connection.dialect.name == "sqlite":
        return nullcontext()
    from linbound.store import postgresql

    return postgresql.unhurried(connection)


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def _commit(connection: Connection) -> None:
    try:
        connection.commit()
    except DBAPIError as error:
        if error.connection_invalidated and connection.dialect.name == "postgresql":
            raise Unconfirmed(_cause(error)) from None
        raise


def _outcome(job: Callable[[], object]) -> object:
    try:
        return job()
    except Exception as error:
        return error


def _sqlstate(error: Exception) -> str | None:
    """PostgreSQL's code for a failure, if the server itself reported it."""
    return getattr(error.orig, "sqlstate", None) if isinstance(error, DBAPIError) else None


def _cause(error: Exception) -> str:
    """The driver's first line; later ones may quote stored values."""
    cause = error.orig if isinstance(error, StatementError) else error
    return str(cause).partition("\n")[0]

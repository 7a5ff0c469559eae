"""Opening the database and running transactions. Every call blocks; any thread may make it."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import (
    AbstractContextManager,
    ExitStack,
    closing,
    contextmanager,
    nullcontext,
    suppress,
)
from itertools import count
from pathlib import Path
from typing import Concatenate, ParamSpec, Protocol, Self, TypeVar

from sqlalchemy import URL, Connection, Engine, inspect, text
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from linbound.store import backups, deletion, locks, sqlite, tombstones
from linbound.store.errors import Missing, Unconfirmed, cause_of
from linbound.store.errors import StoreError as StoreError
from linbound.store.locations import locate
from linbound.store.locations import sqlite_file as sqlite_file
from linbound.store.locks import HeldLock
from linbound.store.schema import REVISION, metadata

FILE_NAME = backups.DATABASE

_UPGRADES_KEPT = 3  # From each schema, so that a failing upgrade cannot fill the disk.
_NO_WAITING_SECONDS = 3
_ATTEMPTS = 5
_REVISION = text("SELECT version_num FROM alembic_version")
_CREATE_REVISION = text(
    "CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL, "
    "CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num))"
)
_NO_DRIVER = "For PostgreSQL, install linbound again with its extra [cluster]"

_P = ParamSpec("_P")
_T = TypeVar("_T")


class Driver(Protocol):
    """What differs between SQLite and PostgreSQL."""

    engine: Engine

    def transaction(self, may_wait: bool) -> AbstractContextManager[Connection]:
        """Commit unless the block raises. Wait for another program's lock only if `may_wait`."""

    def is_locked_out(self, error: DBAPIError) -> bool:
        """Whether a transaction gave up waiting for a lock."""

    def recover(self, error: DBAPIError) -> bool:
        """Mend what can be mended, and return whether the transaction is worth another try."""

    def close(self) -> None:
        """Close the connections that are not in use."""


class _Group(threading.local):
    """The transaction that this thread's jobs share, while it is in `Database.together`."""

    connection: Connection | None = None
    spoiled = False


class Database:
    """A database whose schema is current."""

    def __init__(self, location: URL, state_dir: Path) -> None:
        self._driver = _driver_for(location, state_dir)
        self._engine = self._driver.engine
        self._tombstones = tombstones.Tombstones(state_dir)
        self._group = _Group()
        self._no_waiting_until = 0.0
        self.backup_before_upgrade: Path | None = None

    @classmethod
    def open(cls, url: str | None, state_dir: Path, create: bool = True) -> Self:
        """Open the database at url, or else the SQLite file in state_dir.

        A missing one is made if `create`, and otherwise raises Missing. An older one is migrated,
        after a backup if it is SQLite's. Deleted accounts that a restore brought back go again.
        """
        file = sqlite_file(url, state_dir)

        def back_up(revision: str) -> Path | None:
            kind = f"schema-{revision}"
            return file and backups.make(file, state_dir, kind, time.time(), _UPGRADES_KEPT)

        with _opening(location := locate(url, state_dir)) as on_failure:
            if file is not None:
                if not create and not _has_content(file):
                    raise Missing
                file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                # SQLite gives its log files the mode of this one.
                file.touch(mode=0o600)
            database = cls(location, state_dir)
            on_failure.callback(database.close)
            if not create and database.transact(_revision) is None:
                raise Missing
            database.backup_before_upgrade = database.transact(migrate, back_up)
            database.transact(database._delete_revived)
        return database

    @classmethod
    def check(cls, url: str | None, state_dir: Path, create: bool = True) -> None:
        """Raise what `open` would for the database as it stands, and change nothing."""
        file, revision = sqlite_file(url, state_dir), None
        with _opening(location := locate(url, state_dir)):
            if file is None or _has_content(file):
                with closing(cls(location, state_dir)) as database:
                    revision = database.transact(_revision)
            if revision is None and not create:
                raise Missing
            require_known(revision)

    @classmethod
    def open_current(cls, url: str | None, state_dir: Path) -> Self:
        """Like `open`, for a command: the database is neither made nor migrated."""
        require_file(sqlite_file(url, state_dir))
        with _opening(location := locate(url, state_dir)) as on_failure:
            database = cls(location, state_dir)
            on_failure.callback(database.close)
            if (revision := database.transact(_revision)) != REVISION:
                require_known(revision)
                raise StoreError("its schema is older than this program; start the daemon first")
            database.transact(database._delete_revived)
        return database

    @classmethod
    def open_as_it_is(cls, url: str, state_dir: Path) -> Self:
        """Like `open`, but nothing is made, migrated or checked."""
        with _opening(location := locate(url, state_dir)):
            return cls(location, state_dir)

    def transact(
        self,
        function: Callable[Concatenate[Connection, _P], _T],
        /,
        *args: _P.args,
        **kwargs: _P.kwargs,
    ) -> _T:
        """Call function in one transaction: on disk if this returns, undone if function raises.

        It may be called more than once, so it must change nothing but the database.
        Only Unconfirmed leaves that in doubt: a server went during the commit, and cannot tell.
        """
        with self._reaching():
            if (shared := self._group.connection) is not None:
                with tombstones.collected(shared), sqlite.savepoint(shared):
                    return function(shared, *args, **kwargs)
            attempts = count(1)
            while True:
                try:
                    return self._attempt(lambda connection: function(connection, *args, **kwargs))
                except DBAPIError as error:
                    if self._driver.is_locked_out(error):
                        # Or everything in the queue would wait as long, one after another.
                        self._no_waiting_until = time.monotonic() + _NO_WAITING_SECONDS
                    if next(attempts) == _ATTEMPTS or not self._driver.recover(error):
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
        self._tombstones.add([])
        self._driver.close()

    def _attempt(self, function: Callable[[Connection], _T]) -> _T:
        may_wait = time.monotonic() >= self._no_waiting_until
        deleted: list[str] = []
        try:
            with self._driver.transaction(may_wait) as connection:
                self._tombstones.settle(connection)
                with tombstones.collected(connection) as deleted:
                    result = function(connection)
        except Unconfirmed:
            self._tombstones.doubt(deleted)
            raise
        self._tombstones.add(deleted)
        return result

    def _delete_revived(self, connection: Connection) -> None:
        with _unhurried(connection):
            deletion.delete_again(connection, self._tombstones.revived(connection))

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
        try:
            yield
        except (SQLAlchemyError, sqlite3.Error, OSError) as error:
            self._group.spoiled = True
            # The driver's whole message may quote a row.
            raise StoreError(cause_of(error)) from None


def probe(connection: Connection) -> None:
    """Fail unless the database is there, and has not been emptied."""
    if connection.scalar(_REVISION) is None:
        raise StoreError("the database has been emptied")


def require_file(file: Path | None) -> None:
    """Raise StoreError if an SQLite file is not there, since connecting would make it."""
    try:
        if file is not None:
            file.stat()
    except OSError as error:
        raise StoreError(
            f"There is no database at {file} ({error.strerror}). "
            "Give the daemon's --config, or start the daemon once. "
            "`linbound admin add-user --create-database` makes one too."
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
        if revision is None and connection.dialect.name == "sqlite":
            _create_tables(connection)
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
    # Only the name is given, since any other part of a URL may hold a password.
    except Missing:
        raise Missing(f"The database {location.database} is gone or empty.") from None
    except (StoreError, SQLAlchemyError, OSError, ValueError) as error:
        message = f"Cannot open the database {location.database}: {cause_of(error)}"
        # A refused connection to PostgreSQL comes with no code.
        if message.endswith(f'database "{location.database}" does not exist'):
            raise Missing(f"{message}.") from None
        raise StoreError(message) from None


def _has_content(file: Path) -> bool:
    return file.exists() and file.stat().st_size > 0


def _driver_for(location: URL, state_dir: Path) -> Driver:
    if location.drivername == "sqlite":
        return sqlite.SQLiteDriver(location, state_dir)
    try:
        from linbound.store import postgresql
    except ImportError:
        raise StoreError(_NO_DRIVER) from None
    return postgresql.PostgreSQLDriver(location)


def _unhurried(connection: Connection) -> AbstractContextManager[None]:
    if connection.dialect.name == "sqlite":
        return nullcontext()
    from linbound.store import postgresql

    return postgresql.unhurried(connection)


def _create_tables(connection: Connection) -> None:
    """Make what the migrations would. Importing Alembic would add 10 MiB to a new daemon."""
    metadata.create_all(connection, checkfirst=False)
    connection.execute(_CREATE_REVISION)
    connection.execute(text("INSERT INTO alembic_version VALUES (:it)"), {"it": REVISION})


def _revision(connection: Connection) -> str | None:
    """The schema's revision, or None in an empty database."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(_REVISION)
    return revision


def _outcome(job: Callable[[], object]) -> object:
    try:
        return job()
    except Exception as error:
        return error

"""Opening the database and running transactions. Every call blocks; any thread may make it."""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, SQLAlchemyError, StatementError

from linbound.store.errors import StoreError
from linbound.store.schema import REVISION

__all__ = ["FILE_NAME", "Database", "StoreError"]

FILE_NAME = "linbound.sqlite3"

_BAD_URL = "The database URL must look like sqlite:////path/to/file."

_P = ParamSpec("_P")
_T = TypeVar("_T")


class Database:
    """A database whose schema is current."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @classmethod
    def open(cls, url: str | None, state_dir: Path) -> Self:
        """Open and migrate the database at url, or else the SQLite file in state_dir."""
        if url is None:
            location = URL.create("sqlite", database=str(state_dir / FILE_NAME))
        else:
            location = _parse(url)
        try:
            database = cls(_engine_for(location))
            try:
                database.transact(_migrate)
            except BaseException:
                database.close()
                raise
        except (StoreError, SQLAlchemyError, ImportError, OSError, ValueError) as error:
            # Only the name is given, since any other part of a URL may hold a password.
            raise StoreError(
                f"Cannot open the database {location.database}: {_cause(error)}"
            ) from None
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


def _parse(url: str) -> URL:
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
        path = Path(str(location.database))
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite gives its log files the mode of this one.
        path.touch(mode=0o600)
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


def _migrate(connection: Connection) -> None:
    revision = None
    if inspect(connection).has_table("alembic_version"):
        revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision == REVISION:
        return

    from linbound.store import migrations

    if revision is not None and revision not in migrations.revisions():
        raise StoreError(f"its schema, {revision!r}, is newer than this program; upgrade linbound")
    migrations.upgrade(connection)


def _cause(error: Exception) -> str:
    """The driver's first line; later ones may quote stored values."""
    cause = error.orig if isinstance(error, StatementError) else error
    return str(cause).partition("\n")[0]

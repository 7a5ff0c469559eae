"""Connecting to SQLite."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from sqlalchemy import URL, Connection, Engine, create_engine, event


def engine_for(location: URL) -> Engine:
    """An engine whose transactions run one at a time, each synced to disk."""
    engine = create_engine(location, hide_parameters=True)
    event.listen(engine, "connect", _configure)
    event.listen(engine, "begin", _begin)
    return engine


@contextmanager
def savepoint(connection: Connection) -> Iterator[None]:
    """Undo the block's changes if it raises. SQLAlchemy's own would cost as much as a login."""
    driver = cast(sqlite3.Connection, connection.connection.driver_connection)
    driver.execute("SAVEPOINT part")
    try:
        yield
    except Exception:
        driver.execute("ROLLBACK TO part")
        driver.execute("RELEASE part")
        raise
    driver.execute("RELEASE part")


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    # Left to itself, sqlite3 begins no transaction before a SELECT or a CREATE.
    connection.isolation_level = None
    for pragma in (
        "journal_mode = WAL",
        "synchronous = FULL",
        "foreign_keys = ON",
        "cache_size = -16384",  # KiB: room for all the pages that a group of results changes.
        "wal_autocheckpoint = 8000",  # Pages. A group of results alone can pass the default.
        "temp_store = MEMORY",  # Or what a savepoint may have to undo goes to a file.
    ):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    # IMMEDIATE waits for another writer; a read that turned into a write would fail instead.
    connection.exec_driver_sql("BEGIN IMMEDIATE")

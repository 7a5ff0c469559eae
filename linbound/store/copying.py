"""Copying a whole SQLite database into PostgreSQL."""

from sqlalchemy import Connection, Table, func, insert, inspect, select, text

from linbound.store import postgresql
from linbound.store.database import Database, migrate
from linbound.store.errors import StoreError
from linbound.store.schema import metadata

_ROWS_AT_ONCE = 1000
_LAST_ID = text("SELECT seq FROM sqlite_sequence WHERE name = :table")


def copy(source: Database, target: Database) -> dict[str, int]:
    """Fill an empty target, all or nothing, and return how many rows each table got."""
    return source.transact(lambda reading: target.transact(_fill, reading))


def _fill(writing: Connection, reading: Connection) -> dict[str, int]:
    migrate(writing)
    with postgresql.unhurried(writing):
        _claim_empty(writing)
        return {table.name: _copy(table, reading, writing) for table in metadata.sorted_tables}


def _claim_empty(connection: Connection) -> None:
    """The tables may be there, as a daemon's first start leaves them, but no rows."""
    connection.execute(text(f"LOCK TABLE {', '.join(metadata.tables)}"))
    for name in sorted(set(inspect(connection).get_table_names()) - {"alembic_version"}):
        table = metadata.tables.get(name)
        if table is None or connection.execute(select(table).limit(1)).first():
            raise StoreError(f"the PostgreSQL database is not empty; see its table {name}")


def _copy(table: Table, reading: Connection, writing: Connection) -> int:
    copied = 0
    for rows in reading.execute(select(table)).partitions(_ROWS_AT_ONCE):
        writing.execute(insert(table), [row._asdict() for row in rows])
        copied += len(rows)
    if (ids := table.autoincrement_column) is not None:
        # SQLite also remembers the ids of deleted rows, in tables that must not reuse them.
        used = (
            reading.scalar(select(func.max(ids))),
            reading.scalar(_LAST_ID, {"table": table.name}),
        )
        following = max(each or 0 for each in used) + 1
        sequence = writing.scalar(select(func.pg_get_serial_sequence(table.name, ids.name)))
        # Unlike setval, this is undone if the copy fails.
        writing.execute(text(f"ALTER SEQUENCE {sequence} RESTART {following}"))
    return copied

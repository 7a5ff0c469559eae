"""Deleting in small steps, so that no purge keeps players waiting for the database."""

from sqlalchemy import ColumnElement, Connection, Table, delete, select, tuple_

SIZE = 500


def delete_some(connection: Connection, table: Table, condition: ColumnElement[bool]) -> bool:
    """Delete up to SIZE rows. True means that more may be left."""
    key = table.primary_key.columns
    batch = select(*key).where(condition).limit(SIZE).correlate(None)
    return connection.execute(delete(table).where(tuple_(*key).in_(batch))).rowcount == SIZE

"""Deleting in small steps, so that no purge keeps players waiting for the database."""

from sqlalchemy import ColumnElement, Connection, Table, delete, select, tuple_

SIZE = 500


def delete_some(connection: Connection, table: Table, condition: ColumnElement[bool]) -> bool:
    """Delete up to SIZE rows. True means that more may be left."""
    key = table.primary_key.columns
    batch = select(*key).where(condition).limit(SIZE).correlate(None)
    # The condition is repeated, to spare a row that another daemon renews in the meantime.
    deleting = delete(table).where(tuple_(*key).in_(batch), condition)
    return connection.execute(deleting).rowcount == SIZE

"""Statements that run for dozens of rows in every result."""

from collections.abc import Sequence

from pydantic_core import to_json
from sqlalchemy import Connection


def execute(connection: Connection, statement: str, rows: Sequence[tuple[object, ...]]) -> None:
    """Run SQL for each row of values, which fill its question marks.

    It goes straight to the driver: binding by name would cost more than SQLite's own work.
    """
    if rows:
        mark = "?" if connection.dialect.paramstyle == "qmark" else "%s"
        connection.exec_driver_sql(statement.replace("?", mark), list(rows))


def as_json(value: object) -> str:
    """The value of a JSON column, for `execute`."""
    return to_json(value).decode()

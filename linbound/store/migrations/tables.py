"""Shorthand for the migrations. Old ones depend on it, so what it makes must never change."""

from typing import Any

import sqlalchemy as sa
from alembic import op

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def create(table: str, key: dict[str, Any], /, **columns: Any) -> None:
    """Create a table from its primary key and other columns. One given as a type is never null."""
    options = {name: columns.pop(name) for name in list(columns) if name.startswith("sqlite_")}
    columns = key | columns
    parts = [each if isinstance(each, sa.Column) else required(each) for each in columns.values()]
    for name, column in zip(columns, parts, strict=True):
        column.name = column.key = name
    op.create_table(table, *parts, sa.PrimaryKeyConstraint(*key), **options)


def required(*kind: Any, **options: Any) -> sa.Column[Any]:
    """A column that is never null."""
    return sa.Column(*kind, nullable=False, **options)


def reference(table: str = "accounts", kind: Any = ID, **options: Any) -> sa.Column[Any]:
    """A column that names a row of another table, with which its own row is deleted."""
    return required(kind, sa.ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)

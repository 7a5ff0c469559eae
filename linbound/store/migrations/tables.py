"""Shorthand for the migrations. Old ones depend on it, so what it makes must never change."""

from typing import Any

import sqlalchemy as sa
from alembic import op

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def column(name: str, kind: Any, index: bool = False) -> sa.Column[Any]:
    """A column that is never null."""
    return sa.Column(name, kind, nullable=False, index=index)


def reference(table: str, name: str, to: str = "accounts", index: bool = False) -> sa.Column[Any]:
    """A column of `table` that names a row of another, with which its own row is deleted."""
    owner = sa.ForeignKey(f"{to}.id", name=f"fk_{table}_{name}", ondelete="CASCADE")
    return sa.Column(name, sa.Text if to == "matches" else ID, owner, nullable=False, index=index)


def create(table: str, key: list[str], *parts: Any, **options: Any) -> None:
    """Create a table with a primary key."""
    op.create_table(table, *parts, sa.PrimaryKeyConstraint(*key, name=f"pk_{table}"), **options)

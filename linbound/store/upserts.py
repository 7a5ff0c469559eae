"""Inserting a row or changing the one that is there, in one statement that cannot race."""

from sqlalchemy import Table, TextClause, text


def adding(table: Table) -> TextClause:
    """Insert a row, or add its figures to those of the row with the same primary key."""
    return _upsert(table, f"{table.name}.{{0}} + excluded.{{0}}")


def replacing(table: Table) -> TextClause:
    """Insert a row in place of any with the same primary key."""
    return _upsert(table, "excluded.{0}")


def _upsert(table: Table, new_value: str) -> TextClause:
    # SQLite and PostgreSQL spell this alike, though SQLAlchemy has a construct for each.
    names, key = table.c.keys(), table.primary_key.columns.keys()
    changes = (f"{name} = {new_value.format(name)}" for name in names if name not in key)
    return text(
        f"INSERT INTO {table.name} ({', '.join(names)}) VALUES (:{', :'.join(names)})"
        f" ON CONFLICT ({', '.join(key)}) DO UPDATE SET {', '.join(changes)}"
    )

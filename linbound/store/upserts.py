"""Inserting a row or changing the one that is there, in one statement that cannot race."""

from sqlalchemy import Table, TextClause, text


def replacing(table: Table) -> TextClause:
    """Insert a row in place of any with the same primary key."""
    changes = (f"{each.name} = excluded.{each.name}" for each in table.c if not each.primary_key)
    return _upsert(table, f"UPDATE SET {', '.join(changes)}")


def unless_present(table: Table) -> TextClause:
    """Insert a row unless its primary key is taken. The result has a row only if it was not."""
    return _upsert(table, "NOTHING RETURNING 1")


def _upsert(table: Table, on_conflict: str) -> TextClause:
    # SQLite and PostgreSQL spell this alike, though SQLAlchemy has a construct for each.
    names, key = table.c.keys(), table.primary_key.columns.keys()
    return text(
        f"INSERT INTO {table.name} ({', '.join(names)}) VALUES (:{', :'.join(names)})"
        f" ON CONFLICT ({', '.join(key)}) DO {on_conflict}"
    )

"""Finds accounts and guilds by a name as someone typed it."""

from sqlalchemy import ColumnElement, Connection, Table, bindparam, func, select

from linbound.store.identity.names import Name, fold, name_key
from linbound.wire.codes import Refusal, Status


class NameTaken(Refusal):
    """Another account or guild has this name, or one that looks like it."""

    def __init__(self) -> None:
        super().__init__(Status.INVALID, "That name, or one that looks like it, is taken.")


def key_matches(table: Table) -> ColumnElement[bool]:
    """Holds for one row at most: that with the very key, or else that with its fold.

    A query with this condition takes the parameters from `keys`.
    """
    other = table.alias()
    exact = select(other.c.key).where(other.c.key == bindparam("key")).scalar_subquery()
    return table.c.key == func.coalesce(exact, bindparam("folded"))


def keys(key: str | None) -> dict[str, str]:
    """The parameters of `key_matches`, for what `name_key` returned."""
    return {"key": key or "", "folded": fold(key or "")}


def is_shadowed(
    connection: Connection, table: Table, name: Name, owner_id: int | None = None
) -> bool:
    """Whether a name, as it is spelt, would find an older row. No constraint can see that."""
    key = name_key(name.display)
    if key == name.key:
        return False
    return connection.scalar(select(table.c.id).where(table.c.key == key)) not in (None, owner_id)

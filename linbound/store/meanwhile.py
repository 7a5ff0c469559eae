"""What the database has learned about saved rooms while they were not being run."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, Connection, select

from linbound.store.schema.community import mutes
from linbound.store.schema.core import accounts, bans, matches
from linbound.store.standing import in_force

T = TypeVar("T")

_AT_ONCE = 1000


class Meanwhile(NamedTuple):
    """The matches that have a result, and the accounts that are gone, or are banned or muted."""

    recorded: Collection[str] = ()
    deleted: Collection[int] = ()
    silenced: Collection[int] = ()


def read(
    connection: Connection, match_ids: Sequence[str], account_ids: Sequence[int], now: float
) -> Meanwhile:
    def among(column: ColumnElement[Any], values: Sequence[T], *where: Any) -> set[T]:
        batches = (values[at : at + _AT_ONCE] for at in range(0, len(values), _AT_ONCE))
        queries = (select(column).where(column.in_(batch), *where) for batch in batches)
        return {value for query in queries for value in connection.scalars(query)}

    banned, muted = (among(t.c.account_id, account_ids, in_force(t, now)) for t in (bans, mutes))
    deleted = set(account_ids) - among(accounts.c.id, account_ids)
    return Meanwhile(among(matches.c.id, match_ids), deleted, banned | muted)

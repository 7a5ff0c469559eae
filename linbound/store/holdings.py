"""The items that accounts own, and the ledger of their purchases and sales."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, select

from linbound.store import upserts
from linbound.store.ordering import Bytewise
from linbound.store.schema.progress import holdings, ledger


class Holding(NamedTuple):
    """An owned item. `paid` is the gold that covers it from `since` until it expires, if ever."""

    item: str
    paid: int
    since: float
    expires_at: float | None


_OWNED = holdings.c.account_id == bindparam("owner")
_CURRENT = (
    select(*holdings.c[Holding._fields])
    .where(_OWNED, holdings.c.expires_at.is_(None) | (holdings.c.expires_at > bindparam("now")))
    .order_by(Bytewise(holdings.c.item))
)
_PUT = upserts.replacing(holdings)
_REMOVE = delete(holdings).where(_OWNED, holdings.c.item == bindparam("sold"))
_INSERT_DEAL = insert(ledger)


def current(connection: Connection, account_id: int, now: float) -> dict[str, Holding]:
    """What an account owns that has not expired, by item."""
    rows = connection.execute(_CURRENT, {"owner": account_id, "now": now})
    return {row.item: Holding(*row) for row in rows}


def put(connection: Connection, account_id: int, holding: Holding) -> None:
    """Store a holding in place of any earlier one of that item."""
    connection.execute(_PUT, {"account_id": account_id, **holding._asdict()})


def remove(connection: Connection, account_id: int, item: str) -> None:
    """Take an item from an account."""
    connection.execute(_REMOVE, {"owner": account_id, "sold": item})


def note_deal(
    connection: Connection, account_id: int, item: str, deal: str, gold: int, now: float
) -> None:
    """Write a change of gold into the ledger."""
    connection.execute(
        _INSERT_DEAL,
        {"account_id": account_id, "item": item, "deal": deal, "gold": gold, "created_at": now},
    )

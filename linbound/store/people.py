"""Accounts as the community sees them: a name and a rank."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from linbound.store import former_names, names
from linbound.store.identity.names import name_key
from linbound.store.schema import accounts
from linbound.store.schema.community import staff
from linbound.wire.codes import Refusal, Status
from linbound.wire.community_events import Role

ROLES = tuple(Role)
"""By rank."""
RANK = func.coalesce(staff.c.rank, 0)
"""For a query that has outer-joined `staff`."""

_FIND = (
    select(accounts.c.id, accounts.c.login, RANK, accounts.c.password_hash.is_(None))
    .outerjoin_from(accounts, staff)
    .where(names.key_matches(accounts))
)
_LOCK = (
    select(accounts.c.id)
    .where(accounts.c.id.in_(bindparam("ids")))
    .order_by(accounts.c.id)
    .with_for_update(key_share=True)
)


class Person(NamedTuple):
    id: int
    login: str
    rank: int
    is_guest: bool


def named(connection: Connection, login: str) -> Person:
    """Return the account with a login as someone typed it, or that lately had it, or refuse."""
    key = name_key(login)
    found = connection.execute(_FIND, names.keys(key)).first()
    if found is None and (key := former_names.present_key(connection, key)):
        found = connection.execute(_FIND, names.keys(key)).first()
    if found is None:
        raise Refusal(Status.NOT_FOUND, "There is no player of that name.")
    return Person(*found)


def lock(connection: Connection, *account_ids: int) -> None:
    """Make other changes to these accounts' ties wait until the transaction ends."""
    connection.execute(_LOCK, {"ids": account_ids})

"""The name that an account has lately given up.

It still finds the account, so that a new name escapes no report, block or ban, and nobody else can
take it to pass for its owner.
"""

from sqlalchemy import Connection, bindparam, delete, insert, literal, or_, select

from linbound.store.identity.names import Name, fold
from linbound.store.schema.core import accounts, former_names
from linbound.store.tickets import DAY

KEPT = 7 * DAY

_FORMS = "key", "skeleton", "key_skeleton"
_HOLDERS = select(former_names.c.account_id).where(
    or_(*(former_names.c[form] == bindparam(form) for form in _FORMS)),
    former_names.c.expires_at > bindparam("now"),
)


def hold(connection: Connection, account_id: int, now: float) -> None:
    """Keep an account's present name, in place of any earlier one."""
    connection.execute(delete(former_names).where(former_names.c.account_id == account_id))
    present = select(*accounts.c["id", "login", *_FORMS], literal(now + KEPT))
    present = present.where(accounts.c.id == account_id)
    connection.execute(insert(former_names).from_select(former_names.c.keys(), present))


def held_until(connection: Connection, account_id: int) -> float:
    """When an account's former name is let go, or 0 if it has none."""
    query = select(former_names.c.expires_at).where(former_names.c.account_id == account_id)
    return connection.scalar(query) or 0


def is_held(connection: Connection, name: Name, owner_id: int | None, now: float) -> bool:
    """Whether another account has lately given up this name, or one that looks like it."""
    forms = {form: getattr(name, form) for form in _FORMS}
    return bool(set(connection.scalars(_HOLDERS, {**forms, "now": now})) - {owner_id})


def present_key(connection: Connection, key: str | None) -> str | None:
    """The key of the account that had this one, until the hourly purge lets the name go."""
    query = select(accounts.c.key).join_from(former_names, accounts)
    query = query.where(former_names.c.key.in_([key or "", fold(key or "")]))
    return connection.scalar(query.order_by(former_names.c.expires_at.desc()).limit(1))

"""Random secrets that stand in for a password: tickets and links. Only their hashes are stored."""

import hashlib
import secrets

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from linbound.store.batches import delete_some
from linbound.store.schema import accounts, tickets
from linbound.store.schema.core import password_links

DAY = 24 * 60 * 60
LIFETIME = 30 * DAY
# A guest has no other way in.
GUEST_LIFETIME = 365 * DAY
KEPT_PER_ACCOUNT = 16

_OWNED = tickets.c.account_id == bindparam("owner")
_GUEST = accounts.c.password_hash.is_(None).label("guest")
_LOCK_OWNER = (
    select(_GUEST).where(accounts.c.id == bindparam("owner")).with_for_update(key_share=True)
)
_INSERT = insert(tickets)
_NEWEST = select(tickets.c.id).where(_OWNED).order_by(tickets.c.id.desc()).limit(KEPT_PER_ACCOUNT)
_DELETE_ALL = delete(tickets).where(_OWNED)
_DELETE_OLDEST = _DELETE_ALL.where(tickets.c.id.not_in(_NEWEST))
_FIND = (
    select(tickets.c.id, tickets.c.expires_at, _GUEST)
    .join_from(tickets, accounts)
    .where(_OWNED, tickets.c.digest == bindparam("digest"), tickets.c.expires_at > bindparam("now"))
)
_DELETE_ONE = _DELETE_ALL.where(tickets.c.digest == bindparam("digest"))
_EXTEND = (
    update(tickets)
    .values(expires_at=bindparam("expiry"))
    .where(tickets.c.id == bindparam("ticket"))
)


def issue(connection: Connection, account_id: int, now: float) -> str:
    """Return a new ticket, and forget the account's oldest beyond KEPT_PER_ACCOUNT."""
    ticket = secrets.token_urlsafe(24)
    guest = connection.execute(_LOCK_OWNER, {"owner": account_id}).scalar_one()
    connection.execute(
        _INSERT,
        {"account_id": account_id, "digest": _digest(ticket), "expires_at": _expiry(guest, now)},
    )
    connection.execute(_DELETE_OLDEST, {"owner": account_id})
    return ticket


def redeem(connection: Connection, account_id: int, ticket: str, now: float) -> bool:
    """Tell whether ticket opens the account, and if so extend its life."""
    found = connection.execute(
        _FIND, {"owner": account_id, "digest": _digest(ticket), "now": now}
    ).first()
    if found is None:
        return False
    expiry = _expiry(found.guest, now)
    # At most daily, so that most logins wait for no disk.
    if expiry - found.expires_at >= DAY:
        connection.execute(_EXTEND, {"ticket": found.id, "expiry": expiry})
    return True


def revoke_all(connection: Connection, account_id: int) -> None:
    """Make every ticket of the account stop working, and its password link."""
    connection.execute(_DELETE_ALL, {"owner": account_id})
    revoke_link(connection, account_id)


def revoke(connection: Connection, account_id: int, ticket: str) -> None:
    """Make one ticket stop working, if it is the account's."""
    connection.execute(_DELETE_ONE, {"owner": account_id, "digest": _digest(ticket)})


def issue_link(connection: Connection, account_id: int, expires_at: float) -> str:
    """Return the secret of a password link for a locked account, in place of any other."""
    secret = secrets.token_urlsafe(24)
    revoke_link(connection, account_id)
    row = {"account_id": account_id, "digest": _digest(secret), "expires_at": expires_at}
    connection.execute(insert(password_links), row)
    return secret


def link_owner(connection: Connection, secret: str, now: float) -> int | None:
    """The account whose password a link may set."""
    link = password_links.c
    query = select(link.account_id).where(link.digest == _digest(secret), link.expires_at > now)
    return connection.scalar(query)


def revoke_link(connection: Connection, account_id: int) -> None:
    connection.execute(delete(password_links).where(password_links.c.account_id == account_id))


def purge_expired(connection: Connection, now: float) -> bool:
    """Delete a batch of the tickets that no longer work. True means that more may be left."""
    return delete_some(connection, tickets, tickets.c.expires_at <= now)


def _expiry(guest: bool, now: float) -> float:
    return now + (GUEST_LIFETIME if guest else LIFETIME)


def _digest(ticket: str) -> bytes:
    # 192 random bits need no salt and no slow hash.
    return hashlib.sha256(ticket.encode()).digest()

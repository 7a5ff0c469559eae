"""Who may act on whom, what admins do to accounts, and the audit log."""

from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, Select, delete, insert, select

from linbound.store import accounts, people, tickets
from linbound.store.identity.names import Name
from linbound.store.people import ROLES, Person
from linbound.store.schema.community import audit_log, staff
from linbound.wire.codes import Refusal, Status
from linbound.wire.community_events import AuditEntry, Role

PAGE_SIZE = 20

_Query = TypeVar("_Query", bound=Select[*tuple[Any, ...]])


class Actor(NamedTuple):
    """An account and the origin that it acts from, or HOST."""

    account_id: int | None
    login: str
    origin: bytes | None = None


HOST = Actor(None, "#host")
"""Outranks every account. No login can start with #."""


class Subject(NamedTuple):
    """What an entry of the audit log is about: an account, or else an address or nothing."""

    name: str = ""
    account_id: int | None = None


def require_role(role: Role, least: Role) -> None:
    if ROLES.index(role) < ROLES.index(least):
        raise Refusal(Status.FORBIDDEN, f"Only the server's {least}s may do that.")


def rank_of(connection: Connection, actor: Actor, least: Role = Role.MODERATOR) -> int:
    """Return an actor's rank as it is now, or refuse one below a role."""
    if actor.account_id is None:
        return len(ROLES)
    rank = connection.scalar(select(staff.c.rank).where(staff.c.account_id == actor.account_id))
    require_role(ROLES[rank or 0], least)
    return rank or 0


def subordinate(connection: Connection, rank: int, login: str) -> Person:
    """Return and lock an account of a lower rank, or refuse."""
    people.lock(connection, people.named(connection, login).id)
    person = people.named(connection, login)  # Its rank may have changed while we waited.
    if person.rank >= rank:
        raise Refusal(Status.FORBIDDEN, "You can act only on a role below your own.")
    return person


def administer(
    connection: Connection, actor: Actor, action: str, login: str, now: float, detail: str = ""
) -> Person:
    """Check and record an admin's action on an account of a lower rank, and lock that account."""
    person = subordinate(connection, rank_of(connection, actor, Role.ADMIN), login)
    record(connection, actor, action, Subject(person.login, person.id), detail, now)
    return person


def above(connection: Connection, rank: int) -> list[int]:
    """The accounts that outrank a rank."""
    return list(connection.scalars(select(staff.c.account_id).where(staff.c.rank > rank)))


def grant(connection: Connection, actor: Actor, login: str, role: Role, now: float) -> Person:
    """Give an account a role."""
    person = administer(connection, actor, "role", login, now, role)
    if person.is_guest:
        raise Refusal(Status.INVALID, "A guest must register before it can have a role.")
    tickets.revoke_link(connection, person.id)  # Its maker may no longer outrank the account.
    connection.execute(delete(staff).where(staff.c.account_id == person.id))
    if rank := ROLES.index(role):
        connection.execute(insert(staff).values(account_id=person.id, rank=rank))
    return person


def announce(connection: Connection, actor: Actor, text: str, now: float) -> None:
    """Check and record a notice to everyone."""
    rank_of(connection, actor)
    record(connection, actor, "announce", Subject(), text, now)


def order(connection: Connection, actor: Actor, action: str, now: float) -> None:
    """Check and record an admin's order to the daemon itself."""
    rank_of(connection, actor, Role.ADMIN)
    record(connection, actor, action, Subject(), "", now)


def record(
    connection: Connection,
    actor: Actor,
    action: str,
    target: Subject,
    detail: str,
    now: float,
    expires_at: float | None = None,
) -> None:
    """Add to the audit log."""
    connection.execute(
        insert(audit_log).values(
            created_at=now,
            actor=actor.login,
            actor_id=actor.account_id,
            action=action,
            target=target.name,
            target_id=target.account_id,
            expires_at=expires_at,
            detail=detail,
        )
    )


def audit(connection: Connection, actor: Actor, page: int) -> list[AuditEntry]:
    """A page of the audit log, newest first."""
    rank_of(connection, actor)
    query = select(*audit_log.c["created_at", "actor", "action", "target", "expires_at", "detail"])
    rows = connection.execute(paged(query.order_by(audit_log.c.id.desc()), page))
    return [
        AuditEntry(int(time), by, action, target, int(until or 0), detail)
        for time, by, action, target, until, detail in rows
    ]


def paged(query: _Query, page: int) -> _Query:
    return query.limit(PAGE_SIZE).offset(page * PAGE_SIZE)


def add_user(
    connection: Connection, actor: Actor, name: Name, password_hash: str, role: Role, now: float
) -> None:
    """Make an account, whether or not registration is open."""
    rank_of(connection, actor, Role.ADMIN)
    account = accounts.create(connection, name, password_hash, now)
    record(connection, actor, "add user", Subject(account.login, account.id), "", now)
    if role is not Role.PLAYER:
        grant(connection, actor, name.display, role, now)


def reset_password(
    connection: Connection, actor: Actor, login: str, password_hash: str, now: float
) -> Person:
    """Set the password of an account of a lower rank, and revoke its tickets."""
    person = administer(connection, actor, "reset password", login, now)
    accounts.change_password(connection, person.id, password_hash)
    return person

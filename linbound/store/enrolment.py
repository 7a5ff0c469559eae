"""Accounts and passwords that an admin or the host gives out."""

from sqlalchemy import Connection

from linbound.store import accounts, authority
from linbound.store.authority import Actor, Subject
from linbound.store.identity.names import Name
from linbound.store.people import Person
from linbound.wire.community_events import Role


def add_user(
    connection: Connection, actor: Actor, name: Name, password_hash: str, role: Role, now: float
) -> None:
    """Make an account, whether or not registration is open."""
    authority.rank_of(connection, actor, Role.ADMIN)
    account = accounts.create(connection, name, password_hash, now)
    authority.record(connection, actor, "add user", Subject(account.login, account.id), "", now)
    if role is not Role.PLAYER:
        authority.grant(connection, actor, name.display, role, now)


def reset_password(
    connection: Connection, actor: Actor, login: str, password_hash: str, now: float
) -> Person:
    """Set the password of an account of a lower rank, and revoke its tickets."""
    person = authority.administer(connection, actor, "reset password", login, now)
    accounts.change_password(connection, person.id, password_hash)
    return person

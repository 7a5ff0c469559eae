"""Links on which an account's owner sets a new password, once."""

from sqlalchemy import Connection

from linbound.store import accounts, authority, people, tickets
from linbound.store.accounts import Account
from linbound.store.authority import Actor, Subject
from linbound.wire.codes import Refusal, Status
from linbound.wire.operator_events import PasswordLink


def make(
    connection: Connection, actor: Actor, login: str, expires_at: float, now: float
) -> PasswordLink:
    """Make a link for an account of a lower rank. Its password works until the link is used."""
    person = authority.administer(connection, actor, "make password link", login, now)
    secret = tickets.issue_link(connection, person.id, expires_at)
    return PasswordLink(person.login, secret, int(expires_at))


def owner(connection: Connection, secret: str, now: float) -> Account:
    """Return and lock the account of a link that works, or refuse."""
    if account_id := tickets.link_owner(connection, secret, now):
        people.lock(connection, account_id)
        if tickets.link_owner(connection, secret, now):  # It may have been used while we waited.
            return accounts.read(connection, [account_id], now)[account_id]
    raise Refusal(Status.NOT_FOUND, "That link has been used or is too old; ask for a new one.")


def use(connection: Connection, secret: str, password_hash: str, now: float) -> Account:
    """Set the password, which ends the link and every ticket."""
    account = owner(connection, secret, now)
    accounts.change_password(connection, account.id, password_hash)
    actor, subject = Actor(account.id, account.login), Subject(account.login, account.id)
    authority.record(connection, actor, "use password link", subject, "", now)
    return account

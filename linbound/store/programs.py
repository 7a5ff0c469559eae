"""Marking accounts as those of programs."""

from sqlalchemy import Connection, select

from linbound.store import accounts, authority, schema
from linbound.store.accounts import Account
from linbound.store.authority import Actor
from linbound.wire.codes import Refusal, Status

_SELF, _ADMIN = "self", "admin"


def mark(
    connection: Connection, actor: Actor, login: str, program: bool, on_boards: bool, now: float
) -> Account:
    """As an admin, mark an account of a lower rank, or take any mark off it."""
    detail = "no" if not program else "yes, on the boards" if on_boards else "yes"
    person = authority.administer(connection, actor, "program", login, now, detail)
    before = accounts.lock(connection, [person.id], now)[person.id]
    return accounts.mark(connection, before, _ADMIN if program else None, program and not on_boards)


def mark_own(connection: Connection, account_id: int, program: bool, now: float) -> Account:
    """Mark one's own account, or take one's own mark off. An admin's mark stays as it is."""
    before = accounts.lock(connection, [account_id], now).get(account_id)
    if before is None:
        raise Refusal(Status.NOT_FOUND, "There is no player of that name.")
    row = schema.accounts.c
    if connection.scalar(select(row.marked_by).where(row.id == account_id)) != _ADMIN:
        return accounts.mark(connection, before, _SELF if program else None, program)
    if not program:
        raise Refusal(Status.FORBIDDEN, "An admin has marked this account, so ask one to undo it.")
    return before

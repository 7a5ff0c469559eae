"""Secrets that each let one person register. Only their hashes are stored."""

import hashlib
import secrets
from typing import Any

from sqlalchemy import ColumnElement, Connection, Result, delete, func, insert, select

from linbound.store import authority, locks
from linbound.store.authority import Actor, Subject
from linbound.store.schema.community import invitation_codes as codes
from linbound.wire.codes import Refusal, Status

MAX_UNUSED = 1000

# People copy these by hand, so there is no 0, 1, I or O. Sixteen make 80 bits.
_ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"
_MAKER = codes.c.maker_id, codes.c.maker


def make(connection: Connection, actor: Actor, expires_at: float, now: float) -> str:
    """Return a new code."""
    authority.rank_of(connection, actor)
    locks.take(connection, "invitation codes")
    unused = connection.execute(select(func.count()).where(codes.c.expires_at > now)).scalar_one()
    if unused >= MAX_UNUSED:
        raise Refusal(Status.FULL, f"There are {MAX_UNUSED} unused codes already.")
    code = "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(4))
    connection.execute(
        insert(codes).values(
            digest=_digest(code),
            maker=actor.login,
            maker_id=actor.account_id,
            expires_at=expires_at,
        )
    )
    authority.record(connection, actor, "make code", Subject(), "", now, expires_at)
    return code


def require_valid(connection: Connection, code: str, now: float) -> None:
    """Refuse a code that `use` would refuse."""
    _maker(connection.execute(select(*_MAKER).where(_matches(code, now))))


def use(connection: Connection, code: str, admitted: Subject, now: float) -> None:
    """Spend a code on a new account, and record whose code it was."""
    using = delete(codes).where(_matches(code, now)).returning(*_MAKER)
    authority.record(connection, _maker(connection.execute(using)), "admit", admitted, "", now)


def _maker(found: Result[*tuple[Any, ...]]) -> Actor:
    if (maker := found.first()) is None:
        raise Refusal(Status.FORBIDDEN, "That invitation code is wrong, used or out of date.")
    return Actor(*maker)


def _matches(code: str, now: float) -> ColumnElement[bool]:
    return (codes.c.digest == _digest(code)) & (codes.c.expires_at > now)


def _digest(code: str) -> bytes:
    return hashlib.sha256("".join(filter(str.isalnum, code.upper())).encode()).digest()

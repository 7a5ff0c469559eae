"""Secrets that each let some number of people register. Only their hashes are stored."""

import hashlib
import secrets
from typing import Any

from sqlalchemy import ColumnElement, Connection, Result, delete, func, insert, select, update

from linbound.store import authority, locks
from linbound.store.authority import Actor, Subject
from linbound.store.schema.community import invitation_codes as codes
from linbound.wire.codes import Refusal, Status
from linbound.wire.community_events import InvitationCodeInfo

MAX_UNUSED = 1000

# People copy these by hand, so there is no 0, 1, I or O. Sixteen make 80 bits.
_ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"
_ID_BYTES = 5
_MAKER = codes.c.maker_id, codes.c.maker


def make(connection: Connection, actor: Actor, expires_at: float, now: float, uses: int = 1) -> str:
    """Return a new code."""
    authority.rank_of(connection, actor)
    locks.take(connection, "invitation codes")
    unused = connection.execute(select(func.count()).where(codes.c.expires_at > now)).scalar_one()
    if unused >= MAX_UNUSED:
        raise Refusal(Status.FULL, f"There are {MAX_UNUSED} codes already; revoke one.")
    code = "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(4))
    connection.execute(
        insert(codes).values(
            digest=_digest(code),
            maker=actor.login,
            maker_id=actor.account_id,
            expires_at=expires_at,
            uses=uses,
        )
    )
    authority.record(
        connection, actor, "make code", Subject(), f"{id_of(code)} for {uses}", now, expires_at
    )
    return code


def id_of(code: str) -> str:
    """What lists call a code. It is the start of the hash, and so lets nobody in."""
    return _digest(code)[:_ID_BYTES].hex()


def working(
    connection: Connection, actor: Actor, page: int, now: float
) -> list[InvitationCodeInfo]:
    """A page of the codes that still work, the last to expire first."""
    authority.rank_of(connection, actor)
    query = select(*codes.c["digest", "maker", "used", "uses", "expires_at"])
    query = query.where(codes.c.expires_at > now).order_by(
        codes.c.expires_at.desc(), codes.c.digest
    )
    return [
        InvitationCodeInfo(digest[:_ID_BYTES].hex(), maker, used, uses, int(until))
        for digest, maker, used, uses, until in connection.execute(authority.paged(query, page))
    ]


def revoke(connection: Connection, actor: Actor, code_or_id: str, now: float) -> None:
    """Make a code stop working. The accounts that it has admitted stay."""
    authority.rank_of(connection, actor)
    wanted = code_or_id.strip().lower(), id_of(code_or_id)
    for digest in connection.scalars(select(codes.c.digest).where(codes.c.expires_at > now)).all():
        if (code_id := digest[:_ID_BYTES].hex()) in wanted:
            connection.execute(delete(codes).where(codes.c.digest == digest))
            authority.record(connection, actor, "revoke code", Subject(), code_id, now)
            return
    raise Refusal(Status.NOT_FOUND, "No code like that still works; see the list.")


def require_valid(connection: Connection, code: str, now: float) -> None:
    """Refuse a code that `use` would refuse."""
    _maker(connection.execute(select(*_MAKER).where(_matches(code, now))))


def use(connection: Connection, code: str, admitted: Subject, now: float) -> None:
    """Spend one use of a code on a new account, and record whose code it was."""
    # This locks the row, so a rival sees the new count, or no row after the last use.
    using = update(codes).where(_matches(code, now)).values(used=codes.c.used + 1)
    maker = _maker(connection.execute(using.returning(*_MAKER)))
    connection.execute(delete(codes).where(_matches(code, now), codes.c.used >= codes.c.uses))
    authority.record(connection, maker, "admit", admitted, id_of(code), now)


def _maker(found: Result[*tuple[Any, ...]]) -> Actor:
    if (maker := found.first()) is None:
        raise Refusal(Status.FORBIDDEN, "That invitation code is wrong, used or out of date.")
    return Actor(*maker)


def _matches(code: str, now: float) -> ColumnElement[bool]:
    return (codes.c.digest == _digest(code)) & (codes.c.expires_at > now)


def _digest(code: str) -> bytes:
    return hashlib.sha256("".join(filter(str.isalnum, code.upper())).encode()).digest()

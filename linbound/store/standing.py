"""All that a login must know of the community, read in one statement."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import inf
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Double,
    LargeBinary,
    Select,
    Table,
    Text,
    bindparam,
    cast,
    exists,
    func,
    literal_column,
    null,
    or_,
    select,
    union_all,
)

from linbound.store import addresses
from linbound.store.accounts import Account, Sanction
from linbound.store.people import ROLES
from linbound.store.schema.community import (
    address_sanctions,
    announcements,
    announcements_seen,
    contacts,
    guild_members,
    guilds,
    mutes,
    sightings,
    staff,
    waiting_whispers,
)
from linbound.store.tickets import DAY
from linbound.wire.community_events import Measure, Relation, Role

OWN_ACCOUNT = ""
"""Stands for the block of a sanction that is on an account, not an address."""


class Guild(NamedTuple):
    id: int
    name: str


@dataclass(slots=True)
class Standing:
    """An account's ties, and what is held against it or its address. Sanctions are by block."""

    role: Role = Role.PLAYER
    guild: Guild | None = None
    friends: set[int] = field(default_factory=set)
    blocked: set[int] = field(default_factory=set)
    bans: dict[str, Sanction] = field(default_factory=dict)
    mutes: dict[str, Sanction] = field(default_factory=dict)
    seen_here_at: float = -inf
    has_mail: bool = False
    """Whether a whisper or an announcement may be waiting."""


def in_force(table: Table, now: Any) -> ColumnElement[bool]:
    """Whether a row of a table of sanctions still applies."""
    return or_(table.c.expires_at.is_(None), table.c.expires_at > now)


def longest(sanctions: Iterable[Sanction]) -> Sanction | None:
    """The sanction that ends last."""
    return max(sanctions, key=lambda each: each.end, default=None)


def _word(text: str) -> ColumnElement[str]:
    return literal_column(f"'{text}'", Text)


def _facts(what: Any, **columns: Any) -> Select[Any, Any, Any, Any, Any]:
    kinds = {"number": BigInteger, "name": Text, "reason": Text, "time": Double}
    return select(what, *(columns.get(name, cast(null(), kind)) for name, kind in kinds.items()))


_OWNER = bindparam("owner", type_=BigInteger)
_NOW = bindparam("now", type_=Double)
_HERE = bindparam("here", type_=LargeBinary)
_ON_ADDRESS = address_sanctions.c
_NEWEST_SEEN = select(announcements_seen.c.newest).where(announcements_seen.c.account_id == _OWNER)
_FACTS = union_all(
    _facts(contacts.c.relation, number=contacts.c.other_id).where(contacts.c.account_id == _OWNER),
    _facts(_word("rank"), number=staff.c.rank).where(staff.c.account_id == _OWNER),
    _facts(_word("guild"), number=guilds.c.id, name=guilds.c.name)
    .join_from(guild_members, guilds)
    .where(guild_members.c.account_id == _OWNER),
    _facts(_word("mail")).where(
        exists().where(waiting_whispers.c.account_id == _OWNER)
        | exists().where(
            announcements.c.expires_at > _NOW,
            announcements.c.id > func.coalesce(_NEWEST_SEEN.scalar_subquery(), 0),
        )
    ),
    _facts(_word("seen"), time=sightings.c.seen_at).where(
        sightings.c.account_id == _OWNER, sightings.c.address == _HERE
    ),
    _facts(
        _word(Measure.MUTE), name=_word(OWN_ACCOUNT), reason=mutes.c.reason, time=mutes.c.expires_at
    ).where(mutes.c.account_id == _OWNER, in_force(mutes, _NOW)),
    _facts(
        _ON_ADDRESS.measure,
        name=_ON_ADDRESS.block,
        reason=_ON_ADDRESS.reason,
        time=_ON_ADDRESS.expires_at,
    ).where(
        _ON_ADDRESS.low.between(bindparam("floor"), _HERE),
        _ON_ADDRESS.high >= _HERE,
        in_force(address_sanctions, _NOW),
    ),
)


def read(connection: Connection, account: Account | None, origin: bytes, now: float) -> Standing:
    """The standing of an account, or of a newcomer, at an address."""
    standing = Standing()
    parameters = {
        "owner": account.id if account else 0,
        "here": addresses.key_of(origin),
        "floor": addresses.floor_of(origin),
        "now": now,
    }
    for what, number, name, reason, time in connection.execute(_FACTS, parameters).all():
        match what:
            case "seen":
                standing.seen_here_at = time
            case "mail":
                standing.has_mail = True
            case "rank":
                standing.role = ROLES[number]
            case "guild":
                standing.guild = Guild(number, name)
            case Relation.FRIEND:
                standing.friends.add(number)
            case Relation.BLOCKED:
                standing.blocked.add(number)
            case Measure.BAN:
                standing.bans[name] = Sanction(reason, time)
            case Measure.MUTE:
                standing.mutes[name] = Sanction(reason, time)
    if standing.role is not Role.PLAYER:
        # Or a moderator could reach an admin by way of an address.
        standing.bans = {}
        standing.mutes = {b: mute for b, mute in standing.mutes.items() if b == OWN_ACCOUNT}
    if account and account.ban:
        standing.bans[OWN_ACCOUNT] = account.ban
    return standing


def arrive(connection: Connection, account: Account, origin: bytes, now: float) -> Standing:
    """Like `read`, and record the address: at most daily, so that most wait for no disk."""
    standing = read(connection, account, origin, now)
    if now - standing.seen_here_at >= DAY and not standing.bans:
        addresses.note_sighting(connection, account.id, origin, now)
    return standing

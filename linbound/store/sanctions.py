"""Bans, mutes and kicks, of an account or a block of addresses."""

from typing import NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Text,
    delete,
    exists,
    false,
    insert,
    literal,
    select,
    true,
    union_all,
)

from linbound.store import accounts as stored_accounts
from linbound.store import addresses, authority, locks, people
from linbound.store.accounts import Sanction
from linbound.store.addresses import Block
from linbound.store.authority import Actor, Subject
from linbound.store.ordering import Bytewise
from linbound.store.people import RANK, ROLES
from linbound.store.schema import accounts, bans
from linbound.store.schema.community import address_sanctions, mutes, sightings, staff
from linbound.store.standing import in_force, longest
from linbound.wire.codes import Refusal, Status
from linbound.wire.community_events import AddressUse, Measure, SanctionInfo
from linbound.wire.operator_events import TargetInfo

Target = str | Block
"""A login or some addresses. The type tells which, since a login can look like an address."""

_ON_ACCOUNTS = {Measure.BAN: bans, Measure.MUTE: mutes}


class Affected(NamedTuple):
    """A target, and the accounts that may be online as it or from it."""

    subject: Subject
    account_ids: list[int]


class Inspection(NamedTuple):
    """The store does not know who is online, so `info` says that nobody is."""

    account_id: int | None
    info: TargetInfo
    sanctions: list[SanctionInfo]


def impose(
    connection: Connection,
    actor: Actor,
    measure: Measure,
    target: Target,
    sanction: Sanction,
    now: float,
    *,
    shorten: bool = False,
) -> Affected:
    """Ban or mute, in place of any earlier such measure on the target: a longer one, if asked."""
    _spare_own_address(actor, target)
    affected = _affected(connection, actor, target)
    earlier = _delete(connection, measure, target, affected, now)
    if earlier and earlier.end > sanction.end and not shorten:
        objection = f"A {measure} {earlier.term} is on {affected.subject.name} already"
        raise Refusal(Status.INVALID, f"{objection}; to replace it, ask to shorten it.")
    terms = {**sanction._asdict(), "created_at": now}
    if isinstance(target, Block):
        where = {"block": target.text, "low": target.low, "high": target.high}
        connection.execute(insert(address_sanctions), {"measure": measure, **where, **terms})
    elif measure is Measure.BAN:
        stored_accounts.ban(connection, affected.account_ids[0], *sanction, now)
    else:
        connection.execute(insert(mutes), {"account_id": affected.account_ids[0], **terms})
    action = _action(measure, target)
    authority.record(
        connection, actor, action, affected.subject, sanction.reason, now, sanction.expires_at
    )
    return affected


def lift(
    connection: Connection, actor: Actor, measure: Measure, target: Target, reason: str, now: float
) -> Affected:
    """Undo a ban or a mute."""
    affected = _affected(connection, actor, target)
    if not _delete(connection, measure, target, affected, now):
        raise Refusal(Status.NOT_FOUND, f"No {measure} is on exactly that target; see the list.")
    authority.record(
        connection, actor, _action(f"un{measure}", target), affected.subject, reason, now
    )
    return affected


def kick(connection: Connection, actor: Actor, target: Target, reason: str, now: float) -> Affected:
    """Check and record a disconnection."""
    _spare_own_address(actor, target)
    affected = _affected(connection, actor, target)
    authority.record(connection, actor, _action("kick", target), affected.subject, reason, now)
    return affected


def current(connection: Connection, actor: Actor, page: int, now: float) -> list[SanctionInfo]:
    """A page of the bans and mutes in force, newest first."""
    authority.rank_of(connection, actor)
    return _in_force(connection, true(), true(), page, now)


def inspect(connection: Connection, actor: Actor, target: Target, now: float) -> Inspection:
    """Who a target is, and what is in force against it."""
    rank, blocks = authority.rank_of(connection, actor), address_sanctions.c
    if isinstance(target, Block):
        covering = (blocks.low <= target.low) & (blocks.high >= target.high)
        info = TargetInfo(target.text, "", False, not _holds_actor(target, actor), False)
        return Inspection(None, info, _in_force(connection, covering, false(), 0, now))
    person = people.named(connection, target)
    seen_there = exists().where(
        sightings.c.account_id == person.id, sightings.c.address.between(blocks.low, blocks.high)
    )
    by_address = false() if person.rank else seen_there
    held = _in_force(connection, by_address, accounts.c.id == person.id, 0, now)
    info = TargetInfo(person.login, ROLES[person.rank], person.is_guest, person.rank < rank, False)
    return Inspection(person.id, info, held)


def _in_force(
    connection: Connection,
    which_blocks: ColumnElement[bool],
    which_accounts: ColumnElement[bool],
    page: int,
    now: float,
) -> list[SanctionInfo]:
    terms = "created_at", "expires_at", "reason"
    everything = union_all(
        select(
            address_sanctions.c.measure,
            literal("address", Text),
            *address_sanctions.c["block", *terms],
        ).where(in_force(address_sanctions, now), which_blocks),
        *(
            select(
                literal(measure, Text), literal("account", Text), accounts.c.login, *table.c[terms]
            )
            .join_from(table, accounts)
            .where(in_force(table, now), which_accounts)
            for measure, table in _ON_ACCOUNTS.items()
        ),
    ).subquery()
    query = select(everything).order_by(
        everything.c.created_at.desc(), Bytewise(everything.c.block), everything.c.measure
    )
    rows = connection.execute(authority.paged(query, page))
    return [
        SanctionInfo(measure, kind, target, int(since), int(until or 0), reason)
        for measure, kind, target, since, until, reason in rows
    ]


def sharing(
    connection: Connection, actor: Actor, target: Target, page: int, now: float
) -> list[AddressUse]:
    """A page of the accounts below the actor's rank that were seen in a block, or where one was."""
    rank = authority.rank_of(connection, actor)
    if isinstance(target, Block):
        there = sightings.c.address.between(target.low, target.high)
    else:
        person, own = authority.subordinate(connection, rank, target), sightings.alias()
        there = sightings.c.address.in_(select(own.c.address).where(own.c.account_id == person.id))
    banned = exists().where(bans.c.account_id == accounts.c.id, in_force(bans, now))
    query = (
        select(sightings.c.address, accounts.c.login, sightings.c.seen_at, banned)
        .join_from(sightings, accounts)
        .outerjoin(staff, staff.c.account_id == accounts.c.id)
        .where(there, rank > RANK)
        .order_by(sightings.c.seen_at.desc(), accounts.c.id, sightings.c.address)
    )
    return [
        AddressUse(addresses.text_of(key), login, int(seen_at), is_banned)
        for key, login, seen_at, is_banned in connection.execute(authority.paged(query, page))
    ]


def _holds_actor(block: Block, actor: Actor) -> bool:
    return bool(actor.origin and block.holds(actor.origin))


def _spare_own_address(actor: Actor, target: Target) -> None:
    # Behind a proxy or a shared NAT, one's own address is everybody's.
    if isinstance(target, Block) and _holds_actor(target, actor):
        raise Refusal(Status.FORBIDDEN, "That covers your own address; only the host may do it.")


def _action(verb: str, target: Target) -> str:
    return f"{verb} address" if isinstance(target, Block) else verb


def _affected(connection: Connection, actor: Actor, target: Target) -> Affected:
    rank = authority.rank_of(connection, actor)
    if not isinstance(target, Block):
        person = authority.subordinate(connection, rank, target)
        return Affected(Subject(person.login, person.id), [person.id])
    players_seen_there = (
        select(sightings.c.account_id)
        .distinct()
        .where(
            sightings.c.address.between(target.low, target.high),
            sightings.c.account_id.not_in(select(staff.c.account_id)),
        )
    )
    return Affected(Subject(target.text), list(connection.scalars(players_seen_there)))


def _delete(
    connection: Connection, measure: Measure, target: Target, affected: Affected, now: float
) -> Sanction | None:
    """Delete a target's rows, and return the longest that was in force."""
    if isinstance(target, Block):
        locks.take(connection, "address sanctions")
        table = address_sanctions
        rows = [table.c.measure == measure, table.c.low == target.low, table.c.high == target.high]
    else:
        table = _ON_ACCOUNTS[measure]
        rows = [table.c.account_id == affected.account_ids[0]]
    deleted = connection.execute(delete(table).where(*rows).returning(*table.c[Sanction._fields]))
    last = longest(Sanction(*row) for row in deleted)
    return last if last and last.end > now else None

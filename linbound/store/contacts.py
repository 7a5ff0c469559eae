"""Friends, requests for friendship, and blocks."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select

from linbound.store import people
from linbound.store.ordering import Bytewise
from linbound.store.people import Person
from linbound.store.schema import accounts
from linbound.store.schema.community import contacts, guild_invitations, waiting_whispers
from linbound.wire.codes import Refusal, Status
from linbound.wire.community_events import Relation

MAX_FRIENDS = 100
"""Counting the requests that one has made, so that accepting never overfills the asker's list."""
MAX_INCOMING = 50
MAX_BLOCKED = 200


class Related(NamedTuple):
    """What another account is, or has become, to a player."""

    other_id: int
    login: str
    relation: Relation


class Change(NamedTuple):
    """What each of two accounts now is to the other. `theirs` is None if that is as it was."""

    other: Person
    mine: Relation
    theirs: Relation | None


def list_for(connection: Connection, account_id: int) -> list[Related]:
    """Everyone on an account's list, by name."""
    rows = connection.execute(
        select(accounts.c.id, accounts.c.login, contacts.c.relation)
        .join_from(contacts, accounts, contacts.c.other_id == accounts.c.id)
        .where(contacts.c.account_id == account_id)
        .order_by(Bytewise(accounts.c.key))
    )
    return [Related(other_id, login, Relation(relation)) for other_id, login, relation in rows]


def relation(connection: Connection, account_id: int, other_id: int) -> Relation:
    """What another account is to this one."""
    found = connection.scalar(select(contacts.c.relation).where(_pair(account_id, other_id)))
    return Relation(found or Relation.NONE)


def befriend(connection: Connection, account_id: int, login: str) -> Change:
    """Ask for friendship, or accept it. The asker cannot tell that a block has stopped it."""
    other, mine, theirs = _between(connection, account_id, login)
    if objection := _NO_ASKING.get(mine):
        raise Refusal(Status.INVALID, objection)
    if _count(connection, account_id, Relation.FRIEND, Relation.OUTGOING) >= MAX_FRIENDS:
        raise Refusal(Status.FULL, f"You can have {MAX_FRIENDS} friends, counting those you asked.")
    if theirs is Relation.OUTGOING:
        return _apply(connection, account_id, Change(other, Relation.FRIEND, Relation.FRIEND))
    if _count(connection, other.id, Relation.INCOMING) >= MAX_INCOMING:
        raise Refusal(Status.FULL, "That player has too many requests waiting.")
    request = None if theirs is Relation.BLOCKED else Relation.INCOMING
    return _apply(connection, account_id, Change(other, Relation.OUTGOING, request))


def remove(connection: Connection, account_id: int, login: str) -> Change:
    """End a friendship, or decline or withdraw a request."""
    other, mine, theirs = _between(connection, account_id, login)
    if mine in (Relation.NONE, Relation.BLOCKED):
        raise Refusal(Status.NOT_FOUND, "That player is not a friend, and no request is waiting.")
    return _apply(connection, account_id, Change(other, Relation.NONE, _parted(theirs)))


def block(connection: Connection, account_id: int, login: str) -> Change:
    """Block an account, which ends any friendship, request, guild invitation or whisper of its."""
    other, mine, theirs = _between(connection, account_id, login)
    if mine is Relation.BLOCKED:
        return Change(other, mine, None)
    if _count(connection, account_id, Relation.BLOCKED) >= MAX_BLOCKED:
        raise Refusal(Status.FULL, f"You can block {MAX_BLOCKED} players; unblock one first.")
    invited = guild_invitations.c
    connection.execute(
        delete(guild_invitations).where(
            invited.account_id == account_id, invited.inviter_id == other.id
        )
    )
    whisper = waiting_whispers.c
    connection.execute(
        delete(waiting_whispers).where(
            whisper.account_id == account_id, whisper.author_id == other.id
        )
    )
    return _apply(connection, account_id, Change(other, Relation.BLOCKED, _parted(theirs)))


def unblock(connection: Connection, account_id: int, login: str) -> Change:
    """End a block. A request that it held back is withdrawn."""
    other, mine, theirs = _between(connection, account_id, login)
    if mine is not Relation.BLOCKED:
        raise Refusal(Status.NOT_FOUND, "You have not blocked that player.")
    return _apply(connection, account_id, Change(other, Relation.NONE, _parted(theirs)))


_NO_ASKING = {
    Relation.FRIEND: "You are friends already.",
    Relation.OUTGOING: "You have asked already.",
    Relation.BLOCKED: "Unblock that player first.",
}


def _parted(theirs: Relation) -> Relation | None:
    return None if theirs in (Relation.NONE, Relation.BLOCKED) else Relation.NONE


def _pair(account_id: int, other_id: int) -> ColumnElement[bool]:
    return (contacts.c.account_id == account_id) & (contacts.c.other_id == other_id)


def _between(
    connection: Connection, account_id: int, login: str
) -> tuple[Person, Relation, Relation]:
    other = people.named(connection, login)
    if other.id == account_id:
        raise Refusal(Status.INVALID, "That is your own name.")
    people.lock(connection, account_id, other.id)
    mine = relation(connection, account_id, other.id)
    return other, mine, relation(connection, other.id, account_id)


def _count(connection: Connection, account_id: int, *relations: Relation) -> int:
    query = select(func.count()).where(
        contacts.c.account_id == account_id, contacts.c.relation.in_(relations)
    )
    return connection.execute(query).scalar_one()


def _apply(connection: Connection, account_id: int, change: Change) -> Change:
    sides = (account_id, change.other.id, change.mine), (change.other.id, account_id, change.theirs)
    for owner, other, new in sides:
        if new is not None:
            connection.execute(delete(contacts).where(_pair(owner, other)))
        if new not in (None, Relation.NONE):
            row = {"account_id": owner, "other_id": other, "relation": new}
            connection.execute(insert(contacts), row)
    return change

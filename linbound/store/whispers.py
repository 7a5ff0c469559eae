"""Whispers that wait for a friend to log in."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, delete, exists, insert, select

from linbound.store import bulk, contacts, people
from linbound.store.people import Person
from linbound.store.schema import accounts, bans
from linbound.store.schema.community import mutes, waiting_whispers
from linbound.store.standing import in_force
from linbound.store.tickets import DAY
from linbound.wire.codes import Refusal, Status
from linbound.wire.community_events import Relation

KEPT = 30 * DAY
MAX_FROM_ONE = 20
MAX_WAITING = 100

_WHISPER = waiting_whispers.c


class Whisper(NamedTuple):
    """The author is named as they are now."""

    id: int
    author_id: int
    author: str
    text: str
    said_at: float


def friend_named(connection: Connection, author_id: int, login: str) -> Person | None:
    """The account with a login, if it is a friend. A block ends a friendship."""
    try:
        person = people.named(connection, login)
    except Refusal:
        return None
    return person if _are_friends(connection, author_id, person) else None


def leave(connection: Connection, author_id: int, friend: Person, text: str, now: float) -> None:
    """Store a whisper, or refuse."""
    people.lock(connection, author_id, friend.id)
    if not _are_friends(connection, author_id, friend):
        raise Refusal(Status.NOT_FOUND, "That player is not online.")
    theirs = _WHISPER.account_id == friend.id
    connection.execute(delete(waiting_whispers).where(theirs, _WHISPER.said_at <= now - KEPT))
    authors = list(connection.scalars(select(_WHISPER.author_id).where(theirs)))
    if len(authors) >= MAX_WAITING or authors.count(author_id) >= MAX_FROM_ONE:
        raise Refusal(
            Status.FULL, f"{friend.login} is offline, and too many whispers wait already."
        )
    row = {"account_id": friend.id, "author_id": author_id, "text": text, "said_at": now}
    connection.execute(insert(waiting_whispers), row)


def waiting(
    connection: Connection, account_ids: Collection[int], now: float
) -> dict[int, list[Whisper]]:
    """Some accounts' whispers, oldest first. Those of an author under a mute or ban wait on."""
    silenced = (
        exists().where(table.c.account_id == _WHISPER.author_id, in_force(table, now))
        for table in (mutes, bans)
    )
    query = (
        select(*_WHISPER["account_id", "id", "author_id"], accounts.c.login)
        .add_columns(*_WHISPER["text", "said_at"])
        .join_from(waiting_whispers, accounts, accounts.c.id == _WHISPER.author_id)
        .where(_WHISPER.account_id.in_(account_ids), _WHISPER.said_at > now - KEPT)
        .where(*(~each for each in silenced))
        .order_by(_WHISPER.id)
    )
    found = defaultdict(list)
    for account_id, *whisper in connection.execute(query):
        found[account_id].append(Whisper(*whisper))
    return found


def forget(connection: Connection, ids: Collection[int]) -> None:
    """Delete whispers that have arrived."""
    rows = [(each,) for each in sorted(ids)]
    bulk.execute(connection, "DELETE FROM waiting_whispers WHERE id = ?", rows)


def _are_friends(connection: Connection, account_id: int, other: Person) -> bool:
    return contacts.relation(connection, account_id, other.id) is Relation.FRIEND

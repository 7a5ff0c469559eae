"""Announcements that last, and which of them have reached each account."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, delete, insert, select

from linbound.store import authority, bulk, locks
from linbound.store.authority import Actor, Subject
from linbound.store.schema.community import announcements, announcements_seen
from linbound.wire.codes import Refusal, Status
from linbound.wire.community_events import Announcement

MAX_LASTING = 10

_NOTE_SEEN = (
    "INSERT INTO announcements_seen (account_id, newest) SELECT id, ? FROM accounts WHERE id = ?"
    " ON CONFLICT (account_id) DO UPDATE SET newest = excluded.newest"
    " WHERE announcements_seen.newest < excluded.newest"
)


def add(connection: Connection, actor: Actor, text: str, expires_at: float, now: float) -> int:
    """Store an announcement, and return its number."""
    authority.rank_of(connection, actor)
    locks.take(connection, "announcements")  # It also keeps the commits in order of number.
    if len(_lasting(connection, now)) >= MAX_LASTING:
        raise Refusal(Status.FULL, f"Only {MAX_LASTING} announcements can last; withdraw one.")
    authority.record(connection, actor, "announce", Subject(), text, now, expires_at)
    row = {"text": text, "maker": actor.login, "created_at": now, "expires_at": expires_at}
    added = connection.execute(insert(announcements).returning(announcements.c.id), row)
    return int(added.scalar_one())


def lasting(connection: Connection, actor: Actor, now: float) -> list[Announcement]:
    """Those that have not ended, oldest first."""
    authority.rank_of(connection, actor)
    return _lasting(connection, now)


def withdraw(connection: Connection, actor: Actor, number: int, now: float) -> None:
    authority.rank_of(connection, actor)
    which = announcements.c.id == number, announcements.c.expires_at > now
    text = connection.scalar(delete(announcements).where(*which).returning(announcements.c.text))
    if text is None:
        raise Refusal(Status.NOT_FOUND, "No announcement that lasts has that number.")
    authority.record(connection, actor, "withdraw", Subject(), text, now)


def unseen(
    connection: Connection, account_ids: Collection[int], now: float
) -> dict[int, list[Announcement]]:
    """For each account, those that have not yet reached it."""
    current, seen = _lasting(connection, now), announcements_seen.c
    query = select(seen.account_id, seen.newest).where(seen.account_id.in_(account_ids))
    newest = dict(connection.execute(query).tuples().all())
    return {
        account_id: [each for each in current if each.number > newest.get(account_id, 0)]
        for account_id in account_ids
    }


def note_seen(connection: Connection, newest: Mapping[int, int]) -> None:
    """Record the number of the last that has reached each account."""
    bulk.execute(connection, _NOTE_SEEN, [(newest[each], each) for each in sorted(newest)])


def _lasting(connection: Connection, now: float) -> list[Announcement]:
    query = select(*announcements.c["id", "created_at", "expires_at", "maker", "text"])
    query = query.where(announcements.c.expires_at > now).order_by(announcements.c.id)
    return [
        Announcement(number, int(since), int(until), maker, text)
        for number, since, until, maker, text in connection.execute(query)
    ]

"""What a Matrix bot keeps: its rooms, their games, and how far it has read."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from linbound.store import backups, batches
from linbound.store.errors import StoreError
from linbound.store.schema.matrix import games, handled, positions, rooms
from linbound.store.tickets import DAY
from linbound.store.upserts import replacing

HANDLED_KEPT_SECONDS = 7 * DAY
MARK_FILE = "matrix-mark"


class Saved(NamedTuple):
    """Records and stamps are by room ID."""

    position: str | None
    rooms: dict[str, str]
    games: dict[str, str]
    published: dict[str, str]


class SyncProgress(NamedTuple):
    """What the events between two sync positions did. A record of None is deleted."""

    since: str | None
    position: str
    handled: Collection[str]
    rooms: Mapping[str, str | None]
    games: Mapping[str, str | None]


_MOVE = update(positions).where(
    positions.c.bot == bindparam("owner"), positions.c.position == bindparam("since")
)
_REPLACE = {table: replacing(table) for table in (rooms, games)}
_ADD_HANDLED = insert(handled)
_HANDLED_AMONG = select(handled.c.event_id).where(
    handled.c.bot == bindparam("bot"), handled.c.event_id.in_(bindparam("ids", expanding=True))
)
_LAST_HANDLED = select(func.max(handled.c.handled_at))
_MARK = update(games).where(games.c.bot == bindparam("owner"), games.c.room_id == bindparam("room"))


def load(connection: Connection, bot: str) -> Saved:
    """Return all that one bot account has."""
    room_rows = connection.execute(select(rooms).where(rooms.c.bot == bot))
    game_rows = connection.execute(select(games).where(games.c.bot == bot)).all()
    return Saved(
        connection.scalar(select(positions.c.position).where(positions.c.bot == bot)),
        {row.room_id: row.record for row in room_rows},
        {row.room_id: row.record for row in game_rows},
        {row.room_id: row.published for row in game_rows},
    )


def handled_among(connection: Connection, bot: str, event_ids: Sequence[str]) -> set[str]:
    """Return those of the events that have been acted on."""
    found: set[str] = set()
    for start in range(0, len(event_ids), batches.SIZE):
        some = event_ids[start : start + batches.SIZE]
        found.update(connection.scalars(_HANDLED_AMONG, {"bot": bot, "ids": some}))
    return found


def advance(
    connection: Connection,
    bot: str,
    progress: SyncProgress,
    published: Mapping[str, str],
    now: float,
) -> None:
    """Store a position together with the effects of the events before it.

    Raises StoreError if another daemon has moved on since, so that neither undoes the other's work.
    """
    if progress.since is None:
        connection.execute(insert(positions), {"bot": bot, "position": progress.position})
    else:
        move = {"owner": bot, "since": progress.since, "position": progress.position}
        if not connection.execute(_MOVE, move).rowcount:
            raise StoreError("another daemon has played as this bot meanwhile")
    if rows := [{"bot": bot, "event_id": each, "handled_at": now} for each in progress.handled]:
        connection.execute(_ADD_HANDLED, rows)
    for table, records in (rooms, progress.rooms), (games, progress.games):
        kept = [
            {"bot": bot, "room_id": room, "record": record, "published": ""}
            for room, record in records.items()
            if record is not None
        ]
        if kept:
            connection.execute(_REPLACE[table], kept)
        for room in (room for room, record in records.items() if record is None):
            connection.execute(delete(table).where(table.c.bot == bot, table.c.room_id == room))
    unchanged = {room: stamp for room, stamp in published.items() if room not in progress.games}
    mark_published(connection, bot, unchanged)


def mark_published(connection: Connection, bot: str, stamps: Mapping[str, str]) -> None:
    """Note which state each of some rooms has been shown."""
    if rows := [{"owner": bot, "room": room, "published": stamp} for room, stamp in stamps.items()]:
        connection.execute(_MARK, rows)


def purge_expired(connection: Connection, now: float) -> None:
    """Forget the IDs of events too old to be delivered again, but keep the newest's time."""
    handled_at, last = handled.c.handled_at, connection.scalar(_LAST_HANDLED) or 0
    connection.execute(delete(handled).where(handled_at < min(now - HANDLED_KEPT_SECONDS, last)))


def write_mark(state_dir: Path, handled_at: float) -> None:
    """Note when commands were last stored, outside the database so that no restore undoes it."""
    with backups.whole_file(state_dir / MARK_FILE) as file:
        file.write(repr(handled_at).encode())


def forgotten_until(connection: Connection, state_dir: Path) -> float | None:
    """If the database is a restored one, the time until which it may lack obeyed commands."""
    try:
        mark = float((state_dir / MARK_FILE).read_bytes())
    except FileNotFoundError:
        return None
    return mark if mark > (connection.scalar(_LAST_HANDLED) or 0) else None

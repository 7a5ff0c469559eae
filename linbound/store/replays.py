"""The compressed logs of finished matches, for as long as they are kept."""

from sqlalchemy import Connection, bindparam, delete, insert, select

from linbound.store.batches import delete_some
from linbound.store.schema.core import matches, replays
from linbound.store.tickets import DAY

_OF_MATCH = replays.c.match_id == bindparam("match")
_LACKING = (
    select(matches.c.id)
    .outerjoin_from(matches, replays)
    .where(matches.c.id == bindparam("match"), replays.c.id.is_(None))
)
_LOG = select(replays.c.log).where(_OF_MATCH)
_INSERT = insert(replays).returning(replays.c.id)
_DELETE_UP_TO = delete(replays).where(replays.c.id <= bindparam("last"))


def save(connection: Connection, match_id: str, log: bytes, now: float, most: int) -> None:
    """Store a recorded match's log, once, and delete all but the newest `most`."""
    if connection.scalar(_LACKING, {"match": match_id}):
        row = {"match_id": match_id, "stored_at": now, "log": log}
        newest = connection.execute(_INSERT, row).scalar_one()
        connection.execute(_DELETE_UP_TO, {"last": newest - most})


def find(connection: Connection, match_id: str) -> bytes | None:
    """Return a match's log, if it is still kept."""
    log: bytes | None = connection.scalar(_LOG, {"match": match_id})
    return log


def newest(connection: Connection, count: int) -> list[tuple[str, float, str, str, str]]:
    """The id, time, game, mode and map of the latest matches that have replays, newest first."""
    query = select(*matches.c["id", "finished_at", "game", "mode", "map"]).join_from(
        replays, matches
    )
    latest = query.order_by(replays.c.id.desc()).limit(count)
    return list(map(tuple, connection.execute(latest)))


def purge_expired(connection: Connection, now: float, days: int) -> bool:
    """Delete a batch of the replays over so many days old. True means that more may be left."""
    return delete_some(connection, replays, replays.c.stored_at < now - days * DAY)

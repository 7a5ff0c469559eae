"""Saved rooms in PostgreSQL, where another world can take them over."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, select, text, update

from linbound.store.journal import RoomUpdate, StoredRoom
from linbound.store.schema.rooms import saved_logs, saved_rooms

_RESERVE = text(
    "INSERT INTO counters VALUES ('rooms', :count) ON CONFLICT (name)"
    " DO UPDATE SET value = counters.value + :count RETURNING value"
)
_INSERT = text(
    "INSERT INTO saved_rooms (number, world, run, players, state)"
    " SELECT unnest(CAST(:numbers AS bigint[])), :world, :run, '', '' ON CONFLICT DO NOTHING"
)
_UPDATE = text(
    "UPDATE saved_rooms AS old SET state = new.state, players = new.players"
    " FROM unnest(CAST(:numbers AS bigint[]), CAST(:states AS bytea[]), CAST(:players AS text[]))"
    " AS new (number, state, players)"
    " WHERE old.number = new.number AND old.run = :run RETURNING old.number"
)
_CUT_LOGS = text(
    "DELETE FROM saved_logs AS old"
    " USING unnest(CAST(:numbers AS bigint[]), CAST(:starts AS bigint[])) AS new (number, start)"
    " WHERE old.number = new.number AND old.start >= new.start"
)
_ADD_TO_LOGS = text(
    "INSERT INTO saved_logs (number, start, data) SELECT * FROM"
    " unnest(CAST(:numbers AS bigint[]), CAST(:starts AS bigint[]), CAST(:tails AS bytea[]))"
    " AS new (number, start, data) WHERE data <> ''"
)


class Keeper(NamedTuple):
    """One start of one world."""

    world: str
    run: str


class Orphan(NamedTuple):
    """A room whose world has died."""

    run: str
    players: list[int]


def reserve_numbers(connection: Connection, count: int) -> range:
    last: int = connection.scalar(_RESERVE, {"count": count})
    return range(last - count + 1, last + 1)


def save(
    connection: Connection, keeper: Keeper, updates: Sequence[RoomUpdate], new: Collection[int]
) -> set[int]:
    """Return the rooms that are no longer the keeper's. Only a `new` room is ever inserted."""
    if new:
        connection.execute(_INSERT, {"numbers": list(new), **keeper._asdict()})
    if closed := [each.number for each in updates if not each.state]:
        ours = saved_rooms.c.number.in_(closed) & (saved_rooms.c.run == keeper.run)
        connection.execute(delete(saved_rooms).where(ours))
    if not (updates := [each for each in updates if each.state]):
        return set()
    rows = {
        "numbers": [each.number for each in updates],
        "states": [each.state for each in updates],
        "players": [",".join(map(str, each.players)) for each in updates],
    }
    kept = set(connection.scalars(_UPDATE, {**rows, "run": keeper.run}))
    logs = [
        (each.number, each.log_offset, each.log_tail) for each in updates if each.number in kept
    ]
    if logs:
        columns = dict(
            zip(["numbers", "starts", "tails"], map(list, zip(*logs, strict=True)), strict=True)
        )
        connection.execute(_CUT_LOGS, columns)
        connection.execute(_ADD_TO_LOGS, columns)
    return {each.number for each in updates} - kept


def take_back(connection: Connection, keeper: Keeper) -> dict[int, StoredRoom]:
    """Take over the rooms of a world's earlier runs."""
    return _take(connection, keeper, saved_rooms.c.world == keeper.world)


def adopt(
    connection: Connection, keeper: Keeper, number: int, dead_run: str
) -> dict[int, StoredRoom]:
    """Take over a room, unless another has. Asking again after a lost answer gives the same."""
    runs = saved_rooms.c.run.in_([dead_run, keeper.run])
    return _take(connection, keeper, (saved_rooms.c.number == number) & runs)


def orphans(connection: Connection, living_worlds: Collection[str]) -> dict[int, Orphan]:
    query = select(*saved_rooms.c["number", "run", "players"])
    rows = connection.execute(query.where(saved_rooms.c.world.not_in(living_worlds)))
    return {
        number: Orphan(run, [int(each) for each in players.split(",") if each])
        for number, run, players in rows
    }


def _take(
    connection: Connection, keeper: Keeper, which: ColumnElement[bool]
) -> dict[int, StoredRoom]:
    taking = update(saved_rooms).where(which).values(keeper._asdict())
    rows = connection.execute(taking.returning(*saved_rooms.c["number", "state"]))
    rooms = {number: StoredRoom(state, bytearray()) for number, state in rows}
    pieces = select(saved_logs).join(saved_rooms).where(which, saved_rooms.c.run == keeper.run)
    for number, start, data in connection.execute(pieces.order_by(*saved_logs.primary_key)):
        rooms[number].log[start:] = data
    return rooms

"""Reading what results have added up to: statistics, history and standings."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import BigInteger, Connection, bindparam, false, select, true

from linbound.store import accounts, locks, ranks
from linbound.store.accounts import Account
from linbound.store.ordering import Bytewise
from linbound.store.ranks import Board, Place
from linbound.store.schema import core
from linbound.store.schema.core import match_players, matches
from linbound.store.schema.progress import match_computers, statistics


class Tally(NamedTuple):
    """An account's totals with one mobile."""

    mobile: str
    games: int
    wins: int
    desertions: int
    damage: int
    kills: int
    deaths: int
    shots: int
    hits: int


class Played(NamedTuple):
    """An account's part in a match. `rating` is None if the match was not rated."""

    match_id: str
    finished_at: float
    map: str
    room_type: str
    team: str
    mobile: str
    won: bool
    deserted: bool
    damage: int
    kills: int
    gold: int
    points: int
    rating: int | None
    paid_percent: int
    private: bool


class Seat(NamedTuple):
    """Someone who played in a match."""

    login: str
    team: str
    won: bool
    damage: int
    computer: bool


_TALLIES = (
    select(*statistics.c[Tally._fields])
    .where(statistics.c.account_id == bindparam("account"))
    .order_by(statistics.c.games.desc(), Bytewise(statistics.c.mobile))
)
_COLUMNS = {column.name: column for column in (*matches.c, *match_players.c)}
_PLAYED = (
    select(*(_COLUMNS[name] for name in Played._fields))
    .join_from(match_players, matches)
    .where(
        match_players.c.account_id == bindparam("account"),
        match_players.c.number <= bindparam("newest", type_=BigInteger),
    )
    .order_by(match_players.c.number.desc())
    .limit(bindparam("count"))
)
_PEOPLE = (
    select(match_players.c.match_id, core.accounts.c.login)
    .add_columns(*match_players.c["team", "won", "damage"], false())
    .join_from(match_players, core.accounts)
    .where(match_players.c.match_id.in_(bindparam("matches")))
)
_COMPUTERS = select(*match_computers.c["match_id", "login", "team", "won", "damage"], true()).where(
    match_computers.c.match_id.in_(bindparam("matches"))
)
_JOINED = select(match_players.c.match_id).where(
    match_players.c.match_id.in_(bindparam("matches")),
    match_players.c.account_id == bindparam("account"),
)


def tallies(connection: Connection, account: Account) -> list[Tally]:
    """An account's totals for each mobile, the most played first."""
    return [Tally(*row) for row in connection.execute(_TALLIES, {"account": account.id})]


def history(
    connection: Connection, account: Account, skip: int, count: int
) -> list[tuple[Played, list[Seat]]]:
    """An account's matches, newest first, each with its players by team."""
    wanted = {"account": account.id, "newest": account.games - skip, "count": count}
    played = [Played(*row) for row in connection.execute(_PLAYED, wanted)]
    seats = defaultdict(list)
    for query in _PEOPLE, _COMPUTERS:
        for row in connection.execute(query, {"matches": [each.match_id for each in played]}):
            seats[row.match_id].append(Seat(*row[1:]))
    return [
        (each, sorted(seats[each.match_id], key=lambda seat: (seat.team, seat.login)))
        for each in played
    ]


def withheld(connection: Connection, matches: Iterable[Played], reader_id: int) -> set[str]:
    """The ids of those matches that are private, and in which an account did not play."""
    private = {each.match_id for each in matches if each.private}
    if not private:
        return private
    joined = connection.scalars(_JOINED, {"matches": list(private), "account": reader_id})
    return private - set(joined)


def leaders(
    connection: Connection, board: Board, skip: int, count: int, now: float
) -> list[tuple[int, Account]]:
    """Ranks and their accounts, best first. This must begin its transaction."""
    locks.one_snapshot(connection)
    ranked = ranks.span(connection, board, skip, count)
    found = accounts.read(connection, ranked, now)
    return [(rank, found[id_]) for id_, rank in ranked.items()]


def standing(connection: Connection, account: Account, board: Board) -> tuple[Place | None, int]:
    """An account's place if it is on the board, and how many accounts are."""
    entry = next((each for each in account.entries() if each.board is board), None)
    return entry and ranks.place_of(connection, entry), ranks.size(connection, board)

"""Reading what results have added up to: statistics, history and standings."""

from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from sqlalchemy import BigInteger, Connection, bindparam, false, select, true

from linbound.store import accounts, locks, ranks
from linbound.store.accounts import Account
from linbound.store.ordering import Bytewise
from linbound.store.ranks import Board, Ranking
from linbound.store.schema import core
from linbound.store.schema.core import match_players, matches
from linbound.store.schema.progress import match_computers, statistics


class Totals(NamedTuple):
    """What an account's matches of a game add up to, in one role."""

    role: str
    games: int
    wins: int
    desertions: int
    figures: dict[str, int]


class Played(NamedTuple):
    """An account's part in a match. `rating` is None if the match was not rated."""

    match_id: str
    finished_at: float
    map: str
    mode: str
    team: str
    role: str
    won: bool
    place: int | None
    deserted: bool
    figures: dict[str, int]
    gold: int
    points: int
    rating: int | None
    paid_percent: int
    private: bool


class MatchPlayer(NamedTuple):
    """Someone who played in a match."""

    login: str
    team: str
    won: bool
    place: int | None
    figures: dict[str, int]
    computer: bool


_TOTALS = (
    select(*statistics.c[Totals._fields])
    .where(statistics.c.account_id == bindparam("account"), statistics.c.game == bindparam("game"))
    .order_by(statistics.c.games.desc(), Bytewise(statistics.c.role))
)
_SHOWN = "team", "won", "place", "figures"
_COLUMNS = {column.name: column for column in (*matches.c, *match_players.c)}
_PLAYED = (
    select(*(_COLUMNS[name] for name in Played._fields))
    .join_from(match_players, matches)
    .where(
        match_players.c.account_id == bindparam("account"),
        match_players.c.game == bindparam("game"),
        match_players.c.number <= bindparam("newest", type_=BigInteger),
    )
    .order_by(match_players.c.number.desc())
    .limit(bindparam("count"))
)
_PEOPLE = (
    select(match_players.c.match_id, core.accounts.c.login)
    .add_columns(*match_players.c[_SHOWN], false())
    .join_from(match_players, core.accounts)
    .where(match_players.c.match_id.in_(bindparam("matches")))
)
_COMPUTERS = select(*match_computers.c["match_id", "login", *_SHOWN], true()).where(
    match_computers.c.match_id.in_(bindparam("matches"))
)
_JOINED = select(match_players.c.match_id).where(
    match_players.c.match_id.in_(bindparam("matches")),
    match_players.c.account_id == bindparam("account"),
)


def totals(connection: Connection, account: Account, game: str) -> list[Totals]:
    """An account's totals for each role in a game, the most played first."""
    rows = connection.execute(_TOTALS, {"account": account.id, "game": game})
    return [Totals(*row) for row in rows]


def history(
    connection: Connection, account: Account, game: str, skip: int, count: int
) -> list[tuple[Played, list[MatchPlayer]]]:
    """An account's matches of a game, newest first, each with its players by team."""
    newest = account.record_in(game).games - skip
    wanted = {"account": account.id, "game": game, "newest": newest, "count": count}
    played = [Played(*row) for row in connection.execute(_PLAYED, wanted)]
    players = defaultdict(list)
    for query in _PEOPLE, _COMPUTERS:
        for row in connection.execute(query, {"matches": [each.match_id for each in played]}):
            players[row.match_id].append(MatchPlayer(*row[1:]))
    by_team = attrgetter("team", "login")
    return [(each, sorted(players[each.match_id], key=by_team)) for each in played]


def people_in(connection: Connection, match_id: str) -> list[MatchPlayer]:
    """The accounts that played in a match, by their present logins."""
    return [MatchPlayer(*row[1:]) for row in connection.execute(_PEOPLE, {"matches": [match_id]})]


def withheld(connection: Connection, matches: Iterable[Played], reader_id: int) -> set[str]:
    """The ids of those matches that are private, and in which an account did not play."""
    private = {each.match_id for each in matches if each.private}
    if not private:
        return private
    joined = connection.scalars(_JOINED, {"matches": list(private), "account": reader_id})
    return private - set(joined)


def leaders(
    connection: Connection, game: str, board: Board, skip: int, count: int, now: float
) -> list[tuple[int, Account]]:
    """Ranks and their accounts, best first. This must begin its transaction."""
    locks.one_snapshot(connection)
    ranked = ranks.span(connection, game, board, skip, count)
    found = accounts.read(connection, ranked, now)
    return [(rank, found[id_]) for id_, rank in ranked.items()]


def standing(
    connection: Connection, account: Account, game: str, board: Board
) -> tuple[Ranking | None, int]:
    """Where an account stands if it is on a game's board, and how many accounts are."""
    entry = next((e for e in account.entries() if e.game == game and e.board is board), None)
    return entry and ranks.place_of(connection, entry), ranks.size(connection, game, board)

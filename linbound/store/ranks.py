"""Leaderboards in which any page, and anyone's rank, costs the same few short reads.

An entry's key is its score, inverted so that the best comes first, and then its account's id.
For each of SHIFTS, the table counts the entries in each band of keys that agree in all higher
bits: bands of 4,096 scores, of 64, of one, of 4,096 ids within a score, and last the entries
themselves. So a crowd that ties is crossed as quickly as any other.
"""

from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from sqlalchemy import BigInteger, Connection, bindparam, func, select

from linbound.store import bulk
from linbound.store.schema.progress import ranks

ID_BITS = 40
TOP_SCORE = 2**23 - 1
SHIFTS = (52, 46, ID_BITS, 12, 0)
_LAST_KEY = 2**63 - 1


class Board(IntEnum):
    """What a leaderboard is ordered by. The numbers are stored."""

    RATING = 0
    POINTS = 1


class BoardEntry(NamedTuple):
    """An account's score on one of a game's boards."""

    game: str
    board: Board
    score: int
    account_id: int

    @property
    def key(self) -> int:
        return (TOP_SCORE - min(self.score, TOP_SCORE)) << ID_BITS | self.account_id


class Ranking(NamedTuple):
    """Equal scores share a rank, counted from 1. Positions count from 0, older accounts first."""

    rank: int
    position: int


_ON_BOARD = (ranks.c.game == bindparam("game")) & (ranks.c.board == bindparam("board"))
_AT_SHIFT = _ON_BOARD & (ranks.c.shift == bindparam("shift"))
_SUM = select(func.coalesce(func.sum(ranks.c.accounts), 0).cast(BigInteger))
_ADD = (
    "INSERT INTO ranks (game, board, shift, band, accounts) VALUES (?, ?, ?, ?, ?)"
    " ON CONFLICT (game, board, shift, band)"
    " DO UPDATE SET accounts = ranks.accounts + excluded.accounts"
)
_PRUNE = (
    "DELETE FROM ranks WHERE game = ? AND board = ? AND shift = ? AND band = ? AND accounts = 0"
)
_SIZE = _SUM.where(_ON_BOARD, ranks.c.shift == SHIFTS[0])
_BANDS = (
    select(ranks.c.band, ranks.c.accounts)
    .where(_AT_SHIFT, ranks.c.band.between(bindparam("first"), bindparam("last")))
    .order_by(ranks.c.band)
)
_KEYS = (
    select(ranks.c.band)
    .where(_ON_BOARD, ranks.c.shift == 0, ranks.c.band >= bindparam("first"))
    .order_by(ranks.c.band)
    .offset(bindparam("skip"))
    .limit(bindparam("count"))
)
_AHEAD = select(
    *(
        _SUM.where(
            _ON_BOARD,
            ranks.c.shift == shift,
            ranks.c.band >= bindparam(f"first_{shift}"),
            ranks.c.band < bindparam(f"own_{shift}"),
        ).scalar_subquery()
        for shift in SHIFTS
    )
)


def replace(connection: Connection, old: Iterable[BoardEntry], new: Iterable[BoardEntry]) -> None:
    """Take entries off their boards and put others on. Their accounts must be locked."""
    before, after = set(old), set(new)
    changes = defaultdict[tuple[str, int, int, int], int](int)
    for entry in before ^ after:
        board, key, step = int(entry.board), entry.key, 1 if entry in after else -1
        for shift in SHIFTS:
            changes[entry.game, board, shift, key >> shift] += step
    # In one order, so that two daemons cannot deadlock.
    rows = sorted((*band, change) for band, change in changes.items() if change)
    bulk.execute(connection, _ADD, rows)
    bulk.execute(connection, _PRUNE, [row[:-1] for row in rows if row[-1] < 0])


def size(connection: Connection, game: str, board: Board) -> int:
    """How many accounts are on a board."""
    return connection.execute(_SIZE, {"game": game, "board": board.value}).scalar_one()


def place_of(connection: Connection, entry: BoardEntry) -> Ranking:
    """Where an entry stands on its board."""
    bounds, first = {"game": entry.game, "board": entry.board.value}, 0
    for shift in SHIFTS:
        own = entry.key >> shift
        bounds |= {f"first_{shift}": first >> shift, f"own_{shift}": own}
        first = own << shift
    ahead = connection.execute(_AHEAD, bounds).one()
    return Ranking(1 + sum(ahead[: SHIFTS.index(ID_BITS) + 1]), sum(ahead))


def span(
    connection: Connection, game: str, board: Board, position: int, count: int
) -> dict[int, int]:
    """The ranks of up to `count` accounts from a position on, by account id, best first."""
    first, last, skip, rank = 0, _LAST_KEY, position, 1
    which = {"game": game, "board": board.value}
    for shift in SHIFTS[:-1]:
        bounds = {**which, "shift": shift, "first": first >> shift, "last": last >> shift}
        for band, members in connection.execute(_BANDS, bounds).all():
            if skip < members:
                first, last = band << shift, ((band + 1) << shift) - 1
                break
            skip -= members
        else:
            return {}
        if shift == ID_BITS:
            rank += position - skip
    wanted = {**which, "first": first, "skip": skip, "count": count}
    found, tied_at = {}, first >> ID_BITS
    for number, key in enumerate(connection.scalars(_KEYS, wanted).all(), position + 1):
        inverted_score, account_id = divmod(key, 1 << ID_BITS)
        if inverted_score != tied_at:
            rank, tied_at = number, inverted_score
        found[account_id] = rank
    return found

"""Daemons that start with many accounts, which one ticket and one password all open."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import pairwise
from json import loads
from pathlib import Path
from tempfile import TemporaryDirectory
from time import time
from typing import NamedTuple

from benchmarks import servers
from linbound.store import ranks, tickets
from linbound.store.database import FILE_NAME, Database
from linbound.store.identity.passwords import hash_password
from linbound.store.identity.rating import Skill
from linbound.store.ranks import Board
from linbound.wire.codes import DEFAULT_GAME

PASSWORD = "a benchmark's password"
# Everyone has played. The odd ids have one loss each, so half of each board is a single tie.
_ACCOUNTS = """
    WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?),
    players AS (
        SELECT n, printf('p%07d', n) AS name, (1 - n % 2) * (n * 7919 % 4999) AS earned FROM numbers
    )
    INSERT INTO accounts (id, login, key, skeleton, key_skeleton, gold, points, created_at, records)
    SELECT n, name, name, name, name, 10, 1001 + earned, 0, json_object('linbound', json_array(
        1 + earned / 2, earned / 3, 1 + earned, json_array(22 + earned / 200.0, 8 - earned / 1000.0)
    ))
    FROM players
"""
_ENTRIES = f"""
    INSERT INTO ranks
    SELECT 'linbound', ?, 0, ({ranks.TOP_SCORE} - {{score}}) << {ranks.ID_BITS} | id, 1
    FROM accounts ORDER BY 4
"""
_BANDS = """
    INSERT INTO ranks SELECT game, :board, :shift, band >> (:shift - :finer), sum(accounts)
    FROM ranks WHERE game = 'linbound' AND board = :board AND shift = :finer GROUP BY 4
"""
_COPY_TICKET = """
    INSERT INTO tickets (account_id, digest, expires_at)
    SELECT accounts.id, digest, expires_at FROM accounts, tickets WHERE accounts.id > 1
"""


def login_of(account_id: int) -> str:
    return f"p{account_id:07}"


class Population(NamedTuple):
    """A state folder whose accounts have the ids 1 and up."""

    folder: Path
    ticket: str

    @contextmanager
    def database(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.folder / FILE_NAME)) as database, database:
            yield database

    @contextmanager
    def daemon(
        self, *overrides: str, environment: Mapping[str, str] = {}
    ) -> Iterator[servers.Server]:
        state = f"daemon.state_dir={self.folder}"
        with servers.daemon(state, *overrides, environment=environment) as server:
            yield server


def fill(folder: Path, size: int) -> None:
    """Make a database of accounts that are all on both leaderboards."""
    Database.open(None, folder).close()
    with closing(sqlite3.connect(folder / FILE_NAME)) as database, database:
        database.create_function(
            "rating", 1, lambda records: Skill(*loads(records)[DEFAULT_GAME][3]).rating
        )
        database.execute(_ACCOUNTS, [size])
        for board, score in (Board.RATING, "rating(records)"), (Board.POINTS, "points"):
            database.execute(_ENTRIES.format(score=score), [board])
            for finer, shift in pairwise(reversed(ranks.SHIFTS)):
                database.execute(_BANDS, {"board": board, "shift": shift, "finer": finer})


@contextmanager
def populate(accounts: int) -> Iterator[Population]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        fill(folder, accounts)
        with Population(folder, "").database() as database:
            hashed = hash_password(PASSWORD)
            database.execute("UPDATE accounts SET password_hash = ?, gold = 100000", [hashed])
        with closing(Database.open(None, folder)) as store:
            population = Population(folder, store.transact(tickets.issue, 1, time()))
        with population.database() as database:
            database.execute(_COPY_TICKET)
        yield population

"""Daemons that start with many accounts, which one ticket and one password all open."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import time
from typing import NamedTuple

from benchmarks import servers
from benchmarks.progress_suite import fill
from linbound.store import tickets
from linbound.store.database import FILE_NAME, Database
from linbound.store.identity.passwords import hash_password

PASSWORD = "a benchmark's password"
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
    def daemon(self, *overrides: str) -> Iterator[servers.Server]:
        with servers.daemon(f"daemon.state_dir={self.folder}", *overrides) as server:
            yield server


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

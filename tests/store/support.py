from contextlib import closing
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import func, select, text
from twisted.trial.unittest import SynchronousTestCase

from linbound.game import Outcome, Result
from linbound.game.match import ENOUGH_MOVES
from linbound.store import accounts, results, schema
from linbound.store.database import Database
from linbound.store.identity.names import prepare_name
from linbound.store.results import FinishedMatch
from linbound.wire.codes import DEFAULT_GAME
from tests.support.postgres import postgres

NOW = 1_800_000_000.0
_MATCH_IDS = (f"match {number}" for number in count())


def outcome(account, team, won, gold=100, points=2, moves=ENOUGH_MOVES, figures=(), **others):
    """An account, and how it did."""
    facts = {"gold": gold, "points": points, "moves": moves, **others}
    return account, Outcome(
        account.login, team, won, figures={"damage": 300, **dict(figures)}, **facts
    )


def finished(match_id, *players, at=NOW, computers=(), game=DEFAULT_GAME, rated=True):
    result = Result((*(each for _, each in players), *computers), rated)
    owners = {account.login: account for account, _ in players}
    return FinishedMatch(match_id, game, "hills", "solo", at, result, owners)


def play(database, *players, **options):
    """Record a new match, and return its payouts."""
    return database.transact(results.record, finished(next(_MATCH_IDS), *players, **options))


def beat(database, winner, loser, **options):
    lost = outcome(loser, "B", False, 10, 1, beaten=True)
    return play(database, outcome(winner, "A", True), lost, **options)


class StoreTestCase(SynchronousTestCase):
    """Gives each test a fresh database."""

    def setUp(self):
        self.folder = Path(self.enterContext(TemporaryDirectory()))
        self.db = self.open()

    def open(self, url=None):
        database = Database.open(url, self.folder)
        self.addCleanup(database.close)
        return database

    def create(self, login, password_hash="hash"):
        return self.db.transact(accounts.create, prepare_name(login), password_hash, NOW)

    def find(self, key, now=NOW):
        return self.db.transact(accounts.find, key, now)

    def execute(self, statement):
        self.db.transact(lambda connection: connection.execute(statement))

    def count(self, table):
        query = select(func.count()).select_from(table)
        return self.db.transact(lambda connection: connection.scalar(query))


@cache
def _migrated_url():
    with closing(Database.open(url := postgres().new_database(), Path())):
        return url


class OnPostgres:
    """Put this before a StoreTestCase, and its database is on PostgreSQL."""

    def setUp(self):
        self.url = _migrated_url()
        self.addCleanup(self._empty)
        super().setUp()

    def open(self, url=None):
        return super().open(url or self.url)

    def _empty(self):
        """Much quicker than making and migrating another."""
        emptying = text(f"TRUNCATE {', '.join(schema.metadata.tables)} RESTART IDENTITY")
        with closing(Database.open(self.url, Path())) as database:
            database.transact(lambda connection: connection.execute(emptying))

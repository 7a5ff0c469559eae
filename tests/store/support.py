from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import func, select
from twisted.trial.unittest import SynchronousTestCase

from linbound.identity.names import prepare_name
from linbound.store import accounts
from linbound.store.database import Database

NOW = 1_800_000_000.0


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

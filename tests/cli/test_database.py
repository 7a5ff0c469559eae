import sqlite3
from contextlib import closing

from sqlalchemy import (
    JSON,
    Boolean,
    Double,
    Integer,
    LargeBinary,
    Text,
    insert,
    inspect,
    select,
    text,
)
from twisted.trial.unittest import TestCase

from linbound.store import accounts, copying, schema
from linbound.store.database import FILE_NAME, Database
from linbound.store.identity.names import prepare_name
from tests.battle.test_replay import invoke
from tests.store.support import NOW, beat
from tests.support.daemons import scratch_folder, start_daemon
from tests.support.postgres import postgres

SAMPLES = {
    Boolean: True,
    Double: NOW + 0.1,
    Integer: 1,
    JSON: [["head", "hat", None]],
    LargeBinary: b"\0\xff",
    Text: "Zoë's %s ☃",
}


def fill_every_table(connection):
    for table in schema.metadata.sorted_tables:
        row = {
            column.name: value
            for column in table.c
            for kind, value in SAMPLES.items()
            if isinstance(column.type, kind)
        }
        connection.execute(insert(table), row)


def contents(connection):
    tables = schema.metadata.sorted_tables
    return {table.name: sorted(map(repr, connection.execute(select(table)))) for table in tables}


def table_names(connection):
    return inspect(connection).get_table_names()


def create(database, login):
    return database.transact(accounts.create, prepare_name(login), "hash", NOW)


class CopyTests(TestCase):
    def setUp(self):
        self.folder, self.url = scratch_folder(self) / "100% é?", postgres().new_database()
        self.source = self.enterContext(closing(Database.open(None, self.folder)))
        self.target = self.enterContext(closing(Database.open_as_it_is(self.url, self.folder)))
        self.source.transact(fill_every_table)

    def copy(self, *arguments):
        settings = f"--set=daemon.state_dir={self.folder}", f"--set=daemon.database={self.url}"
        result = invoke(self, *settings, "database", "copy", *arguments)
        self.assertNotIn(postgres().password, result.output)
        return result

    def assert_refused(self, cause, *arguments):
        result = self.copy(*arguments)
        self.assertEqual(result.exit_code, 1)
        self.assertRegex(result.output, rf"\AError: Cannot copy: .*{cause}.*\n\Z")

    def test_whole(self):
        """Every row of every table arrives, and new rows get ids that were never used."""
        self.patch(copying, "_ROWS_AT_ONCE", 2)
        beat(self.source, create(self.source, "ann"), create(self.source, "bob"))
        gone = create(self.source, "gone")
        self.source.transact(accounts.delete, gone.id)
        before = self.source.transact(contents)
        self.assertIn("Accounts: 3. Matches: 2.", self.copy().output)
        self.assertTrue(all(before.values()))
        self.assertEqual(self.target.transact(contents), before)
        self.assertEqual(self.source.transact(contents), before)
        self.assertEqual(create(self.target, "new").id, gone.id + 1)
        used = text("SELECT min(nextval(sequencename::text)) FROM pg_sequences")
        self.assertEqual(self.target.transact(lambda connection: connection.scalar(used)), 2)

    def test_rows_there(self):
        """The empty tables of a daemon's first start are filled, but only once."""
        Database.open(self.url, self.folder).close()
        self.assertEqual(self.copy(str(self.folder / FILE_NAME)).exit_code, 0)
        self.assert_refused("not empty")

    def test_other_tables(self):
        """Another program's database is left as it is."""
        self.target.transact(lambda connection: connection.execute(text("CREATE TABLE cats ()")))
        self.assert_refused("not empty.*cats")
        self.assertEqual(self.target.transact(table_names), ["cats"])

    def test_all_or_nothing(self):
        """A row that PostgreSQL refuses leaves the target empty."""
        with closing(sqlite3.connect(self.folder / FILE_NAME)) as connection, connection:
            connection.execute("UPDATE tickets SET account_id = 99")
        self.assert_refused("foreign key")
        self.assertEqual(self.target.transact(table_names), [])

    def test_running(self):
        """A running daemon would go on writing to the file."""
        self.folder = start_daemon(self).state.folder
        self.assert_refused("stop it first")

    def test_mistakes(self):
        """A missing source or target is named as the cause."""
        self.assert_refused("Cannot find the SQLite file", self.url)
        self.url = ""
        self.assert_refused("First set")

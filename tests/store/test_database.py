import re
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine, event, inspect, text

from linbound.store import accounts, migrations, results, schema
from linbound.store.database import FILE_NAME, StoreError
from linbound.store.names import NameTaken
from tests.store.support import NOW, StoreTestCase, finished, outcome

PRELUDE = """
import os, pathlib, resource, sys
from linbound.store.identity.names import prepare_name
from linbound.store import accounts
from linbound.store.database import Database, StoreError
db = Database.open(None, pathlib.Path(sys.argv[1]))
def create(connection, login):
    accounts.create(connection, prepare_name(login), None, 0)
"""


def contents_of(connection):
    """The clauses of each table and index, in any order, and each table's rows.

    Defaults are left out, since a migration needs one to add a column.
    """
    found = {}
    for kind, name, sql in connection.execute(text("SELECT type, name, sql FROM sqlite_master")):
        bare = re.sub(r""" DEFAULT ('[^']*'|\w+)|["\s]""", "", sql or "")
        found[name] = sorted(re.split("[(),]", bare))
        if kind == "table" and name != "sqlite_sequence":
            found[name] += connection.execute(text(f"SELECT * FROM {name}"))
    return found


class DatabaseTestCase(StoreTestCase):
    def in_another_process(self, script):
        self.db.close()
        command = [sys.executable, "-c", PRELUDE + script, self.folder]
        return subprocess.run(command, capture_output=True, text=True, timeout=60)

    def pragma(self, name):
        return self.db.transact(lambda connection: connection.scalar(text(f"PRAGMA {name}")))


class OpeningTests(DatabaseTestCase):
    def refusal(self, url=None):
        message = str(self.assertRaises(StoreError, self.open, url))
        self.assertNotIn("\n", message)
        return message

    def test_private(self):
        """Only the owner can read the database and its log."""
        self.assertEqual({path.stat().st_mode & 0o777 for path in self.folder.iterdir()}, {0o600})

    def test_durable(self):
        """SQLite keeps a write-ahead log and syncs every commit."""
        self.assertEqual((self.pragma("journal_mode"), self.pragma("synchronous")), ("wal", 2))

    def test_odd_folder(self):
        """A state folder's name is not read as part of a URL."""
        self.folder /= "100% é?#@"
        self.open()
        self.assertGreater((self.folder / FILE_NAME).stat().st_size, 0)

    def test_url(self):
        """A URL names another database."""
        self.create("ann")
        self.db = self.open(f"sqlite:///{self.folder}/other.db")
        self.assertIsNone(self.find("ann"))

    def test_revision(self):
        """REVISION is the newest migration."""
        self.assertEqual(schema.REVISION, migrations.revisions()[0])

    def test_schema(self):
        """The migrations build what a new database has, down to its constraints and rows."""
        engine = create_engine("sqlite://")
        self.addCleanup(engine.dispose)
        with engine.begin() as migrated:
            migrations.upgrade(migrated)
            context = MigrationContext.configure(migrated)
            self.assertEqual(compare_metadata(context, schema.metadata), [])
            self.assertEqual(contents_of(migrated), self.db.transact(contents_of))

    def test_quick_start(self):
        """A current database opens without importing Alembic."""
        self.assertEqual(
            self.in_another_process("print('alembic' in sys.modules)").stdout, "False\n"
        )

    def test_quick_first_start(self):
        """Nor does a new one need Alembic."""
        self.db.close()
        (self.folder / FILE_NAME).unlink()
        self.test_quick_start()

    def test_newer(self):
        """A database from a newer program is refused."""
        self.execute(text("UPDATE alembic_version SET version_num = '9999'"))
        self.assertIn("newer than this program", self.refusal())

    def test_old_sqlite(self):
        """Too old an SQLite is named in one line."""
        self.patch(sqlite3, "sqlite_version_info", (3, 34, 1))
        self.patch(sqlite3, "sqlite_version", "3.34.1")
        self.assertRegex(self.refusal(), r"\A.*: SQLite 3.35 or later is needed, .* has 3.34.1\Z")

    def test_corrupt(self):
        """A file that is no database is named, and left as it is."""
        self.db.close()
        path = self.folder / FILE_NAME
        path.write_bytes(b"junk" * 2000)
        self.assertIn(f"{path}: file is not a database", self.refusal())
        self.assertEqual(path.read_bytes(), b"junk" * 2000)

    def test_no_driver(self):
        """Without the extra, the message says how to get it."""
        process = self.in_another_process("""
sys.modules["psycopg"] = None
try:
    Database.open("postgresql://ann:s3cret@127.0.0.1/db", pathlib.Path())
except StoreError as error:
    print(error)
""")
        self.assertEqual(
            process.stdout,
            "Cannot open the database db: "
            "For PostgreSQL, install linbound again with its extra [cluster]\n",
        )

    def test_bad_url(self):
        """A bad URL is refused without its password."""
        for url in (
            "s3cret",
            "nosuch://ann:s3cret@127.0.0.1/db",
            "nosuch://ann:s3cret/db",
            "nosuch://ann:p@s3cret@127.0.0.1/db",
            "nosuch://ann:p@s/s3cret@127.0.0.1/db",
            "sqlite://ann:s3cret@127.0.0.1/db",
            "sqlite://ann@127.0.0.1/db?password=s3cret",
            "sqlite://",
            "postgresql://ann:s3cret/db",
            "postgresql://ann:s3cret@127.0.0.1",
            "postgresql://ann:p@s3cret?x@127.0.0.1/db",
        ):
            self.assertNotIn("s3cret", self.refusal(url))


class TransactionTests(DatabaseTestCase):
    def test_other_thread(self):
        """A thread that did not open the database can use it."""
        with ThreadPoolExecutor(1) as pool:
            account = pool.submit(self.create, "ann").result()
        self.assertEqual(self.find("ann"), account)

    def test_rollback(self):
        """An exception passes through and undoes everything, new tables included."""

        def fail(connection):
            connection.execute(text("CREATE TABLE extra (id INTEGER)"))
            connection.execute(schema.accounts.delete())
            raise KeyError

        account = self.create("ann")
        self.assertRaises(KeyError, self.db.transact, fail)
        self.assertEqual(self.find("ann"), account)
        self.assertFalse(
            self.db.transact(lambda connection: inspect(connection).has_table("extra"))
        )

    def test_parameters_hidden(self):
        """A failure, here of a foreign key, quotes no parameter."""
        error = self.assertRaises(
            StoreError, self.db.transact, accounts.ban, 99, "s3cret", None, NOW
        )
        self.assertEqual(str(error), "FOREIGN KEY constraint failed")
        self.assertNotIn("s3cret", str(error.__cause__))

    def test_full_database(self):
        """A result that does not fit pays nothing, and pays once when there is room again."""
        ann = self.create("ann")
        match = replace(finished("m", outcome(ann, "A", True, 5, 2)), map="x" * 9000)
        self.pragma("max_page_count = 1")
        error = self.assertRaises(StoreError, self.db.transact, results.record, match)
        self.assertEqual((str(error), self.find("ann")), ("database or disk is full", ann))
        self.pragma("max_page_count = 100000")
        self.db.transact(results.record, match)
        self.assertEqual(self.find("ann").gold, 5)

    def test_full_at_a_savepoint(self):
        """A full database is not mistaken for a taken name, and is reported as what it is."""
        self.pragma("max_page_count = 1")
        error = self.assertRaises(StoreError, self.create, "ann", "x" * 9000)
        self.assertEqual(str(error), "database or disk is full")

    def test_failed_commit(self):
        """A commit that the system refuses to write is undone, and the next one works."""
        process = self.in_another_process("""
limits = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
try:
    db.transact(create, "ann")
except StoreError as error:
    print(error)
resource.setrlimit(resource.RLIMIT_FSIZE, limits)
db.transact(create, "bob")
""")
        self.assertEqual((process.stdout, process.stderr), ("disk I/O error\n", ""))
        self.assertEqual((self.find("ann"), self.find("bob").login), (None, "bob"))

    def test_killed(self):
        """After kill -9, what was committed is there and what was under way is not."""
        process = self.in_another_process("""
db.transact(create, "ann")
db.transact(lambda connection: (create(connection, "bob"), os.kill(os.getpid(), 9)))
""")
        self.assertEqual(process.returncode, -signal.SIGKILL)
        self.db = self.open()
        self.assertEqual((self.find("ann").login, self.find("bob")), ("ann", None))


class GroupTests(DatabaseTestCase):
    def test_one_commit(self):
        """Jobs share a commit and see earlier ones' work. One that raises undoes only its own."""

        def regret(connection):
            connection.execute(schema.accounts.delete())
            raise KeyError

        commits = []
        event.listen(self.db._engine, "commit", commits.append)
        ann, undone, taken, found = self.db.together(
            [
                partial(self.create, "ann"),
                partial(self.db.transact, regret),
                partial(self.create, "Ann"),
                partial(self.find, "ann"),
            ]
        )
        self.assertEqual((type(undone), type(taken), found), (KeyError, NameTaken, ann))
        self.assertEqual(len(commits), 1)
        self.assertEqual(self.find("ann"), ann)

    def test_full(self):
        """A job that does not fit fails alone, though SQLite rolls back the whole transaction."""
        self.pragma("max_page_count = 1")
        people = ("ann", "hash"), ("bob", "x" * 9000), ("cy", "hash")
        ann, bob, cy = self.db.together([partial(self.create, *each) for each in people])
        self.assertEqual(str(bob), "database or disk is full")
        self.assertEqual([self.find(login) for login, _ in people], [ann, None, cy])

    def test_failed_commit(self):
        """If the shared commit fails, no write is confirmed and no read has seen one."""
        process = self.in_another_process("""
resource.setrlimit(resource.RLIMIT_FSIZE, (1, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))
jobs = lambda: db.transact(create, "ann"), lambda: db.transact(accounts.find, "ann", 0)
print(db.together(jobs))
""")
        self.assertEqual(process.stdout, "[StoreError('disk I/O error'), None]\n")

"""A small disk, another program's lock, and a file that goes while it is open."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from functools import partial
from types import SimpleNamespace

from twisted.trial.unittest import SkipTest

from linbound.store import backups, database, restoring, sqlite
from linbound.store.database import FILE_NAME, Database, StoreError
from linbound.store.errors import Missing
from tests.store.support import NOW, StoreTestCase
from tests.store.test_database import PRELUDE
from tests.support.daemons import require_tool


class DiskTests(StoreTestCase):
    def on_a_disk_of(self, size, script):
        """Run a script with a file system of its own, and return what it prints."""
        private = [require_tool("unshare"), "--map-root-user", "--mount"]
        if subprocess.run([*private, "true"], capture_output=True).returncode:
            raise SkipTest("cannot make a mount namespace")
        mounting = f'mount -t tmpfs -o size={size} tmpfs "$3" && exec "$0" "$@"'
        python = [sys.executable, "-c", PRELUDE + script, self.folder]
        done = subprocess.run(
            [*private, "sh", "-c", mounting, *python], capture_output=True, text=True, timeout=60
        )
        self.assertEqual(done.stderr, "")
        return done.stdout

    def test_small_log(self):
        """A small database has a small log, however much room there is."""
        for number in range(300):
            self.create(f"guest{number}")
        self.assertLess((self.folder / backups.LOG).stat().st_size, 2 * 2**20)

    def test_small_disk(self):
        """The data gets the disk's room, and work resumes when another program gives some back."""
        printed = self.on_a_disk_of(
            "2m",
            """
folder = pathlib.Path(sys.argv[1])
(folder / "ballast").write_bytes(bytes(2**19))
try:
    for number in range(2000):
        db.transact(accounts.create, prepare_name(f"guest{number}"), "x" * 3000, 0)
except StoreError as error:
    print(error, (folder / "linbound.sqlite3").stat().st_size > 1.25 * 2**20)
(folder / "ballast").unlink()
for number in range(200):
    db.transact(create, f"late{number}")
print(db.transact(accounts.find, "guest0", 0).login)
""",
        )
        self.assertEqual(printed, "database or disk is full True\nguest0\n")

    def test_log_gives_way(self):
        """When another program fills the disk, the room that the log took is used for data."""
        printed = self.on_a_disk_of(
            "8m",
            """
for number in range(100):
    db.transact(create, f"guest{number}")
# A log that holds new pages cannot be folded in without room for those.
db._driver._session.execute("PRAGMA wal_checkpoint")
with open(f"{sys.argv[1]}/ballast", "wb", buffering=0) as ballast:
    ballast.write(bytes(2**23))
for number in range(300):
    db.transact(create, f"late{number}")
print("stored")
""",
        )
        self.assertEqual(printed, "stored\n")


class LockTests(StoreTestCase):
    def test_one_wait(self):
        """Of all that queue behind a lock only the first waits, and patience returns afterwards."""
        clock, statements = SimpleNamespace(now=0), []
        self.patch(sqlite, "LOCK_SECONDS", 0.05)
        self.db = self.open()
        self.patch(database, "time", SimpleNamespace(monotonic=lambda: clock.now))
        self.db._driver._session.set_trace_callback(statements.append)
        with closing(sqlite3.connect(self.folder / FILE_NAME)) as other:
            other.execute("BEGIN IMMEDIATE")
            errors = self.db.together([partial(self.create, name) for name in ("ann", "bob")])
        self.assertEqual(list(map(str, errors)), ["database is locked"] * 2)
        self.create("ann")
        clock.now += 60
        self.create("bob")
        waits = [each.split()[-1] for each in statements if "busy" in each or "BEGIN" in each]
        self.assertEqual(waits, ["IMMEDIATE", "0", *["IMMEDIATE"] * 3, "50", "IMMEDIATE"])


class LossTests(StoreTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.file = self.create("ann"), self.folder / FILE_NAME

    def assert_rescued(self):
        [rescued] = backups.of_kind(self.folder, "rescued")
        with rescued.open("rb") as file:
            restoring.restore(file, self.file, self.folder, NOW)
        self.db = self.open()
        self.assertEqual((self.find("ann"), self.find("bob")), (self.ann, None))

    def test_deleted(self):
        """No write is confirmed to a deleted file, and what it held is backed up, once."""
        for path in self.folder.glob(f"{FILE_NAME}*"):
            path.unlink()
        for _ in range(2):
            error = self.assertRaises(StoreError, self.create, "bob")
            self.assertRegex(str(error), "has been deleted.*rescued-")
        self.db.close()
        self.assert_rescued()

    def test_deleted_while_idle(self):
        """It is rescued even if nothing uses it before it is closed."""
        self.file.unlink()
        self.db.close()
        self.assert_rescued()

    def test_moved_back(self):
        """Work resumes if the file returns."""
        away = self.file.rename(self.folder / "away")
        self.assertRaises(StoreError, self.create, "bob")
        away.rename(self.file)
        self.assertEqual(self.create("bob"), self.find("bob"))

    def test_emptied(self):
        """An emptied file takes no write, makes no backup and does not open again."""
        self.db.close()
        self.db = self.open()
        self.create("cy")
        os.truncate(self.file, 0)
        self.assertIn("emptied", str(self.assertRaises(StoreError, self.create, "bob")))
        self.assertRaises(StoreError, backups.make, self.file, self.folder, "daily", NOW)
        self.db.close()
        self.assertRaises(Missing, Database.open, None, self.folder, create=False)

"""A database that is lost, and what a restore must not bring back."""

import shutil
import time

import psycopg

from linbound.daemon import CannotStart
from linbound.store import deletion, locations, tombstones
from linbound.store.authority import HOST
from linbound.store.database import FILE_NAME
from tests.ops.admin.test_backups import BackupTestCase
from tests.support.postgres import postgres


class LostTests(BackupTestCase):
    def assert_refuses_to_start(self, *settings):
        message = str(self.assertRaises(CannotStart, self.start, *settings))
        self.assertRegex(message, r"\A.*`linbound restore.*`linbound database new`\.\Z")

    async def test_restored(self):
        """A daemon whose database is deleted or emptied starts only once it is restored."""
        await self.stopped_with("ann")
        backup, file = await self.back_up(self.ini.parent), self.folder / FILE_NAME
        for lose in file.unlink, file.touch:
            lose()
            self.assert_refuses_to_start()
            self.assert_refuses_to_start()
        await self.shell("restore", backup)
        self.start()
        self.assertEqual(self.query("SELECT login FROM accounts"), [("ann",)])

    async def test_afresh(self):
        """Starting afresh replaces only a lost database, and its last backup is not pushed out."""
        self.start()
        await self.daemon.admin.do_chores(0)
        await self.daemon.stopService()
        self.assertIn("a database already", await self.refusal("database", "new"))
        (self.folder / FILE_NAME).unlink()
        await self.shell("database", "new")
        self.start("retention.daily_backups=1")
        await self.daemon.admin.do_chores(time.time())
        self.assertIn("replaced-19700101T000000Z.zip", self.backups())

    async def test_older_folder(self):
        """In a folder from before the marker, backups show that there was a database."""
        await self.stopped_with()
        await self.back_up()
        for name in FILE_NAME, locations.MARKER_FILE:
            (self.folder / name).unlink()
        self.assert_refuses_to_start()

    async def test_postgresql(self):
        """A folder may move on to an empty PostgreSQL, but then neither loses it nor goes back."""
        await self.stopped_with()
        setting = f"daemon.database={(url := postgres().new_database())}"
        self.start(setting)
        await self.daemon.stopService()
        with psycopg.connect(url) as connection:
            connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        (self.folder / FILE_NAME).unlink()
        for settings in [setting], [f"{setting}_dropped"], []:
            self.assert_refuses_to_start(*settings)
        await self.shell(f"--set={setting}", "database", "new")
        self.start(setting)
        await self.guests("ann")


class DeletionTests(BackupTestCase):
    def logins(self):
        return [login for [login] in self.query("SELECT login FROM accounts ORDER BY id")]

    async def test_every_kind(self):
        """Deletions by a daemon, by a command and by age hold, though the database was lost."""
        self.start()
        await self.guests("online", "offline", "abandoned")
        await self.admin("add-user", "kept", stdin="correct horse")
        backup = await self.back_up()
        await self.admin("delete", "online", "--yes")
        await self.daemon.stopService()
        await self.admin("delete", "offline", "--yes")
        self.start()
        later = time.time() + 2 * deletion.GUESTS_KEPT
        self.daemon.state.database.transact(deletion.delete_abandoned_guests, later)
        await self.daemon.stopService()
        (self.folder / FILE_NAME).unlink()
        self.assertIn("Accounts: 1.", (await self.shell("restore", backup)).stdout)
        self.assertEqual(self.logins(), ["kept"])
        self.assertRegex((self.folder / tombstones.FILE_NAME).read_text(), r"\A[\n:0-9a-f]+\Z")

    async def test_put_back(self):
        """A deletion holds when the database is put back by hand."""
        await self.stopped_with("ann", "bob")
        backup = await self.back_up()
        await self.admin("delete", "ann", "--yes")
        shutil.unpack_archive(backup, self.folder)
        self.start()
        self.assertEqual(self.logins(), ["bob"])

    async def test_id_reused(self):
        """One who is given a deleted account's id and name after a restore is not deleted."""
        await self.stopped_with()
        empty = await self.back_up()
        await self.stopped_with("ann")
        await self.admin("delete", "ann", "--yes")
        await self.shell("restore", empty)
        await self.stopped_with("ann")
        await self.shell("restore", await self.back_up())
        self.assertEqual(self.query("SELECT id, login FROM accounts"), [(1, "ann")])

    async def test_undone(self):
        """A deletion that is rolled back leaves no tombstone, though it shared a commit."""

        def regret(connection):
            deletion.delete_account(connection, HOST, "ann", 0)
            raise KeyError

        self.start()
        await self.guests("ann", "bob")
        backup, database = await self.back_up(), self.daemon.state.database
        self.assertRaises(KeyError, database.transact, regret)
        database.together(
            [
                lambda: database.transact(regret),
                lambda: database.transact(deletion.delete_account, HOST, "bob", 0),
            ]
        )
        await self.daemon.stopService()
        await self.shell("restore", backup)
        self.assertEqual(self.logins(), ["ann"])

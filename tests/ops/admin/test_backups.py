import os
import resource
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from zipfile import ZipFile

from twisted.internet.defer import Deferred
from twisted.logger import capturedLogs, formatEvent
from twisted.trial.unittest import SkipTest

from linbound.store import backups
from linbound.store.database import FILE_NAME
from linbound.store.tickets import DAY
from tests.ops.admin.support import PASSWORD, HostTestCase
from tests.support.daemons import Process, connect_client, scratch_folder, start_match
from tests.support.waiting import until

NOBODY = 65534


class BackupTestCase(HostTestCase):
    def query(self, sql):
        with closing(sqlite3.connect(self.folder / FILE_NAME)) as connection, connection:
            return connection.execute(sql).fetchall()

    def backups(self):
        return sorted(path.name for path in (self.folder / backups.FOLDER).iterdir())

    async def stopped_with(self, *names):
        self.start()
        await self.guests(*names)
        await self.daemon.stopService()


class BackupTests(BackupTestCase):
    async def test_during_play(self):
        """A backup taken while results are being stored restores whole, on another machine."""
        self.start("limits.matches_per_minute=100000", "limits.messages_per_second=100000")
        fingerprint = self.daemon.certificate_store.pair.fingerprint
        ann, bob = await self.guests("ann", "bob")
        played, playing = [], True

        async def play():
            while playing:
                await start_match(ann, bob)
                await bob.leave_room()
                await until(lambda: not self.daemon.linbound.server.matches)
                await ann.leave_room()
                played.append(None)

        games = Deferred.fromCoroutine(play())
        await until(lambda: played)
        at_least = len(played)
        backup = await self.back_up(scratch_folder(self))
        playing = False
        await games
        self.assertEqual(backup.stat().st_mode & 0o777, 0o600)

        self.folder = scratch_folder(self) / "new"
        await self.shell("restore", backup)
        [totals] = self.query(
            "SELECT (SELECT count(*) FROM matches), (SELECT count(*) FROM replays),"
            " sum(json_extract(records, '$.linbound[1]')),"
            " sum(json_extract(records, '$.linbound[0]')) / 2,"
            " (SELECT sum(wins) FROM statistics) FROM accounts"
        )
        self.assertEqual(set(totals), {totals[0]})
        self.assertTrue(at_least <= totals[0] <= len(played))
        self.start()
        self.assertEqual(self.daemon.certificate_store.pair.fingerprint, fingerprint)
        returning = await connect_client(self, self.port)
        await returning.log_in_by_ticket("ann", ann.ticket)
        self.assertEqual((await returning.player_info()).wins, totals[0])

    async def test_beside_a_writer(self):
        """A backup does not wait for an open transaction, and holds none of it."""
        await self.stopped_with("ann")
        with closing(sqlite3.connect(self.folder / FILE_NAME)) as writer:
            writer.execute("UPDATE accounts SET gold = 5")
            backup = await self.back_up()
            writer.commit()
        await self.shell("restore", backup)
        self.assertEqual(self.query("SELECT gold FROM accounts"), [(0,)])

    async def test_no_overwriting(self):
        """An existing file is not replaced, and a missing folder is named."""
        await self.stopped_with()
        backup = await self.back_up()
        self.assertIn("exists already", await self.refusal("backup", backup))
        self.assertIn("there is no folder", await self.refusal("backup", self.folder / "a/b.zip"))

    async def test_failed_write(self):
        """When the system refuses a write, no part of a backup is left."""
        await self.stopped_with("ann")
        good = await self.back_up()
        limit = f"import resource; resource.setrlimit({resource.RLIMIT_FSIZE}, (40000, 40000))"
        script = f"{limit}; from linbound.cli.main import main; main()"
        process = Process(self, [sys.executable, "-B", "-c", script, *self.arguments("backup")])
        self.assertEqual(await process.wait(), 1)
        self.assertRegex(process.output, r"^Error: Cannot back up: .*\n$")
        self.assertEqual(self.backups(), [good.name])

    async def test_postgresql(self):
        """With PostgreSQL the host is sent to its own tools, and no password is shown."""
        setting = "--set=daemon.database=postgresql://ann:s3cret@127.0.0.1/linbound"
        message = await self.refusal(setting, "backup")
        self.assertIn("pg_dump", message)
        self.assertNotIn("s3cret", message)
        self.assertIn("pg_restore", await self.refusal(setting, "restore", self.ini))


class RestoreTests(BackupTestCase):
    async def test_running(self):
        """Nothing is restored under a running daemon."""
        self.start()
        self.assertIn("stop it first", await self.refusal("restore", await self.back_up()))

    async def test_undo(self):
        """What a restore replaces can be restored, with what a crash had left in its log."""
        await self.stopped_with("ann")
        backup = await self.back_up()
        self.start()
        await self.guests("bob")
        self.folder = shutil.copytree(
            self.folder, scratch_folder(self) / "crashed", ignore=shutil.ignore_patterns("*.sock")
        )
        await self.shell("restore", backup)
        self.assertEqual(self.query("SELECT login FROM accounts"), [("ann",)])
        await self.shell("restore", *backups.of_kind(self.folder, "replaced"))
        self.assertEqual(self.query("SELECT login FROM accounts"), [("ann",), ("bob",)])

    async def test_over_damage(self):
        """A database that is beyond reading can be replaced."""
        await self.stopped_with("ann")
        backup = await self.back_up()
        (self.folder / FILE_NAME).write_bytes(b"junk" * 2000)
        await self.shell("restore", backup)
        self.assertEqual(self.query("SELECT login FROM accounts"), [("ann",)])

    async def test_bad_backups(self):
        """A damaged, foreign or newer backup is refused, and nothing is touched."""
        await self.stopped_with("ann")
        good = (await self.back_up()).read_bytes()
        self.query("UPDATE alembic_version SET version_num = '9999'")
        cases = [("newer than this program", (await self.back_up()).read_bytes())]
        cases += [("damaged", good[:-100]), ("damaged", good[:900] + bytes(50) + good[950:])]
        bad, database = scratch_folder(self) / "bad.zip", (self.folder / FILE_NAME).read_bytes()
        for words, name, content in [
            ("not a backup", "../elsewhere", b""),
            ("not a database", FILE_NAME, b"junk" * 2000),
            ("Cannot restore", FILE_NAME, database[:8192] + bytes(4096) + database[12288:]),
        ]:
            with ZipFile(bad, "w") as archive:
                archive.writestr(name, content)
            cases.append((words, bad.read_bytes()))
        before = set(self.folder.rglob("*"))
        for words, content in cases:
            bad.write_bytes(content)
            self.assertIn(words, await self.refusal("restore", bad))
        self.assertEqual(set(self.folder.rglob("*")), before)
        self.assertEqual((self.folder / FILE_NAME).read_bytes(), database)


class DailyTests(BackupTestCase):
    async def test_rotation(self):
        """A daemon that is restarted twice a day makes one backup a day, and keeps the newest."""
        await self.stopped_with()
        manual = await self.back_up()
        for hours in range(0, 96, 12):
            self.start("retention.daily_backups=2")
            await self.daemon.admin.do_chores(hours * 3600)
            latest = (await self.admin("status"))["daily_backup"]
            await self.daemon.stopService()
        self.assertEqual(self.backups(), ["daily-19700103T000000Z.zip", latest, manual.name])
        self.assertEqual(latest, "daily-19700104T000000Z.zip")

    async def test_soon_after_start(self):
        """The first chores are not an hour away."""
        self.patch(sys.modules["linbound.ops.admin.service"], "FIRST_CHORES_SECONDS", 0)
        self.start()
        await until(lambda: backups.of_kind(self.folder, "daily"))

    async def test_off(self):
        """With 0 to keep, none is made."""
        self.start("retention.daily_backups=0")
        await self.daemon.admin.do_chores(time.time())
        self.assertFalse((self.folder / backups.FOLDER).exists())

    async def test_full_disk(self):
        """A full disk is logged and costs no good backup, and the next try makes up for it."""
        self.start("retention.daily_backups=1")
        await self.daemon.admin.do_chores(0)
        full = self.patch(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))
        with capturedLogs() as events:
            await self.daemon.admin.do_chores(DAY)
        self.assertIn("MiB free", "".join(map(formatEvent, events)))
        self.assertEqual(self.backups(), ["daily-19700101T000000Z.zip"])
        full.restore()
        await self.daemon.admin.do_chores(DAY + 3600)
        self.assertEqual(self.backups(), ["daily-19700102T010000Z.zip"])

    async def test_killed_backup(self):
        """What a killed backup left is cleared away."""
        self.start()
        (self.folder / backups.FOLDER / ".partial-x").mkdir(parents=True)
        await self.daemon.admin.do_chores(time.time() + 7200)
        self.assertEqual([name[:5] for name in self.backups()], ["daily"])


class RootTests(BackupTestCase):
    async def test_nothing_of_roots(self):
        """Root's commands leave only files of the daemon's user in its folder."""
        if os.geteuid() != 0:
            raise SkipTest("needs root")
        self.folder = Path(self.enterContext(TemporaryDirectory(dir="/tmp")))
        await self.stopped_with("ann")
        (self.folder / "lock").unlink(missing_ok=True)
        for path in self.folder, *self.folder.iterdir():
            os.chown(path, NOBODY, NOBODY)
        private = Path(self.enterContext(TemporaryDirectory())) / "mine.zip"
        for arguments in [
            ("backup",),
            ("backup", self.folder),
            ("backup", private),
            ("admin", "add-user", "bob"),
            ("replay",),
            ("restore", private),
        ]:
            process = Process(self, [sys.executable, "-m", "linbound", *self.arguments(*arguments)])
            process.transport.write(f"{PASSWORD}\n".encode())
            self.assertEqual(await process.wait(), 0, process.output)
            owners = {(path.stat().st_uid, path.stat().st_gid) for path in self.folder.rglob("*")}
            self.assertEqual(owners, {(NOBODY, NOBODY)}, arguments)
        self.assertEqual(private.stat().st_uid, 0)

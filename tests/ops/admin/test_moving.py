"""A backup takes a whole server to a bare machine."""

import shutil
from pathlib import Path
from zipfile import ZipFile

from twisted.internet import reactor

from linbound.config import load
from linbound.daemon import Daemon
from linbound.ops.admin import host_files
from tests.ops.admin.support import HostTestCase
from tests.server.test_reloading import draw_map
from tests.support.daemons import connect_client, isolated_settings, scratch_folder

SETTINGS = """
[daemon]
name = Attic
state_dir = ../state
[battle]
maps_dir = ../maps
balance = balance.ini
[web]
acme_webroot = ../www
"""
FILES = {
    "etc/linbound.ini": SETTINGS,
    "etc/shop.ini": "[shop]\ncatalogue = shop/items",
    "etc/balance.ini": "[mobiles tank]\nlife = 1234",
    "etc/shop/items": "[cap]\nname = Cap\nslot = head\nday = 5",
    "maps/notes/.hidden": "",
    "www/index.html": "a web site",
    "state/matrix-token": "secret",
}


class MovingTests(HostTestCase):
    async def setUp(self):
        self.old, self.new = scratch_folder(self), scratch_folder(self)
        self.home, self.options = self.old, []
        for name, text in FILES.items():
            (self.old / name).parent.mkdir(parents=True, exist_ok=True)
            (self.old / name).write_text(text)
        (self.old / "etc/shop.ini").chmod(0o600)
        (self.old / "maps/notes/loop").symlink_to(self.old / "maps")
        draw_map(self.old / "maps/Île.png")
        ann = await self.serve("ann")
        self.room = (await ann.create_room("den")).number
        self.backup = await self.back_up(scratch_folder(self))

    def arguments(self, *arguments):
        return [f"--config={self.home / 'etc'}", *self.options, *map(str, arguments)]

    async def serve(self, guest):
        settings = isolated_settings(self.home / "state")
        self.daemon = daemon = Daemon(reactor, load(self.home / "etc", settings))
        daemon.startService()
        self.addCleanup(lambda: daemon.running and daemon.stopService())
        return await connect_client(self, daemon.linbound.listeners.port, guest)

    def host_files(self):
        paths = [*self.home.glob("etc/**/*"), *self.home.glob("maps/*")]
        return {path: path.is_file() and path.read_bytes() for path in paths}

    async def test_bare_machine(self):
        """It is the same server, and a link to an old room leads to none of its new ones."""
        self.home = self.new
        await self.shell("restore", self.backup)
        bob = await self.serve("bob")
        self.assertEqual(bob.server.name, "Attic")
        self.assertEqual((await bob.list_maps())[-1].name, "Île")
        self.assertEqual((await bob.arsenal())[0].life, 1234)
        self.assertEqual((await bob.catalogue())[-1].name, "Cap")
        self.assertGreater((await bob.create_room("den")).number, self.room + 1000)
        self.assertEqual((self.new / "state/matrix-token").read_text(), "secret")
        self.assertEqual((self.new / "etc/shop.ini").stat().st_mode & 0o777, 0o600)
        self.assertEqual(list((self.new / "www").iterdir()), [])

    async def test_daily_backup_holds_the_same(self):
        await self.daemon.admin.do_chores(0)
        [daily] = self.old.glob("state/backups/daily-*")
        with ZipFile(daily) as one, ZipFile(self.backup) as other:
            self.assertEqual(one.namelist(), other.namelist())

    async def test_nothing_is_overwritten_unasked(self):
        """What is missing comes back. What differs stays, or is kept in another backup."""
        await self.daemon.stopService()
        as_backed_up = self.host_files()
        (self.old / "etc/balance.ini").write_text("# mine")
        (self.old / "etc/linbound.ini").write_text(SETTINGS.replace("Attic", "Cellar"))
        edited = self.host_files()
        (self.old / "maps/Île.png").unlink()
        output = (await self.shell("restore", self.backup)).output
        self.assertEqual(self.host_files(), edited)
        self.assertRegex(output, r"(?s)Wrote .*Île.png.*linbound.ini.*balance.ini.*--overwrite")
        output = (await self.shell("restore", "--overwrite", self.backup)).output
        self.assertEqual(self.host_files(), as_backed_up)
        with ZipFile(output.rpartition(" is in ")[2].strip(".\n")) as replaced:
            self.assertEqual(replaced.read("files/battle.balance"), b"# mine")

    async def test_refusal_changes_nothing(self):
        """The files are put back if the daemon turns out to be running, or the backup unsound."""
        (self.old / "etc/balance.ini").write_text("# mine")
        before = self.host_files()
        self.assertIn("stop it first", await self.refusal("restore", "--overwrite", self.backup))
        self.assertEqual(self.host_files(), before)
        self.home = self.new
        with ZipFile(broken := self.old / "broken.zip", "w") as archive:
            archive.writestr("settings/linbound.ini", SETTINGS)
            archive.writestr("files/battle.maps_dir/a.png", "")
        await self.refusal("restore", broken)
        self.assertEqual(list(self.new.iterdir()), [])

    async def test_trial_spares_the_real_server(self):
        """Restored settings may name the state folder of a server that is still on this machine."""
        await self.daemon.stopService()
        self.home = self.new
        shutil.copytree(self.old / "state", self.new / "state")
        self.assertIn("which exists", await self.refusal("restore", self.backup))
        self.assertEqual([path.name for path in self.new.iterdir()], ["state"])
        self.options = [f"--set=daemon.state_dir={self.new / 'trial'}"]
        await self.shell("restore", self.backup)

    async def test_names_lead_nowhere_else(self):
        with ZipFile(self.backup, "a") as archive:
            archive.writestr("files/battle.maps_dir/../../../escaped", "")
            archive.writestr("files/daemon.name", "")
        self.home = self.new
        self.assertIn("Left out daemon.name", (await self.shell("restore", self.backup)).output)
        self.assertEqual(list(self.new.parent.rglob("escaped")), [self.new / "maps/escaped"])

    async def test_huge_folder_costs_no_backup(self):
        self.patch(host_files, "MOST_FILES", 2)
        result = await self.shell("backup")
        self.assertIn("maps is not in the backup", result.stderr)
        self.assertTrue(Path(result.stdout.strip()).is_file())

"""`linbound config check` agrees with a start, and changes nothing."""

import sqlite3
from contextlib import closing

from twisted.trial.unittest import TestCase

from linbound.config import ConfigError
from linbound.daemon import CannotStart
from linbound.store.database import FILE_NAME
from tests.cli.test_config import run
from tests.support.certificates import issue, key_pem, serving
from tests.support.daemons import free_tcp_port, isolated_settings, scratch_folder, start_daemon
from tests.support.postgres import postgres

EXTRAS = [f"{each}.enabled=yes" for each in ("web", "netgame", "winter")]


class CheckTests(TestCase):
    def setUp(self):
        self.folder = scratch_folder(self)
        self.state = self.folder / "state"
        self.ini = self.write("linbound.ini", "")

    def write(self, name, text):
        (path := self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    def run_check(self, *overrides):
        settings = [f"--set={each}" for each in isolated_settings(self.state, *overrides)]
        return run("--config", self.ini, *settings, "config", "check")

    def check(self, *overrides):
        before = self.contents()
        result = self.run_check(*overrides)
        self.assertEqual(self.contents(), before)
        return result

    def start(self, *overrides):
        return start_daemon(self, f"daemon.state_dir={self.state}", *overrides)

    def assert_both_refuse(self, cause, *overrides):
        result = self.check(*overrides)
        error = self.assertRaises((ConfigError, CannotStart), self.start, *overrides)
        line = str(error).removeprefix("linbound: ")
        self.assertEqual((result.exit_code, result.stderr), (1, f"Error: {line}\n"))
        self.assertIn(cause, line)

    def test_before_first_start(self):
        """No state folder, key or database is needed, and none is made."""
        result = self.check(*EXTRAS)
        self.assertEqual((result.exit_code, result.stderr), (0, ""))

    async def test_beside_a_daemon(self):
        """The ports and the state folder of a running daemon are no mistake."""
        daemon = self.start()
        self.assertEqual(
            self.run_check(f"linbound.port={daemon.linbound.listeners.port}").exit_code, 0
        )
        await daemon.stopService()
        (self.state / "certificate.pem").unlink()
        self.assertEqual(self.check().exit_code, 0)

    def test_certificate(self):
        """One that is expired, mismatched, broken or missing fails."""
        self.assert_both_refuse("expired", *serving(issue(days=(-9, -2)), self.folder))
        settings = serving(issue(), self.folder)
        self.assertEqual(self.check(*settings).exit_code, 0)
        self.write("server.key", key_pem(issue()).decode())
        self.assert_both_refuse("is not the key", *settings)
        certificate = self.write("server.pem", "oops")
        self.assert_both_refuse("holds no certificate", *settings)
        certificate.unlink()
        self.assert_both_refuse("server.pem", *settings)

    def test_own_key(self):
        self.write("state/private-key.pem", "oops")
        self.assert_both_refuse("holds no private key")

    def test_data_files(self):
        path = self.write("data.txt", "oops")
        for setting in "battle.balance", "shop.catalogue", "netgame.map":
            self.assert_both_refuse("data.txt", *EXTRAS, f"{setting}={path}")

    def test_maps(self):
        """A map that a start would leave out is a warning."""
        self.write("maps/bog/map.xml", "oops")
        result = self.check(f"battle.maps_dir={self.folder / 'maps'}")
        self.assertEqual(result.exit_code, 0)
        self.assertIn("Warning: map 'bog' is left out", result.stderr)

    def test_matrix(self):
        self.assert_both_refuse("homeserver", "matrix.enabled=yes")
        settings = "matrix.enabled=yes", "matrix.homeserver=http://127.0.0.1:1"
        self.assert_both_refuse("linbound matrix login", *settings)

    def test_addresses(self):
        """An address that is not this machine's fails, and so does one port for two services."""
        self.assert_both_refuse("[daemon] interface", "daemon.interface=203.0.113.9")
        port = free_tcp_port()
        twice = f"linbound.tls_port={port}", f"web.port={port}"
        self.assert_both_refuse("[web] port", *EXTRAS, *twice)

    def test_state_folder(self):
        self.assert_both_refuse("[daemon] state_dir", f"daemon.state_dir={self.ini}/below")

    async def test_sqlite(self):
        """A database that is too new, damaged, emptied or gone fails."""
        await self.start().stopService()
        with closing(sqlite3.connect(self.state / FILE_NAME)) as database, database:
            database.execute("UPDATE alembic_version SET version_num = '9999'")
        self.assert_both_refuse("is newer")
        self.write(f"state/{FILE_NAME}", "oops" * 100)
        self.assert_both_refuse("not a database")
        path = self.write(f"state/{FILE_NAME}", "")
        self.assert_both_refuse("linbound restore")
        path.unlink()
        self.assert_both_refuse("linbound restore")

    def test_postgresql(self):
        url = postgres().new_database()
        self.assertEqual(self.check(f"daemon.database={url}").exit_code, 0)
        closed = f"postgresql://127.0.0.1:{free_tcp_port()}/games"
        self.assert_both_refuse("Cannot open the database games", f"daemon.database={closed}")
        self.assert_both_refuse("[daemon] database", "daemon.database=mysql://127.0.0.1/games")

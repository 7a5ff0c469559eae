"""Mistakes in a cluster's settings, and a daemon that is alone."""

import socket
import sys

from click.testing import CliRunner

from linbound.cli.main import main
from linbound.config import ConfigError, load
from linbound.daemon import CannotStart, Daemon
from tests.ops.cluster.support import ClusterTestCase
from tests.support.daemons import Process, connect_client, scratch_folder, start_daemon
from tests.support.valkey import valkey


class SettingsTests(ClusterTestCase):
    def load(self, *overrides):
        path = scratch_folder(self) / "linbound.ini"
        path.touch()
        return load(path, overrides)

    def test_sqlite(self):
        error = self.assertRaises(ConfigError, self.load, "cluster.url=redis://:hush@127.0.0.1")
        self.assertIn("[cluster] url: worlds cannot share SQLite", str(error))

    def test_password_hidden(self):
        for url in (
            "hush",
            "redis://:hush/x@h",
            "redis://:hush#@h",
            "redis://:[hush@h",
            "r://:hush@h",
        ):
            error = self.assertRaises(ConfigError, self.load, *self.shared, f"cluster.url={url}")
            self.assertNotIn("hush", str(error))
        settings = self.load(*self.shared).settings
        self.assertNotIn(valkey().password, repr(settings) + str(settings.cluster.model_dump()))

    def test_cannot_join(self):
        """A wrong password, a wrong option or a closed port stops the start with one line."""
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            for address, cause in [
                (valkey().port, "password"),
                (f"{valkey().port}?colour=red", "colour"),
                (closed.getsockname()[1], "refused"),
            ]:
                url = f"cluster.url=redis://:hush@127.0.0.1:{address}"
                error = self.assertRaises(CannotStart, self.start_world, "Ash", url)
                self.assertRegex(str(error), rf"\[cluster\] url: .*{cause}")
                self.assertNotIn("hush", str(error))
                checked = self.assertRaises(ConfigError, self.check, url)
                self.assertEqual(f"linbound: {checked}", str(error))

    def check(self, *overrides):
        state = f"daemon.state_dir={scratch_folder(self)}"
        return Daemon.check(self.load(*self.shared, state, *overrides))

    def test_check_while_running(self):
        """A world's settings pass the check while it runs, as `systemctl reload` needs."""
        self.start_world("Ash")
        self.assertEqual(self.check("daemon.name=Ash"), [])

    def test_same_name(self):
        self.start_world("Ash")
        error = self.assertRaises(CannotStart, self.start_world, "Ash")
        self.assertIn("[daemon] name: another world is called Ash", str(error))

    def test_admin_of_stopped_world(self):
        """A change is refused where it could reach nobody who is online."""
        ini = scratch_folder(self) / "linbound.ini"
        ini.touch()
        settings = [f"--set={each}" for each in (*self.shared, f"daemon.state_dir={ini.parent}")]
        result = CliRunner().invoke(
            main, [f"--config={ini}", *settings, "admin", "role", "ann", "admin"]
        )
        self.assertIn("Use one that is running", result.output)

    async def test_alone(self):
        """A daemon alone lists itself, and has imported no driver."""
        client = await connect_client(self, start_daemon(self).linbound.listeners.port)
        self.assertEqual([world.name for world in await client.list_worlds()], ["LinBound"])
        script = (
            "import sys, linbound.daemon;"
            "sys.exit(not {'redis', 'psycopg', 'linbound.ops.cluster'}.isdisjoint(sys.modules))"
        )
        self.assertEqual(await Process(self, [sys.executable, "-c", script]).wait(), 0)

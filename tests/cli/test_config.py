"""`linbound config`, as a host uses it."""

import subprocess
import sys

from click.testing import CliRunner

from linbound import __version__
from linbound.cli.main import main
from linbound.config import load
from linbound.config.template import starter_files
from tests.config.support import ConfigTestCase


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


class CommandTests(ConfigTestCase):
    def test_version(self):
        """`python -m linbound --version` prints the version."""
        output = subprocess.check_output([sys.executable, "-m", "linbound", "--version"], text=True)
        self.assertEqual(output, f"linbound {__version__}\n")

    def test_check(self):
        """`check` names the files that it read."""
        path = self.write("[linbound]\nport = 1")
        result = run("--config", path.parent, "--set=daemon.state_dir=state", "config", "check")
        self.assertEqual(result.exit_code, 0)
        self.assertEqual(result.stdout, f"The settings are valid. Files read: {path}\n")

    def test_mistake(self):
        """A mistake is one line on standard error, and a failure."""
        result = run("--set", "linbound.prot=1", "config", "check")
        self.assertEqual(result.exit_code, 1)
        self.assertEqual(
            result.stderr, "Error: --set: [linbound] prot: unknown key; did you mean port?\n"
        )

    def test_show(self):
        """`show` marks the origin of what was given, and its output loads back."""
        path = self.write('[daemon]\nname = "a # b"\ninterface = ::1, 127.0.0.1\nstate_dir = s')
        shown = run("--config", path, "--set", "linbound.port=off", "config", "show").stdout
        self.assertIn(f'\nname = "a # b"  # from {path}\n', shown)
        self.assertIn("\nport = off  # from --set\ntls_port = 6545\n", shown)
        self.assertEqual(
            load(self.write(shown, "shown.ini"), ()).settings,
            load(path, ["linbound.port=off"]).settings,
        )

    def test_show_hides_password(self):
        """`show` hides the database's password."""
        path = self.write("[daemon]\ndatabase = postgresql://me:secret@host/db")
        shown = run("--config", path, "config", "show").stdout
        self.assertIn("database = postgresql://me:***@host/db ", shown)

    def test_init(self):
        """`init` writes the commented files where the daemon looks for them."""
        self.assertEqual(run("config", "init").exit_code, 0)
        written = {path.name: path.read_text("utf-8") for path in load(None, ()).files}
        self.assertEqual(written, starter_files())

    def test_init_keeps_files(self):
        """`init` leaves an existing file as it is, and says so."""
        path = self.write("mine")
        self.assertIn(f"Kept the existing {path}\n", run("config", "init", path.parent).stdout)
        self.assertEqual(path.read_text(), "mine")

    def test_init_cannot_write(self):
        """`init` explains a folder that cannot be made."""
        folder = self.write("") / "below"
        result = run("config", "init", folder)
        self.assertEqual(result.exit_code, 1)
        self.assertEqual(result.stderr, f"Error: {folder}: Not a directory\n")

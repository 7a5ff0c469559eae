"""`linbound matrix login`, against a real Synapse."""

import subprocess
import sys

from twisted.trial.unittest import TestCase

from tests.support.daemons import scratch_folder, spawn_daemon
from tests.support.synapse import PASSWORD, synapse
from tests.support.terminals import Terminal


class LoginTests(TestCase):
    timeout = 120

    def setUp(self):
        self.folder = scratch_folder(self)
        self.ini = self.folder / "matrix.ini"
        self.ini.write_text(
            f"[daemon]\nstate_dir = state\n[matrix]\nhomeserver = {synapse().url}\n"
        )
        self.command = [sys.executable, "-m", "linbound", "--config", self.ini, "matrix", "login"]

    def login(self, *arguments):
        return Terminal(self, [*self.command, *arguments])

    async def test_login(self):
        """It writes a private file that a daemon can use. A wrong password leaves that alone."""
        user = synapse().account("Bot")["user_id"]
        terminal = self.login()
        await terminal.expect("user name")
        terminal.type(f"{user}\n")
        await terminal.expect("Password")
        terminal.type(f"{PASSWORD}\n")
        self.assertEqual(await terminal.wait(), 0)
        path = self.folder / "state" / "matrix-token"
        token = path.read_text()
        self.assertEqual(path.stat().st_mode & 0o777, 0o600)
        for secret in token.strip(), PASSWORD:
            self.assertNotIn(secret, terminal.output)

        terminal = self.login(user)
        await terminal.expect("Password")
        terminal.type("wrong\n")
        self.assertEqual(await terminal.wait(), 1)
        self.assertRegex(terminal.output, r"Error: .* 403: Invalid username or password\s*\Z")
        self.assertEqual(path.read_text(), token)

        settings = "matrix.enabled=yes", f"matrix.homeserver={synapse().url}"
        daemon = await spawn_daemon(self, path.parent, *settings)
        await daemon.expect(f"matrix plays as {user}")

    def test_pipe(self):
        """A piped password, as Windows would end its line, is taken without a warning."""
        user = synapse().account("Bot")["user_id"]
        options = {"input": f"{PASSWORD}\r\n".encode(), "capture_output": True, "timeout": 60}
        done = subprocess.run([*self.command, user], **options)
        self.assertEqual((done.returncode, done.stderr), (0, b""))
        self.assertIn(f"Logged in as {user}".encode(), done.stdout)
        self.assertIn(b"Name the bot's USER", subprocess.run(self.command, **options).stderr)

    async def test_no_homeserver(self):
        """Without a homeserver it says so, before asking for anything."""
        self.ini.write_text("")
        terminal = self.login()
        self.assertEqual(await terminal.wait(), 1)
        self.assertRegex(terminal.output, r"\AError: .*\[matrix\] homeserver: give the URL")

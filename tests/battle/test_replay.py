"""`linbound replay`, and the balance file in `linbound config check`."""

import sys

from click.testing import CliRunner
from twisted.trial.unittest import SynchronousTestCase, TestCase

from linbound.cli.main import main
from linbound.config import ConfigError
from linbound.server import service
from tests.support.daemons import Process, connect_client, scratch_folder, start_daemon
from tests.support.games import Story


def invoke(test, *arguments):
    (ini := scratch_folder(test) / "linbound.ini").touch()
    return CliRunner().invoke(main, ["--config", str(ini), *arguments])


class StoredTests(TestCase):
    async def setUp(self):
        self.daemon = start_daemon(self)
        self.port = self.daemon.linbound.listeners.port
        ann, bob = [await connect_client(self, self.port, name) for name in ("ann", "bob")]
        await bob.join_room((await ann.create_room("room")).number)
        await bob.take_seat()
        match = await ann.start_match()
        await ann.until(lambda: match.turn)
        first = ann if match.turn.login == "ann" else bob
        await first.wait_for_match()
        await first.wait_for_turn()
        await first.shoot(200, 80)
        await bob.leave_room()
        await ann.until(lambda: match.results)
        self.match_id = match.id

    def local(self, *arguments):
        return invoke(self, f"--set=daemon.state_dir={self.daemon.state.folder}", *arguments)

    def assert_told(self, output):
        self.assertRegex(output, r"(?s)fires with power 200 at 80.*Victory for ann!\nann: ")

    def test_local(self):
        """A replay is listed and shown from the state folder of a daemon that is running."""
        self.assertRegex(
            self.local("replay").output, rf"\A{self.match_id} .* linbound +solo +highlands\n\Z"
        )
        self.assert_told(self.local("replay", self.match_id.upper(), "--speed=inf").output)

    def test_unknown(self):
        """An unknown ID gets one line."""
        result = self.local("replay", "\x1b[2J")
        self.assertEqual(result.exit_code, 1)
        self.assertRegex(result.output, r"\AError: There is no replay of \\x1b\[2j here.*\n\Z")

    async def test_server(self):
        """With --server the replay is fetched over the network, and a refusal is one line."""
        command = [sys.executable, "-m", "linbound", "replay", f"--server=127.0.0.1:{self.port}"]
        command += [
            "--speed=inf",
            f"--fingerprint={self.daemon.certificate_store.pair.fingerprint}",
        ]
        found, missing = Process(self, [*command, self.match_id]), Process(self, [*command, "00"])
        self.assertEqual((await found.wait(), await missing.wait()), (0, 1), found.output)
        self.assert_told(found.output)
        self.assertEqual(missing.output, "Error: This server has no replay of that match.\n")


class OtherGameTests(TestCase):
    async def test_boards(self):
        """Any other game is listed too, and a pipe gets each of its boards whole and harmless."""
        self.patch(service, "installed_games", lambda: {"story": Story()})
        daemon = start_daemon(self)
        port, words = daemon.linbound.listeners.port, "long " * 30
        ann, bob = [await connect_client(self, port, name) for name in ("ann", "bob")]
        await bob.join_room((await ann.create_room("room", game="story")).number)
        await bob.take_seat()
        match = await ann.start_match()
        await ann.act("tell", words=f"{words}\x1b[red]")
        await bob.act("tell", words="The end.")
        await ann.until(lambda: match.results)

        command = f"--set=daemon.state_dir={daemon.state.folder}", "replay"
        self.assertRegex(invoke(self, *command).output, rf"\A{match.id} .* story\n\Z")
        told = rf"{words}\x1b[red]"
        self.assertIn(f"{told}\n\n{told} The end.\n", invoke(self, *command, match.id).output)


class NoDaemonTests(SynchronousTestCase):
    def test_no_database(self):
        """Where there is no database, none is made."""
        folder = scratch_folder(self)
        for setting in f"state_dir={folder}/state", f"database=sqlite:///{folder}/other.db":
            result = invoke(self, f"--set=daemon.{setting}", "replay", "00")
            self.assertIn("There is no database at", result.output)
        self.assertEqual(list(folder.iterdir()), [])

    def test_bad_balance(self):
        """A bad balance file fails the check and the start alike, naming the file and the key."""
        (path := scratch_folder(self) / "mine.ini").write_text("[mobiles tank]\nlife = lots\n")
        result = invoke(self, f"--set=battle.balance={path}", "config", "check")
        error = self.assertRaises(ConfigError, start_daemon, self, f"battle.balance={path}")
        self.assertEqual((result.exit_code, result.output), (1, f"Error: {error}\n"))
        self.assertIn(f"{path}: [mobiles tank] life: ", str(error))

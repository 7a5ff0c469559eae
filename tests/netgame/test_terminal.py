"""`linbound netgame`, as players use it."""

import signal

from click.testing import CliRunner
from twisted.trial.unittest import TestCase

from linbound.cli.main import main
from linbound.netgame.codec import Direction
from linbound.netgame.pilot import pose_of
from tests.support.daemons import scratch_folder, start_daemon
from tests.support.terminals import LINBOUND, RESTORES_SCREEN, Terminal
from tests.support.waiting import until


def empty_ini(test):
    path = scratch_folder(test) / "linbound.ini"
    path.touch()
    return str(path)


def netgame(test, *arguments, **options):
    return Terminal(
        test, [*LINBOUND, "--config", empty_ini(test), "netgame", *arguments], **options
    )


class TerminalTests(TestCase):
    timeout = 60

    def serve(self, *overrides):
        self.daemon = start_daemon(self, "netgame.enabled=yes", "netgame.turn_ms=30", *overrides)
        service = self.daemon.getServiceNamed("netgame")
        self.game = service.server
        return f"127.0.0.1:{service.listeners.port}"

    async def test_client(self):
        """Over DTLS, arrows and letters steer, space shoots, and q leaves the board."""
        corridor = scratch_folder(self) / "corridor.txt"
        corridor.write_text("..........\n" + "##########\n" * 9)
        server = self.serve(f"netgame.map={corridor}", "netgame.turn_ms=100")
        terminal = netgame(self, "client", server)
        await terminal.see("You are player 0.")
        await terminal.see("dtls 127.0.0.1")
        sync = self.game.arenas[0].sync
        x = (pose_of(sync.board, 0).position + 1) % 10
        terminal.type("\x1b[CD")
        await until(lambda: pose_of(sync.board, 0) == (x, Direction.EAST))
        await until(lambda: terminal.screen.display[0][4 * x : 4 * x + 4] == " ►► ")
        self.assertEqual(terminal.screen.buffer[0][4 * x].bg, "00ff00")
        terminal.type(" ")
        await terminal.expect("→→")
        terminal.type("q")
        self.assertEqual(await terminal.wait(), 0)
        self.assertIn(RESTORES_SCREEN, terminal.output)
        await until(lambda: not self.game.subscribers)

    async def test_watching(self):
        """A spectator takes no id, sees the server go, and SIGTERM restores its screen."""
        terminal = netgame(self, "client", "--plain", "--watch", self.serve())
        await terminal.see("0 alive")
        await self.daemon.stopService()
        await terminal.see("Dialling again")
        self.assertEqual(await terminal.stop(signal.SIGTERM), 130)
        self.assertIn(RESTORES_SCREEN, terminal.output)
        self.assertNotIn("Traceback", terminal.output)

    async def test_refused(self):
        """A refusal is one line."""
        terminal = netgame(self, "client", "--plain", self.serve("netgame.plaintext_from=none"))
        self.assertEqual(await terminal.wait(), 1)
        self.assertRegex(terminal.output, r"\AError: .* turned us away.*encrypt\.\s*\Z")

    async def test_local(self):
        """Computer players kill one who stands still, in a small ASCII terminal too."""
        arguments = "local", "--turn-ms=15", "--opponents=12", "--seed=1"
        terminal = netgame(self, *arguments, size=(60, 12), encoding="ascii")
        await terminal.see("Destroyed!")
        await terminal.see("####")
        await terminal.see(r"kills +deaths(?s:.*) 1\. \d\d +[1-9](?s:.*)\. me +0 +[1-9]")
        terminal.type("\x03")
        self.assertEqual(await terminal.wait(), 0)


class CommandTests(TestCase):
    def invoke(self, *arguments):
        arguments = ["--config", empty_ini(self), *arguments]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    def test_lab(self):
        """The lab prints a row for each mode, the same for the same seed."""
        output = self.invoke("netgame", "lab", "--seconds=10").stdout
        self.assertRegex(output, r"mode +delay .* mispredictions +stalls")
        for mode in "immediate", "rollback", "lockstep":
            self.assertRegex(output, rf"\n{mode}( +[\d.]+){{8}}\n")
        self.assertEqual(self.invoke("netgame", "lab", "--seconds=10").stdout, output)
        self.assertNotEqual(
            self.invoke("netgame", "lab", "--seconds=10", "--seed=2").stdout, output
        )

    def test_lab_without_a_network(self):
        """When everything is lost, there is no delay to show."""
        self.assertRegex(self.invoke("netgame", "lab", "--loss=100").stdout, r"rollback +- +- +-")

    def test_lab_with_nan(self):
        """NaN is no percentage."""
        self.assertIn("not a number", self.invoke("netgame", "lab", "--loss=nan").stderr)

    def test_bad_map(self):
        """`config check` names a bad map's file, line and cause."""
        path = scratch_folder(self) / "arena.txt"
        path.write_text("..........\n...\n")
        result = self.invoke("--set", f"netgame.map={path}", "config", "check")
        self.assertEqual(
            result.stderr,
            f"Error: --set: [netgame] map: {path}: line 2: a row has 10 tiles, not 3\n",
        )

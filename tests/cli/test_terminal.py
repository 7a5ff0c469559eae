"""The reactor, the keyboard and the full screen, under a command that is the least of games."""

import signal
import sys

from twisted.trial.unittest import TestCase

from tests.support.daemons import Process
from tests.support.terminals import RESTORES_SCREEN, Terminal

GAME = """
import click
from linbound.cli.running import run
from linbound.cli.terminal import play_in_terminal

keys = []

def press(key):
    if key == "!":
        raise LookupError("no such \\x1b key")
    keys.append(key)

def picture(*_):
    return f"keys: {' '.join(keys)}."

@click.command()
@click.option("--broken", is_flag=True)
def game(broken):
    def main(reactor):
        if broken:
            press("!")
        return play_in_terminal(reactor, press, picture, picture)

    run(main, LookupError)

game()
"""
COMMAND = [sys.executable, "-c", GAME]


class TerminalTests(TestCase):
    timeout = 30

    async def start(self):
        terminal = Terminal(self, COMMAND)
        await terminal.see("keys: ")
        return terminal

    async def test_keys(self):
        """Keys arrive by name and in lower case, and Ctrl-D quits."""
        terminal = await self.start()
        terminal.type("W\x1b[A\r\té")
        await terminal.see(r"keys: w up c-m c-i é\.")
        terminal.type("\x04")
        self.assertEqual(await terminal.wait(), 0)
        self.assertIn(RESTORES_SCREEN, terminal.output)

    async def test_failing_key(self):
        """An error over a key ends the game, and is told as one line on the restored screen."""
        terminal = await self.start()
        terminal.type("!")
        self.assertEqual(await terminal.wait(), 1)
        self.assertIn("Error: no such \\x1b key", terminal.output.partition(RESTORES_SCREEN)[2])

    async def test_interrupt(self):
        """SIGINT restores the screen, and ends the command quietly."""
        terminal = await self.start()
        self.assertEqual(await terminal.stop(signal.SIGINT), 130)
        self.assertIn(RESTORES_SCREEN, terminal.output)
        self.assertNotIn("Traceback", terminal.output)

    async def test_no_terminal(self):
        """Output or input that is not a terminal is refused in one line."""
        piped = Process(self, COMMAND, env={"FORCE_COLOR": ""})
        fed = Terminal(self, ["sh", "-c", '"$@" </dev/null', "sh", *COMMAND])
        for process, end in (piped, "output"), (fed, "input"):
            self.assertEqual(await process.wait(), 1)
            self.assertRegex(process.output, rf"\AError: .*its {end} is not one\.\s*\Z")

    async def test_without_resource(self):
        """Every command loads without `resource`, which Windows does not have."""
        program = (
            "import sys; sys.modules['resource'] = None; import linbound.cli.main as m; m.main()"
        )
        process = Process(self, [sys.executable, "-c", program, "--help"])
        self.assertEqual(await process.wait(), 0, process.output)
        self.assertIn(" load ", process.output)
        self.assertNotIn("cannot be loaded", process.output)

    async def test_failure_at_once(self):
        """A command that fails before it has a coroutine ends too."""
        process = Process(self, [*COMMAND, "--broken"])
        self.assertEqual((await process.wait(), process.output), (1, "Error: no such \\x1b key\n"))

"""`linbound demo`, and the drawing behind it."""

import io
import signal
import sys

from click.testing import CliRunner
from rich.cells import cell_len
from rich.console import Console
from twisted.trial.unittest import SynchronousTestCase, TestCase

from linbound.battle.terminal.drawing import draw
from linbound.battle.terminal.painting import paint
from linbound.battle.terminal.scenes import Recording, stage
from linbound.battle.terrain import Mask
from linbound.cli.main import main
from linbound.wire.match_events import Crater, Damage, Hurt, Path, Position, Shot, Turn, Wind
from tests.support.daemons import Process, scratch_folder

TERMINAL = {"TERM": "xterm-256color", "NO_COLOR": "", "PYTHONUTF8": "1"}
LEAVE_SCREEN, SHOW_CURSOR = "\x1b[?1049l", "\x1b[?25h"


class DemoTests(TestCase):
    def launch(self, *arguments, pty=False, **env):
        """Run beside broken settings, with one folder as home and for temporary files."""
        self.home, folder = scratch_folder(self), scratch_folder(self)
        (folder / "etc").mkdir()
        (folder / "etc" / "linbound.ini").write_text("[nonsense]")
        env |= dict.fromkeys(["HOME", "TMPDIR", "XDG_DATA_HOME"], str(self.home))
        env |= {**TERMINAL, "TTY_COMPATIBLE": "1" if pty else "0"}
        return Process(
            self, [sys.executable, "-m", "linbound", "demo", *arguments], folder, env, pty
        )

    async def assert_ends(self, demo, status):
        self.assertEqual(await demo.wait(), status, demo.output)
        self.assertNotIn("Traceback", demo.output)
        self.assertEqual(list(self.home.iterdir()), [])

    async def test_piped(self):
        """A pipe gets the commentary and the results as plain lines, and nothing is left behind."""
        demo = self.launch("--speed", "inf")
        await self.assert_ends(demo, 0)
        self.assertRegex(demo.output, r"\AThe wind [ -~\n]+ fires with power [ -~\n]+\Z")
        self.assertRegex(demo.output, r"\n(\w+: \d+ damage, [+-]\d+ gold, [+-]\d+ points.\n){2}\Z")

    async def test_terminal(self):
        """A terminal, even a small one, is left with the last picture and the results."""
        demo = self.launch("--speed", "100", pty=True, COLUMNS="44", LINES="14")
        await self.assert_ends(demo, 0)
        self.assertRegex(demo.output.partition(LEAVE_SCREEN)[2], r"(?s)▀.*damage.*lost")

    async def test_interrupt(self):
        """Ctrl-C gives the screen and the cursor back."""
        demo = self.launch(pty=True, COLUMNS="80", LINES="24")
        await demo.expect("▀")
        await demo.stop(signal.SIGINT)
        await self.assert_ends(demo, 130)
        for restored in LEAVE_SCREEN, SHOW_CURSOR:
            self.assertIn(restored, demo.output.rpartition("▀")[2])

    async def test_quit(self):
        """`q` ends the show long before the match, and gives the screen back."""
        demo = self.launch("--speed=0.1", pty=True, COLUMNS="80", LINES="24")
        await demo.expect("▀")
        demo.transport.write(b"q")
        await self.assert_ends(demo, 0)
        self.assertIn(LEAVE_SCREEN, demo.output)
        self.assertNotIn("Victory", demo.output)

    def test_bad_speed(self):
        """A speed at which the match would never end is refused."""
        for speed in "0", "-1", "nan":
            result = CliRunner().invoke(main, ["demo", "--speed", speed])
            self.assertEqual(result.exit_code, 2)
            self.assertIn("0.1 or more", result.output)


class DrawingTests(SynchronousTestCase):
    def setUp(self):
        name = "[red]\x1b"
        events = [
            Position(name, 20, 50, 1000),
            Position("弓", 140, 50, 1000),
            Wind(12, 180),
            Turn(name, 1, 20),
            Shot(name, 300, 45, 1),
            Path(0, 0, 50, (20, 34, 50, -10)),
            Path(0, 100, 50, (80, 20, 100, 50)),
            Crater(100, 50, 20, 150),
            Damage((Hurt(name, 0), Hurt("弓", 70))),
            Position("弓", 140, 50, 930),
            Turn("弓", 2, 20),
        ]
        mask = Mask(160, 100, bytes(20 * 50) + b"\xff" * (20 * 50))
        self.scenes = stage(Recording(mask, {name: "A", "弓": "B"}, events))

    def render(self, scene, width, height):
        console = Console(file=io.StringIO(), width=width, force_terminal=False)
        console.print(draw(scene, width, height))
        return console.file.getvalue()

    def test_flight(self):
        """A shell follows a path that came in pieces, and ground and life go only as it lands."""
        flying = [scene for scene in self.scenes if scene.shells]
        self.assertEqual([s.shells for s in flying], [((20, 34),), ((50, -10),), ((80, 20),)])
        for scene, life, buried in (flying[-1], 1000, True), (self.scenes[-1], 930, False):
            picture = paint(scene, (160, 100), shaded=False)
            self.assertEqual(picture.getpixel((100, 60)) == picture.getpixel((60, 60)), buried)
            self.assertEqual(scene.mobiles["弓"].life, life)

    def test_sizes(self):
        """Every scene fits the terminal."""
        for width, height in (1, 4), (20, 6), (80, 24), (300, 20), (30, 90):
            for scene in self.scenes:
                lines = self.render(scene, width, height).splitlines()
                self.assertLessEqual(len(lines), height)
                self.assertLessEqual(max(map(cell_len, lines)), width)

    def test_names_stay_text(self):
        """A login is neither markup nor an escape sequence."""
        screen = self.render(self.scenes[-1], 80, 24)
        self.assertIn(r"[red]\x1b fires", screen)
        self.assertNotIn("\x1b", screen)

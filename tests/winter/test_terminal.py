"""`linbound winter`, run as its users run it."""

import io
import re

from click.testing import CliRunner
from rich.console import Console
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase, TestCase

from linbound.cli.main import main
from linbound.winter.archer import Archer
from linbound.winter.codec import AnnounceMessage, HitMessage, MissMessage, encode
from linbound.winter.terminal.screen import Screen
from tests.support.daemons import Process, scratch_folder, start_daemon
from tests.support.sockets import Socket
from tests.support.terminals import LINBOUND, Terminal
from tests.winter.support import LOOPBACK_BROADCAST, MemoryPeer, free_port

FIRST_ROW = 2


class Player(Terminal):
    """The client in a pseudo-terminal of 80 by 24."""

    def __init__(self, test, *arguments, prefix=()):
        super().__init__(test, [*prefix, *LINBOUND, "winter", "client", *arguments])

    async def find(self, glyphs):
        """The x and y of the cell that shows these glyphs."""
        row, column = divmod((await self.see(re.escape(glyphs))).start(), 81)
        return row - FIRST_ROW, column // 2

    async def kill_the_zombie(self):
        """Miss once, then aim with the arrows and WASD, and hit."""
        (x, y), (aim_x, aim_y) = await self.find("Z>"), await self.find("[]")
        self.type(" " + "\x1b[A" * (aim_x - x) + "s" * (x - aim_x) + "\x1b[D" * (aim_y - y))
        self.assert_at((x, y), await self.find("[Z"))
        self.type(" ")
        await self.see("hit the zombie!")

    @staticmethod
    def assert_at(expected, found):
        if expected != found:
            raise AssertionError(f"the aim is at {found}, not {expected}")


class CommandTests(TestCase):
    timeout = 60

    def serve(self, port, *arguments, state_dir="state"):
        folder = scratch_folder(self)
        (folder / "winter.ini").write_text(
            f"[daemon]\nstate_dir = {state_dir}\ninterface = {LOOPBACK_BROADCAST}\n[winter]\n"
            f"port = {port}\ntls_port = off\nstep_ms = 60000\nbroadcast = {LOOPBACK_BROADCAST}\n"
            f"broadcast_port = {self.broadcast_port}"
        )
        return Process(self, [*LINBOUND, "--config", folder, "winter", "server", *arguments])

    def setUp(self):
        self.broadcast_port = free_port()

    async def test_lan(self):
        """A client finds a server on the LAN, hits its zombie, and leaves with its score."""
        port = free_port()
        server = self.serve(port, "north")
        ann = Player(
            self,
            "Ann",
            f"--broadcast={LOOPBACK_BROADCAST}",
            f"--port={port}",
            f"--broadcast-port={self.broadcast_port}",
        )
        await ann.kill_the_zombie()
        await ann.see(r"north +archers 1 : 0 zombies(?s:.*)\nAnn +1 +1 ")
        ann.type("q")
        self.assertEqual((await ann.wait(), await server.stop()), (0, 130))
        self.assertRegex(ann.output, r"\x1b\[\?1049l.*north: 1 hit, 1 missed.\s*\Z")
        self.assertNotIn("Traceback", ann.output + server.output)

    async def test_server_option(self):
        """--server encrypts, Tab changes the game, a loss is shown, and SIGTERM tidies up."""
        settings = "enabled=yes", "step_ms=60000", "games=north,south", "plaintext_from=none"
        winter = start_daemon(self, *(f"winter.{s}" for s in settings)).getServiceNamed("winter")
        ann = Player(self, "Ann", "--server", f"127.0.0.1:{winter.listeners.port}")
        await ann.see(r"north \(game 1 of 2\)")
        ann.type("\t")
        await ann.see(r"south \(game 2 of 2\)")
        while winter.server.games[b"south"].zombie:
            winter.server.step()
        await ann.see(r"archers 0 : 1 zombies(?s:.*)The zombie reached the Wall")
        self.assertEqual(await ann.stop(), 130)
        self.assertRegex(ann.output[-40:], r"\x1b\[\?1049l")
        self.assertNotIn("Traceback", ann.output)

    async def test_busy_port(self):
        """A port in use ends the server with one line, which says what to do."""
        server = self.serve(Socket(self, LOOPBACK_BROADCAST).port)
        self.assertEqual(await server.wait(), 1)
        self.assertRegex(server.output, r"\AError: .*in use\. Stop the daemon.*\n\Z")

    async def test_beside_a_daemon(self):
        """So does a state folder that a daemon holds."""
        server = self.serve(free_port(), state_dir=start_daemon(self).state.folder)
        self.assertEqual(await server.wait(), 1)
        self.assertRegex(server.output, r"Error: .*another daemon uses .*\[winter\] games.*\n\Z")

    async def test_port_off(self):
        """A server that no archer could reach does not start."""
        server = self.serve("off")
        self.assertEqual(await server.wait(), 1)
        self.assertRegex(server.output, r"\AError: \[winter\] port is off.*\n\Z")

    def test_mistakes(self):
        """A bad name or option is refused before anything is sent."""
        for arguments, cause in [
            (["server", "a,b"], "no comma"),
            (["client", "x" * 256], "1 to 255 bytes"),
            (["client", "a\nb"], "not printable"),
            (["client", "Ann", "--broadcast=lan"], "not an IPv4 address"),
            (["bridge", "join", "--keepalive=nan"], "not a number"),
            (["client", "Ann", "--tls"], "need --server"),
            (["client", "Ann", "--tls-port=1"], "need --server"),
        ]:
            result = CliRunner().invoke(main, ["winter", *arguments])
            self.assertEqual(result.exit_code, 2)
            self.assertIn(cause, result.output)


class ScreenTests(SynchronousTestCase):
    def draw(self, *news, size=(80, 24)):
        archer = Archer(Clock(), b"Ann", connect=None)
        archer.link = MemoryPeer()
        for message in news:
            archer.datagram_received(archer.link, encode(message), 0)
        console = Console(file=io.StringIO(), width=size[0])
        console.print(Screen(archer, "here").draw(*size, now=0))
        return console.file.getvalue()

    def test_names_stay_text(self):
        """Escapes, markup and bytes that are not UTF-8 are shown, not obeyed."""
        name = b"\x1b[2J[red]\n\xff"
        for news in AnnounceMessage(name, name, 0, 0), HitMessage(name, name, 0, 0):
            picture = self.draw(news)
            self.assertIn("\\x1b[2J[red]\\n\ufffd", picture)
            self.assertNotIn("\x1b", picture)

    def test_lost_shot(self):
        """A shot that gets no answer in a second is told of, and one that gets its MISS is not."""
        clock = Clock()
        archer = Archer(clock, b"Ann", connect=None)
        archer.link = MemoryPeer()
        archer.shoot(b"g", 1, 2)
        archer.shoot(b"g", 3, 4)
        archer.datagram_received(archer.link, encode(MissMessage(b"g", b"Ann", 3, 4)), 0)
        for seconds, told in (0.5, False), (1, True), (5, False):
            clock.advance(seconds)
            console = Console(file=io.StringIO())
            console.print(Screen(archer, "here").draw(80, 24, clock.seconds()))
            self.assertEqual("A shot got no answer" in console.file.getvalue(), told)

    def test_crowd(self):
        """With more archers than lines, the picture fits and still has the player's own score."""
        crowd = [HitMessage(b"g", b"%d" % n * 200, 0, 0) for n in range(40)]
        for size in (80, 24), (64, 17):
            lines = self.draw(*crowd, MissMessage(b"g", b"Ann", 0, 0), size=size).splitlines()
            self.assertEqual((len(lines), lines[-1].split()), (size[1], ["Ann", "0", "1"]))

    def test_small_window(self):
        """A window that is too small says how large it must be."""
        self.assertIn("64 by 17", self.draw(size=(60, 24)))

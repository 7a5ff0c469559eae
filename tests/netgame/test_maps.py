"""Map files."""

from twisted.trial.unittest import SynchronousTestCase

from linbound.config import ConfigError, load
from linbound.netgame.rules import SOLID
from linbound.netgame.settings import NetgameSettings
from tests.netgame.support import board
from tests.support.daemons import scratch_folder

CLEAN = b".#........\n" + b"..........\n" * 8 + b".........#\n"


class MapTests(SynchronousTestCase):
    def setUp(self):
        self.folder = scratch_folder(self)
        (self.folder / "netgame.ini").write_text("[netgame]\nmap = arena.txt\nsync = Rollback")
        self.path = self.folder / "arena.txt"

    def test_as_saved(self):
        """A BOM, CRLF, stray spaces and blank or missing last lines change nothing."""
        windows = b"\xef\xbb\xbf" + CLEAN.replace(b"\n", b" \r\n") + b"\r\n\r\n"
        for content in CLEAN, CLEAN.strip(), windows:
            self.path.write_bytes(content)
            self.assertEqual(
                load(self.folder, ()).settings.section(NetgameSettings).board(),
                board({1: SOLID, 99: SOLID}),
            )

    def test_mistakes(self):
        """A bad map is refused with its file, line and cause."""
        for content, cause in {
            b"\n" + CLEAN.replace(b".#\n", b"#\n"): "line 11: a row has 10 tiles, not 9",
            CLEAN.replace(b"#", b"\x1b"): r"line 1: '\x1b' is not a tile",
            CLEAN[11:]: "line 10: the map ends after 9 of 10 rows",
            CLEAN * 2: "line 11: a map has only 10 rows",
            CLEAN.decode().encode("utf-16"): "not UTF-8 text",
            CLEAN * 100: "too long",
        }.items():
            self.path.write_bytes(content)
            error = self.assertRaises(ConfigError, load, self.folder, ())
            self.assertIn(f"netgame.ini: [netgame] map: {self.path}: {cause}", str(error))

    def test_missing(self):
        """So is a map that is not there."""
        error = self.assertRaises(ConfigError, load, self.folder, ())
        self.assertIn(f"{self.path}: No such file", str(error))

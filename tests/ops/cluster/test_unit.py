"""The systemd template for a world."""

import subprocess
import sys
from pathlib import Path

from twisted.trial.unittest import TestCase

from tests.support.daemons import require_tool, scratch_folder

ETC = Path(__file__).resolve().parents[3] / "etc"


class TemplateTests(TestCase):
    def test_same_sandbox(self):
        """A world is confined as a lone daemon is."""
        alone, world = (
            (ETC / name).read_text().partition("StateDirectoryMode")[2]
            for name in ("linbound.service", "linbound@.service")
        )
        self.assertIn("ProtectSystem=strict", world)
        self.assertEqual(world, alone)

    def test_verify(self):
        """systemd accepts an instance without a remark."""
        unit = scratch_folder(self) / "linbound@ash.service"
        text = (ETC / "linbound@.service").read_text()
        unit.write_text(text.replace("/opt/linbound/bin", str(Path(sys.executable).parent)))
        command = [require_tool("systemd-analyze"), "verify", unit]
        outcome = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(outcome.returncode, 0, outcome.stderr)
        self.assertNotIn("linbound@", outcome.stderr)

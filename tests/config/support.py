"""A place for tests of settings that the machine's own files cannot reach."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from twisted.trial.unittest import SynchronousTestCase

from linbound.config import ConfigError, load, loading


class ConfigTestCase(SynchronousTestCase):
    """Runs in an empty folder, with an absent folder standing in for /etc/linbound."""

    def setUp(self):
        temporary = TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name).resolve()
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(self.folder)
        self.patch(loading, "SYSTEM_FOLDER", self.folder / "system")

    def write(self, text, name="conf/linbound.ini", encoding="utf-8"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    def read(self, text):
        return load(self.write(text), ()).settings

    def refusal(self, path, *overrides):
        message = str(self.assertRaises(ConfigError, load, path, overrides))
        self.assertTrue(message.isprintable(), message)
        return message

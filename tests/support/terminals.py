"""Programs in a pseudo-terminal."""

import re
import sys

import pyte

from tests.support.daemons import Process, scratch_folder
from tests.support.waiting import until

LINBOUND = [sys.executable, "-m", "linbound"]
RESTORES_SCREEN = "\x1b[?1049l"


class Terminal(Process):
    """A command with a home folder of its own, and the screen that it draws."""

    def __init__(self, test, command, size=(80, 24), encoding="utf-8", home=None):
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        env = {"TERM": "xterm-256color", "NO_COLOR": "", "PYTHONIOENCODING": encoding}
        env |= {"COLUMNS": str(size[0]), "LINES": str(size[1])}
        self.home = home or scratch_folder(test)
        env |= dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"], str(self.home))
        super().__init__(test, command, cwd=self.home, env=env, pty=True)

    def childDataReceived(self, descriptor, data):
        self._stream.feed(data)
        super().childDataReceived(descriptor, data)

    def type(self, keys):
        self.transport.write(keys.encode())

    async def see(self, pattern):
        """Wait until the screen, whose lines are padded to its width, matches."""
        try:
            return await until(lambda: re.search(pattern, "\n".join(self.screen.display)))
        except AssertionError:
            raise AssertionError("\n".join([f"no {pattern!r} in:", *self.screen.display])) from None

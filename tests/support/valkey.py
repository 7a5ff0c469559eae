"""A real Redis on loopback. Every call blocks, briefly."""

import atexit
import secrets
import subprocess
from functools import cache
from itertools import count
from tempfile import TemporaryDirectory

from tests.support.daemons import free_tcp_port, require_tool

DATABASES = 256


class Valkey:
    """A running server that saves nothing. It ends at `stop`, or when the process does."""

    def __init__(self):
        self._program = require_tool("redis-server")
        self._folder = TemporaryDirectory(prefix="valkey-")
        self._numbers = count()
        self.password = secrets.token_hex(12)
        self.port = free_tcp_port()
        self.start()
        atexit.register(self.close)

    def new_database(self):
        """Return the URL of an empty database."""
        return f"redis://:{self.password}@127.0.0.1:{self.port}/{next(self._numbers)}"

    def start(self):
        """Start the server, empty, on the same port as before, and wait until it answers."""
        self.process = subprocess.Popen(
            ["setpriv", "--pdeathsig=KILL", self._program, "-"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self._folder.name,
            text=True,
        )
        with self.process.stdin as settings:
            settings.write(
                f'bind 127.0.0.1\nport {self.port}\nsave ""\ndatabases {DATABASES}\n'
                f"requirepass {self.password}\n"
            )
        assert any("Ready to accept" in line for line in self.process.stdout), "it did not start"

    def stop(self):
        if self.process.returncode is None:
            self.process.kill()
            self.process.wait()
            self.process.stdout.close()

    def close(self):
        self.stop()
        self._folder.cleanup()


@cache
def valkey():
    """The server that a process's tests share. A test that stops it must start it again."""
    return Valkey()

"""A real PostgreSQL on loopback. Every call blocks, briefly."""

import atexit
import os
import secrets
import shutil
import subprocess
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import mkdtemp

import psycopg

from tests.support.daemons import free_tcp_port, require_tool

# The server ends when this script's standard input does, so it cannot outlive the test process.
_WATCHDOG = 'read -r _; "$0" stop -D "$1/data" -m immediate; rm -r "$1"'
# Sorting by language, as most servers do, shows up a query that expects SQLite's order.
_LOCALE = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en"]
# PostgreSQL refuses to run as root.
_OWNER = {"user": "postgres", "group": "postgres", "extra_groups": []} if os.geteuid() == 0 else {}


def _program(name):
    """Debian keeps the server's programs off the PATH."""
    found = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return require_tool(str(found[-1]) if found else name)


class Postgres:
    """A running server. It is removed by `close`, or when the process ends."""

    def __init__(self):
        self._control = _program("pg_ctl")
        self._folder = Path(mkdtemp(prefix="postgres-"))
        self._numbers = count()
        self.password = secrets.token_hex(12)
        self.port = free_tcp_port()
        (self._folder / "password").write_text(self.password)
        if _OWNER:
            shutil.chown(self._folder, "postgres")
        self._watchdog = subprocess.Popen(
            ["sh", "-c", _WATCHDOG, self._control, self._folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd="/",
            start_new_session=True,
            **_OWNER,
        )
        atexit.register(self.close)
        login = ["--username=linbound", "--pwfile=password", "--auth=scram-sha-256"]
        self._run(_program("initdb"), "--no-sync", *login, *_LOCALE)
        with (self._folder / "data" / "postgresql.conf").open("a") as settings:
            settings.write(
                f"listen_addresses = '127.0.0.1'\nport = {self.port}\n"
                "unix_socket_directories = ''\nfsync = off\nshared_buffers = 32MB\n"
                "deadlock_timeout = 50ms\n"
            )
        self.start()

    def new_database(self, options=""):
        """Make an empty database, and return its URL."""
        name = f"test{next(self._numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return self._url(name)

    def start(self):
        """Start the server on the same port as before, and wait until it answers."""
        self._run(self._control, "start", "--wait", "--log=log")

    def stop(self):
        """End every session and stop the server. Its databases are kept."""
        self._run(self._control, "stop", "--wait", "--mode=fast")

    def close(self):
        if self._watchdog.returncode is None:
            self._watchdog.communicate()

    def _url(self, name):
        return f"postgresql://linbound:{self.password}@127.0.0.1:{self.port}/{name}"

    def _run(self, *command):
        done = subprocess.run(
            command,
            cwd=self._folder,
            env={"PATH": os.environ["PATH"], "PGDATA": str(self._folder / "data")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            **_OWNER,
        )
        assert done.returncode == 0, done.stdout + done.stderr


@cache
def postgres():
    """The server that a process's tests share. A test that stops it must start it again."""
    return Postgres()

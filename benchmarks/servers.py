"""Server processes, and what they cost."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

_TWISTD = [sys.executable, "-c", "from twisted.scripts.twistd import run; run()"]
_SERVICES = ("linbound", "netgame", "winter", "web")
_RAISED_LIMITS = (
    "connections_per_address",
    "accounts_per_hour",
    "matches_per_minute",
    "messages_per_second",
    "chats_per_second",
)


class Unavailable(Exception):
    """Why a server cannot run here."""


@dataclass(frozen=True)
class Server:
    """A running process that listens on loopback."""

    pid: int
    port: int
    tls_port: int = 0

    def cpu_seconds(self) -> float:
        """User and system time of all its threads."""
        threads = Path(f"/proc/{self.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def resident_bytes(self) -> int:
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE")


@contextmanager
def run(command: list[str], port_pattern: str) -> Iterator[Server]:
    """Start a server and wait for it to print its port, after its TLS port if it has one."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        try:
            output = ""
            for line in process.stdout:
                output += line
                if found := re.search(port_pattern, output):
                    break
            else:
                raise RuntimeError("the server did not start")
            Thread(target=process.stdout.read, daemon=True).start()
            yield Server(process.pid, *map(int, reversed(found.groups())))
        finally:
            process.kill()


@contextmanager
def daemon(*overrides: str, service: str = "linbound") -> Iterator[Server]:
    """`twistd -n linbound` with its default settings, but for raised limits."""
    with TemporaryDirectory() as folder:
        ini = Path(folder, "linbound.ini")
        ini.touch()
        settings = [
            f"daemon.state_dir={folder}",
            "daemon.interface=127.0.0.1",
            *(f"{section}.{key}=0" for section in _SERVICES for key in ("port", "tls_port")),
            *(f"limits.{limit}=10000000" for limit in _RAISED_LIMITS),
            "metrics.port=0",
            *overrides,
        ]
        command = [*_TWISTD, "-n", "--pidfile=", "linbound", f"--config={ini}"]
        command += [f"--set={setting}" for setting in settings]
        ports = rf"{service} listens on TLS \S+:(\d+)\n.*{service} listens on UDP \S+:(\d+)"
        with run(command, ports) as server:
            yield server


@contextmanager
def twisted_echo() -> Iterator[Server]:
    """A bare echo on Twisted's own UDP port."""
    with run([sys.executable, str(Path(__file__).with_name("echo.py"))], r"(\d+)") as server:
        yield server

"""Server processes, and what they cost."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from time import sleep

from benchmarks import profiling
from benchmarks.crowd import TICK, run_until
from benchmarks.options import OPTIONS

_TWISTD = [sys.executable, "-c", "from twisted.scripts.twistd import run; run()"]
_LINES_SHOWN = 20
_SERVICES = ("linbound", "netgame", "winter", "web")
_RAISED_LIMITS = (
    "connections_per_address",
    "accounts_per_hour",
    "matches_per_minute",
    "messages_per_second",
    "chats_per_second",
)


@dataclass(frozen=True)
class Server:
    """A running process that listens on loopback."""

    pid: int
    port: int
    tls_port: int = 0
    output: list[str] = field(default_factory=list, compare=False)
    source: str = ""
    """The loopback address that bots come from, if not the usual one."""

    def cpu_seconds(self) -> float:
        """User and system time of all its threads."""
        return sum(map(_seconds_run, Path(f"/proc/{self.pid}/task").glob("*/schedstat")))

    def busy_seconds(self) -> float:
        """The time for which its main thread has had work, whether or not it had a core."""
        running, waiting, _ = Path(f"/proc/{self.pid}/schedstat").read_text().split()
        return (int(running) + int(waiting)) / 1e9

    def logged_port(self, what: str) -> int:
        """The port that a line of its log gives, such as `web listens on HTTPS`."""
        pattern = re.compile(rf"{what} \S+:(\d+)")
        run_until(lambda: any(map(pattern.search, self.output)), lambda: sleep(TICK))
        return int(pattern.findall("".join(self.output))[0])

    def resident_bytes(self) -> int:
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE")


def _seconds_run(schedstat: Path) -> float:
    return int(schedstat.read_text().split()[0]) / 1e9


@contextmanager
def run(
    command: list[str], port_pattern: str, environment: Mapping[str, str] = {}
) -> Iterator[Server]:
    """Start a server and wait for it to print its port, after its TLS port if it has one."""
    env = {**os.environ, **environment}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as process:
        assert process.stdout is not None
        reader, output = None, list[str]()
        try:
            for line in process.stdout:
                output.append(line)
                if found := re.search(port_pattern, "".join(output)):
                    break
            else:
                raise RuntimeError("the server did not start")
            reader = Thread(target=output.extend, args=[process.stdout], daemon=True)
            reader.start()
            *tls, port = map(int, found.groups())
            yield Server(process.pid, port, tls[0] if tls else 0, output)
        except Exception as error:
            error.add_note(f"The server's log ended:\n{''.join(output[-_LINES_SHOWN:])}")
            raise
        finally:
            process.kill()
            if reader:
                reader.join(1)


@contextmanager
def daemon(
    *overrides: str, service: str = "linbound", environment: Mapping[str, str] = {}
) -> Iterator[Server]:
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
        with (
            run(command, ports, environment) as server,
            profiling.sampling(server.pid, OPTIONS.profile) if OPTIONS.profile else nullcontext(),
        ):
            yield server

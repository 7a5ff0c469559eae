"""How long watching a full server keeps it from serving."""

import json
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import monotonic

from prometheus_client.parser import text_string_to_metric_families

from benchmarks import servers
from benchmarks.crowd import PATIENCE, ROOM_SIZE
from benchmarks.report import Row
from benchmarks.servers import Server
from benchmarks.swarm import Swarm

PLAYERS = 40_000
_SOCKETS_AT_ONCE = 250 * ROOM_SIZE
_FEWEST_RUNS = 5


def operations(seconds: float) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        port, state = _free_port(), f"daemon.state_dir={folder}"
        ini = Path(folder, "linbound.ini")
        ini.touch()
        with servers.daemon(state, f"metrics.port={port}", "linbound.idle_timeout=3600") as server:
            _fill(server)
            yield _measure("metrics scrape", server, lambda: _scrape(port), seconds)
            yield _measure("`linbound admin status`", server, lambda: _status(ini, state), seconds)


def _fill(server: Server) -> None:
    """A player keeps its connection and seat when its socket closes; that spares descriptors."""
    with Swarm(server) as swarm:
        for done in range(0, PLAYERS, _SOCKETS_AT_ONCE):
            swarm.seat(min(_SOCKETS_AT_ONCE, PLAYERS - done))
            swarm.hang_up(swarm.bots)


def _measure(work: str, server: Server, count_players: Callable[[], int], seconds: float) -> Row:
    """All the CPU time of the reactor's thread during a call, which bounds any one pause."""
    schedstat = Path(f"/proc/{server.pid}/task/{server.pid}/schedstat")
    milliseconds: list[float] = []
    end = monotonic() + seconds
    while monotonic() < end or len(milliseconds) < _FEWEST_RUNS:
        before = int(schedstat.read_text().split()[0])
        players = count_players()
        milliseconds.append((int(schedstat.read_text().split()[0]) - before) / 1e6)
        if players != PLAYERS:
            raise RuntimeError(f"{players} players are connected, not {PLAYERS}")
    return Row(
        work,
        f"{median(milliseconds):.1f} ms of the reactor (at most {max(milliseconds):.1f})",
        f"{PLAYERS:,} players in rooms; {len(milliseconds)} runs",
    )


def _scrape(port: int) -> int:
    connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
    connection.request("GET", "/metrics")
    families = text_string_to_metric_families(connection.getresponse().read().decode())
    (found,) = (family for family in families if family.name == "linbound_connections")
    return int(found.samples[0].value)


def _status(ini: Path, state: str) -> int:
    command = [sys.executable, "-m", "linbound", f"--config={ini}", f"--set={state}"]
    answer = subprocess.check_output([*command, "admin", "status", "--json"], timeout=PATIENCE)
    return int(json.loads(answer)["connections"])


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])

"""Installs Colyseus when first needed, and runs rooms.mjs on it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.installing import Unavailable, from_npm
from benchmarks.peers.colyseus.client import ColyseusCrowd
from benchmarks.peers.launching import run_with_tls
from benchmarks.servers import Server

RUNTIMES = "Node", "Bun"
_HERE = Path(__file__).parent


@contextmanager
def start(runtime: str, room: str = "chat") -> Iterator[tuple[Server, ColyseusCrowd]]:
    """A fresh server on WebSocket with TLS, and a crowd with no bots yet."""
    folder = from_npm(_HERE / runtime.lower())
    shutil.copy(_HERE / "rooms.mjs", folder)
    program = "node" if runtime == "Node" else _bun(folder)
    with (
        run_with_tls(program, folder / "main.mjs") as (server, trust),
        ColyseusCrowd(server.port, trust, room) as crowd,
    ):
        yield server, crowd


def _bun(folder: Path) -> str:
    for program in folder.glob("node_modules/@oven/*/bin/bun"):
        return str(program)
    raise Unavailable("npm has no Bun for this machine")

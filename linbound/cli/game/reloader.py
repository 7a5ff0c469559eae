"""Runs `linbound game dev`'s daemon, and runs a new one whenever the game's code is saved."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click

POLL_SECONDS = 0.2

_NOT_SOURCE = {"__pycache__", "build", "dist", "node_modules"}


def serve_until_stopped(folder: Path, port: int, arguments: Sequence[str]) -> None:
    """The arguments are for the daemon, which has a process of its own in case the game hangs."""
    port = _free_port(port)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        while True:
            with TemporaryDirectory(prefix="linbound-dev-") as scratch:
                _serve_until_saved(folder, [scratch, str(port), *arguments])
            click.echo("Reloading.")


def file_stamps(folder: Path, wanted: Callable[[str], bool]) -> dict[Path, tuple[int, int]]:
    """Something that changes whenever one of the wanted files does."""
    stamps = {}
    for path in _source_files(folder):
        with suppress(OSError):  # Editors delete and rename as they save.
            if wanted(path.name):
                status = path.stat()
                stamps[path] = status.st_mtime_ns, status.st_size
    return stamps


def _serve_until_saved(folder: Path, arguments: list[str]) -> None:
    saved = _version(folder)
    # With -P, an author's random.py or click.py is not taken for the library.
    command = [sys.executable, "-P", "-u", "-m", "linbound.cli.game.workbench", *arguments]
    with subprocess.Popen(
        command, cwd=folder, stdin=subprocess.PIPE, start_new_session=True
    ) as daemon:
        try:
            while _version(folder) == saved:
                if daemon.returncode is None and daemon.poll() is not None:
                    click.echo("The daemon has stopped. Save a file to start it again.")
                time.sleep(POLL_SECONDS)
        finally:
            daemon.kill()


def _version(folder: Path) -> object:
    """A change to view.js needs no restart, but a game that lacks one does not load."""
    code = file_stamps(folder, lambda name: name.endswith((".py", ".toml")))
    return code, set(file_stamps(folder, lambda name: name == "view.js"))


def _source_files(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if not (name.startswith(".") or name in _NOT_SOURCE)
            and not Path(parent, name, "pyvenv.cfg").exists()
        ]
        yield from (Path(parent, name) for name in files if not name.startswith("."))


def _free_port(port: int) -> int:
    try:
        with socket.create_server(("127.0.0.1", port)) as listener:
            return int(listener.getsockname()[1])
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise click.ClickException(
            f"Cannot listen on port {port}: {cause}. Choose another with --port."
        ) from None

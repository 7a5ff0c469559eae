"""Keeping the daemon out of its state folder while a command works there."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from linbound.ops.admin.control import CommandFailed


@contextmanager
def locked(folder: Path, timeout: float = 2) -> Iterator[None]:
    """Hold the daemon's own lock, waiting some seconds for it, or raise CommandFailed."""
    try:
        lock = FileLock(folder / "lock", mode=0o600).acquire(timeout)
    except Timeout:
        raise CommandFailed(f"A daemon is using {folder}; stop it first.") from None
    except OSError as error:
        raise CommandFailed(f"{folder}: {error.strerror}") from None
    with lock:
        yield

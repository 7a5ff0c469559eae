"""How a command works in a daemon's state folder: as its owner, and with the daemon kept out."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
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


@contextmanager
def as_owner_of(folder: Path) -> Iterator[None]:
    """As root, become a folder's owner for a while, so as to leave no file that it cannot open."""
    with ExitStack() as undo:
        if os.name == "posix" and os.geteuid() == 0 and folder.is_dir():
            owner = folder.stat()
            if owner.st_uid != 0:
                undo.callback(os.setgroups, os.getgroups())
                undo.callback(os.setegid, os.getegid())
                os.setgroups([])
                os.setegid(owner.st_gid)
                os.seteuid(owner.st_uid)
                undo.callback(os.seteuid, 0)
        yield

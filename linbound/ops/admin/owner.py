"""Lets root work in an unprivileged daemon's folder without leaving files that it cannot open."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path


@contextmanager
def as_owner_of(folder: Path) -> Iterator[None]:
    """As root, take on the identity of a folder's owner for a while. Otherwise do nothing."""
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

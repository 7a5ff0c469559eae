"""How many connections this machine can hold."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from twisted.logger import Logger

BYTES_PER_CONNECTION = 85 << 10
SPARE_DESCRIPTORS = 128
"""For the database, the ports, files, the control socket and the metrics port."""

_SELECT_DESCRIPTORS = 512 if sys.platform == "win32" else 1024

_log = Logger(namespace="linbound")


def fit_to_memory(wanted: int) -> int:
    """How many of these encrypted connections fit in half of the memory."""
    if sys.platform != "linux":
        _log.info("On this system, fit [limits] encrypted_connections to the memory yourself")
        return wanted
    memory = min([os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), *cgroup_limits()])
    most = memory // 2 // BYTES_PER_CONNECTION
    if wanted <= most:
        return wanted
    _log.info(
        "Encrypted connections are capped at {most}, to fit in half of {mebibytes} MiB of memory",
        most=most,
        mebibytes=memory >> 20,
    )
    return most


def make_room_for_tcp(wanted: int) -> int:
    """Raise the limit on descriptors, and return how many of the connections it can hold."""
    descriptors = _raise_descriptor_limit(wanted + SPARE_DESCRIPTORS)
    most = descriptors - SPARE_DESCRIPTORS
    if wanted <= most:
        return wanted
    most = max(most, min(wanted, descriptors // 8))
    _log.info(
        "TCP connections are capped at {most}, to fit the limit of {descriptors} open files",
        most=most,
        descriptors=descriptors,
    )
    return most


def cgroup_limits(root: Path = Path("/")) -> Iterator[int]:
    """The memory limits of this process's control groups and their parents, in bytes."""
    for line in _read(root / "proc/self/cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        if not controllers:
            mount, names = "sys/fs/cgroup", ["memory.max", "memory.high"]
        elif "memory" in controllers.split(","):
            mount, names = "sys/fs/cgroup/memory", ["memory.limit_in_bytes"]
        else:
            continue
        own = PurePosixPath(group.lstrip("/"))
        for folder in own, *own.parents:
            texts = (_read(root / mount / folder / name).strip() for name in names)
            yield from (int(text) for text in texts if text.isdigit())


def _raise_descriptor_limit(wanted: int) -> int:
    if sys.platform != "linux":  # Twisted uses select() there.
        wanted = min(wanted, _SELECT_DESCRIPTORS)
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard != resource.RLIM_INFINITY:
        wanted = min(wanted, hard)
    if soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return wanted


def _read(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(errors="surrogateescape")
    return ""

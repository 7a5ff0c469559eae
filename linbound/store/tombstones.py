"""Which accounts have been deleted. This is kept beside the database, so no restore undoes it.

A tombstone is an account's id with a digest of the moment when it was made, and so says nothing of
its owner. The id alone would not do, since a restored database gives out ids again.
"""

import os
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from sqlalchemy import Connection, select

from linbound.store import backups, batches
from linbound.store.schema import accounts

FILE_NAME = "deleted-accounts"

_TOMBSTONE = re.compile(r"^\d{1,18}:[0-9a-f]{16}$", re.MULTILINE)
_NOTED = "tombstones"


def note(connection: Connection, account_id: int) -> None:
    """Call this before deleting an account. It has no effect unless the transaction commits."""
    connection.info[_NOTED].extend(_tombstones_for(connection, [account_id]))


@contextmanager
def collected(connection: Connection) -> Iterator[list[str]]:
    """Gather what a block notes. If it is part of a larger one and succeeds, that gets them too."""
    info = connection.info  # Out of reach once the connection has broken.
    outer = info.get(_NOTED)
    noted: list[str] = []
    info[_NOTED] = noted
    try:
        yield noted
    finally:
        info[_NOTED] = outer
    if outer is not None:
        outer += noted


class Tombstones:
    """The file of one state folder."""

    def __init__(self, state_dir: Path) -> None:
        self._path = state_dir / FILE_NAME
        self._unwritten: list[str] = []
        self._in_doubt: list[str] = []
        self._lock = threading.Lock()

    def add(self, tombstones: list[str]) -> None:
        """Write committed ones to disk. Any that it refuses are tried again at the next call."""
        with self._lock:
            self._unwritten += tombstones
            if self._unwritten:
                with suppress(OSError):
                    self._append(self._unwritten)
                    self._unwritten.clear()

    def doubt(self, tombstones: list[str]) -> None:
        """Keep those of an unconfirmed commit for `settle`."""
        self._in_doubt += tombstones

    def settle(self, connection: Connection) -> None:
        """Write those that were in doubt, if their accounts have gone."""
        if doubted := self._in_doubt:
            living = _living(connection, doubted)
            self._in_doubt = []
            self.add([each for each in doubted if each not in living])

    def revived(self, connection: Connection) -> list[int]:
        """The ids of accounts that were deleted, and yet are in the database."""
        try:
            known = _TOMBSTONE.findall(self._path.read_text(encoding="ascii", errors="replace"))
        except FileNotFoundError:
            return []
        return sorted(map(_id_in, _living(connection, known)))

    def _append(self, tombstones: list[str]) -> None:
        self._path.touch(mode=0o600)
        with self._path.open("a", encoding="ascii") as file:
            # Each begins a line, in case a full disk cut the last one short.
            file.writelines(f"\n{each}" for each in tombstones)
            file.flush()
            os.fsync(file.fileno())
        backups.sync_folder(self._path.parent)


def _living(connection: Connection, tombstones: list[str]) -> set[str]:
    found: set[str] = set()
    for start in range(0, len(tombstones), batches.SIZE):
        some = tombstones[start : start + batches.SIZE]
        found.update(_tombstones_for(connection, map(_id_in, some)))
    return found.intersection(tombstones)


def _tombstones_for(connection: Connection, ids: Iterable[int]) -> Iterator[str]:
    births = select(accounts.c.id, accounts.c.created_at).where(accounts.c.id.in_(list(ids)))
    for account_id, created_at in connection.execute(births):
        yield f"{account_id}:{sha256(f'{created_at:.6f}'.encode()).hexdigest()[:16]}"


def _id_in(tombstone: str) -> int:
    return int(tombstone.partition(":")[0])

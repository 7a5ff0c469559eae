"""Puts a backup in place of the database. Every call blocks, and no daemon may be running."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import BinaryIO, NamedTuple

from sqlalchemy import URL

from linbound.store import backups, matrix
from linbound.store.backups import DATABASE, IDENTITY, LAST_ROOM, LOG, MATRIX_TOKEN
from linbound.store.database import Database, require_known
from linbound.store.errors import StoreError
from linbound.store.journal import Journal
from linbound.store.schema import REVISION


class Restored(NamedTuple):
    """`replaced` is a backup of what was there before, if anything was."""

    accounts: int
    matches: int
    replaced: Path | None


def restore(
    file: BinaryIO,
    database: Path,
    state_dir: Path,
    now: float,
    overwritten: backups.Extras = backups.NO_EXTRAS,
) -> Restored:
    """Check a backup, keep what it replaces, and put it in place, or raise StoreError.

    The host's files that the caller has `overwritten` are kept with the rest.
    """
    with backups.explained("Cannot restore"), backups.scratch_in(database.parent) as scratch:
        backups.unpack(file, scratch)
        # Opening it deletes those who have been deleted since. An older one has to be migrated
        # for that, which waits for the next start, in case the host is going back a version.
        if _check(scratch / DATABASE) == REVISION:
            url = URL.create("sqlite", database=str(scratch / DATABASE)).render_as_string()
            Database.open_current(url, state_dir).close()
        accounts, matches = _count(scratch / DATABASE)
        last_room = _last_room(scratch / LAST_ROOM)
        log, index = Path(f"{database}-wal"), Path(f"{database}-shm")
        replaced = None
        if database.exists() or (state_dir / IDENTITY[0]).exists() or overwritten:
            replaced = backups.path_for(state_dir, "replaced", now)
            # Byte for byte, since a database that is being replaced may well be damaged.
            with backups.whole_file(replaced) as kept:
                backups.pack(kept, {DATABASE: database, LOG: log}, state_dir, overwritten)
        matrix.write_mark(state_dir, now)  # The bot may have played on, even on another machine.
        Journal(state_dir).forget_rooms(last_room)
        for path in log, index:  # SQLite would apply the old log to the new file.
            path.unlink(missing_ok=True)
        (scratch / DATABASE).replace(database)
        backups.sync_folder(database.parent)
        # A token that is already here is the newer one.
        for name in IDENTITY if (state_dir / MATRIX_TOKEN).exists() else (*IDENTITY, MATRIX_TOKEN):
            if (scratch / name).exists():
                with (
                    (scratch / name).open("rb") as old,
                    backups.whole_file(state_dir / name) as new,
                ):
                    shutil.copyfileobj(old, new)
    return Restored(accounts, matches, replaced)


def _check(path: Path) -> str:
    """Return a sound database's revision. Closing it folds in any log."""
    with closing(sqlite3.connect(path)) as connection:
        if (
            connection.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]
            or connection.execute("PRAGMA foreign_key_check").fetchall()
        ):
            raise StoreError("its database is damaged")
        revision: str | None
        [[revision]] = connection.execute("SELECT max(version_num) FROM alembic_version")
    if revision is None:
        raise StoreError("its database is empty")
    require_known(revision)
    return revision


def _last_room(path: Path) -> int:
    text = path.read_bytes() if path.exists() else b"0"
    if not text.isdigit() or len(text) > 10:
        raise StoreError("it is damaged, or is not a backup")
    return int(text)


def _count(path: Path) -> tuple[int, int]:
    with closing(sqlite3.connect(path)) as connection:
        [[accounts, matches]] = connection.execute(
            "SELECT (SELECT count(*) FROM accounts), (SELECT count(*) FROM matches)"
        )
    return accounts, matches

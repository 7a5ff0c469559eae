"""Backups: zip files of the SQLite database and what goes with it. Every call blocks."""

import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from types import MappingProxyType
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from linbound.store.errors import StoreError

FOLDER = "backups"
DATABASE = "linbound.sqlite3"
LOG = f"{DATABASE}-wal"
# Players have pinned the self-signed key, and would refuse a server restored without it.
IDENTITY = ("private-key.pem", "certificate.pem")
MATRIX_TOKEN = "matrix-token"
LAST_ROOM = "last-room-number"

Source = Path | sqlite3.Connection
Extras = Mapping[str, Path | bytes]
"""More members of an archive, by name."""
NO_EXTRAS: Extras = MappingProxyType({})

_SCRATCH = ".partial-"
_ABANDONED_SECONDS = 3600
_PIECE = 2**20


def name_for(kind: str, now: float) -> str:
    """Those of one kind sort by age."""
    return f"{kind}-{datetime.fromtimestamp(now, UTC):%Y%m%dT%H%M%SZ}.zip"


def path_for(state_dir: Path, kind: str, now: float) -> Path:
    """A free path for a backup in the state folder."""
    while (path := folder_in(state_dir) / name_for(kind, now)).exists():
        now += 1
    return path


def folder_in(state_dir: Path) -> Path:
    """The folder of backups, made if need be."""
    (folder := state_dir / FOLDER).mkdir(mode=0o700, exist_ok=True)
    return folder


def of_kind(state_dir: Path, kind: str) -> list[Path]:
    """Oldest first."""
    return sorted((state_dir / FOLDER).glob(f"{kind}-????????T??????Z.zip"))


def make(
    database: Source,
    state_dir: Path,
    kind: str,
    now: float,
    keep: int | None = None,
    extras: Extras = NO_EXTRAS,
) -> Path:
    """Back up into the state folder, and only then delete all but the newest `keep` of its kind."""
    with explained("Cannot back up"):
        remove_abandoned(state_dir / FOLDER, now)
        target = path_for(state_dir, kind, now)
        with whole_file(target) as file:
            write(database, state_dir, file, extras)
        if keep is not None:
            older = [path for path in of_kind(state_dir, kind) if path != target]
            for path in older[::-1][keep - 1 :]:
                path.unlink()
    return target


def write(database: Source, state_dir: Path, file: BinaryIO, extras: Extras = NO_EXTRAS) -> None:
    """Write a backup of one moment. Transactions go on meanwhile."""
    with scratch_in(folder_in(state_dir)) as scratch, _opened(database) as source:
        if not source.execute("SELECT 1 FROM alembic_version").fetchall():
            raise StoreError("the database is empty")
        [[size]] = source.execute(
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        )
        # A copy and its archive. Filling the disk would make the daemon's own writes fail.
        needed = 2 * size + sum(
            each.stat().st_size
            for each in extras.values()
            if isinstance(each, Path) and each.exists()
        )
        if shutil.disk_usage(scratch).free < needed:
            raise StoreError(f"{state_dir} needs {needed // 2**20 + 1} MiB free")
        source.execute("VACUUM INTO ?", [str(scratch / DATABASE)])
        pack(file, {DATABASE: scratch / DATABASE}, state_dir, extras)


def pack(file: BinaryIO, database_files: dict[str, Path], state_dir: Path, extras: Extras) -> None:
    """Archive those of the files that exist, by name, with the server's identity."""
    members = database_files | {name: state_dir / name for name in (*IDENTITY, MATRIX_TOKEN)}
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        for name, path in members.items():
            if path.exists():
                with path.open("rb") as source, archive.open(name, "w", force_zip64=True) as member:
                    shutil.copyfileobj(source, member, _PIECE)
        for name, extra in extras.items():
            if isinstance(extra, bytes):
                archive.writestr(name, extra)
            else:
                with suppress(FileNotFoundError):  # The host has just deleted it.
                    archive.write(extra, name)


def unpack(file: BinaryIO, folder: Path) -> None:
    """Extract what a backup may hold, and nothing else, checking each member's checksum."""
    with ZipFile(file, metadata_encoding="utf-8") as archive:
        names = set(archive.namelist())
        if DATABASE not in names:
            raise StoreError("it is not a backup of linbound")
        for name in names.intersection([DATABASE, LOG, *IDENTITY, MATRIX_TOKEN, LAST_ROOM]):
            with archive.open(name) as member, _private_file(folder / name) as copy:
                shutil.copyfileobj(member, copy, _PIECE)


@contextmanager
def whole_file(target: Path) -> Iterator[BinaryIO]:
    """A private file that gets its name only once all of it is on disk."""
    with scratch_in(target.parent) as scratch:
        with _private_file(scratch / "file") as file:
            yield file
        (scratch / "file").replace(target)
    sync_folder(target.parent)


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    try:
        scratch = TemporaryDirectory(prefix=_SCRATCH, dir=folder)
    except OSError as error:
        error.filename = folder  # The made-up name would mean nothing to the host.
        raise
    with scratch:
        yield Path(scratch.name)


def sync_folder(folder: Path) -> None:
    """Put a folder's new names on disk."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def explained(what: str) -> Iterator[None]:
    """Turn the failures of disks, SQLite and archives into a StoreError."""
    try:
        yield
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise StoreError(f"{what}: {where}{error.strerror or error}") from None
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
        raise StoreError(f"{what}: it is damaged, or is not a backup ({error})") from None
    except (sqlite3.Error, StoreError) as error:
        raise StoreError(f"{what}: {error}") from None


@contextmanager
def _private_file(path: Path) -> Iterator[BinaryIO]:
    path.touch(mode=0o600, exist_ok=False)
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def _opened(database: Source) -> AbstractContextManager[sqlite3.Connection]:
    if isinstance(database, sqlite3.Connection):
        return nullcontext(database)
    if not database.stat().st_size:
        raise StoreError("the database is empty")
    # Not mode=ro, which would leave a stopped daemon's folder with an empty log and its index.
    return closing(sqlite3.connect(f"{database.absolute().as_uri()}?mode=rw", uri=True))


def remove_abandoned(folder: Path, now: float) -> None:
    """Delete what was being written there when a process was killed."""
    for scratch in folder.glob(f"{_SCRATCH}*"):
        if now - scratch.stat().st_mtime > _ABANDONED_SECONDS:
            shutil.rmtree(scratch)

"""The host's own files in a backup: the settings, and what they name. Every call blocks.

The archive has `settings/NAME` for an ini file, and `files/SECTION.KEY` for what a setting names.
So it holds no path, and on a restore the settings say where each thing goes.
"""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from filecmp import cmp
from itertools import islice
from pathlib import Path
from typing import BinaryIO
from zipfile import ZipFile

from linbound.config import Configuration
from linbound.config.loading import named_paths
from linbound.store import backups
from linbound.store.errors import StoreError
from linbound.store.journal import Journal

SETTINGS, FILES = "settings", "files"
MOST_BYTES = 256 * 2**20
MOST_FILES = 10_000

# The daemon needs the folder, but what is in it belongs to certbot or to a web site.
_HELD_EMPTY = "web.acme_webroot"


def gather(
    configuration: Configuration, state_dir: Path, warn: Callable[[str], object]
) -> backups.Extras:
    """What a backup holds beside the database. A file that cannot be had is not worth its loss."""
    extras: dict[str, Path | bytes] = {}
    sources = {f"{SETTINGS}/{file.name}": file for file in configuration.files}
    sources |= {f"{FILES}/{name}": path for name, path in named_paths(configuration).items()}
    for member, source in sources.items():
        try:
            found = _walk(source, state_dir) if member != f"{FILES}/{_HELD_EMPTY}" else [source]
            paths = list(islice(found, MOST_FILES + 1))
            if len(paths) > MOST_FILES or sum(path.stat().st_size for path in paths) > MOST_BYTES:
                raise OSError(f"it is over {MOST_BYTES // 2**20} MiB or {MOST_FILES} files")
        except OSError as error:
            warn(f"{source} is not in the backup: {error.strerror or error}")
            continue
        for path in paths:
            if os.access(path, os.R_OK, effective_ids=os.access in os.supports_effective_ids):
                extras[Path(member, path.relative_to(source)).as_posix()] = path
            else:
                warn(f"{path} is not in the backup: this user cannot read it")
    with suppress(OSError):
        extras[backups.LAST_ROOM] = str(Journal(state_dir).last_number()).encode()
    return extras


def _walk(path: Path, state_dir: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    real = path.resolve()
    if not path.is_dir():
        yield path
    elif real == state_dir and not above:
        raise OSError("it is the state folder")
    elif real != state_dir and real not in above:
        yield path
        for child in sorted(path.iterdir()) if os.access(path, os.R_OK | os.X_OK) else ():
            # A name that is not UTF-8 has surrogates, which a zip file cannot hold.
            is_named = child.name == child.name.encode(errors="replace").decode()
            if is_named and not child.name.startswith(".") and (child.is_dir() or child.is_file()):
                yield from _walk(child, state_dir, (*above, real))


def extract(file: BinaryIO, folder: Path) -> None:
    """Unpack the host's files from a backup, checking each one's checksum."""
    with ZipFile(file, metadata_encoding="utf-8") as archive:
        for info in archive.infolist():
            if info.filename.partition("/")[0] in (SETTINGS, FILES):
                if info.file_size > MOST_BYTES:
                    raise StoreError("it is not a backup of linbound")
                path = Path(archive.extract(info, folder))  # It drops any `..` from the name.
                if not info.is_dir():
                    path.chmod(info.external_attr >> 16 & 0o644 | 0o600)


class Placing:
    """Copies what `extract` left in a folder to where it belongs. `undo` takes every step back.

    `replaced` has a copy of each file that was overwritten, by its name in a backup.
    """

    def __init__(self, extracted: Path, undo: ExitStack, overwrite: bool) -> None:
        self.written: list[Path] = []
        self.kept: list[Path] = []
        self.problems: list[str] = []
        self.replaced: dict[str, Path] = {}
        self._extracted = extracted
        self._undo = undo
        self._overwrite = overwrite

    def place_settings(self, place: Path, existing: tuple[Path, ...]) -> bool:
        """Return whether they were written. It is all or none, since two sets may not mix."""
        held = sorted(self._extracted.glob(f"{SETTINGS}/*"))
        is_file = place.is_file() or (place.suffix.lower() == ".ini" and not place.is_dir())
        targets = {each: place if is_file else place / _as_ini(each.name) for each in held}
        if existing and not self._overwrite:
            self.kept += dict.fromkeys(to for each, to in targets.items() if not _same(each, to))
            return False
        if is_file and len(held) > 1:
            raise StoreError(f"it has {len(held)} files of settings, so give --config a folder")
        for source, target in targets.items():
            self._make_folder(target.parent, 0o750)
            self._place(source, target)
        return bool(held)

    def place_files(self, places: Mapping[str, Path]) -> None:
        """`places` are those that the settings now name, by `section.key`."""
        for top in sorted(self._extracted.glob(f"{FILES}/*")):
            if top.name not in places:
                self.problems.append(f"Left out {top.name}, which the settings here do not set.")
                continue
            try:
                for source in [top, *sorted(top.rglob("*"))]:
                    self._place(source, places[top.name] / source.relative_to(top))
            except OSError as error:
                if self._overwrite:
                    raise
                self.problems.append(f"Left out {top.name}: {error.filename}: {error.strerror}.")

    def _place(self, source: Path, target: Path) -> None:
        if source.is_dir():
            self._make_folder(target)
        elif not os.path.lexists(target):
            self._make_folder(target.parent)
            _copy(source, target, source.stat().st_mode, target.parent.stat())
            self._undo.callback(target.unlink)
            self.written.append(target)
        elif _same(source, target):
            return
        elif self._overwrite:
            self._replace(source, target.resolve())
        else:
            self.kept.append(target)

    def _replace(self, source: Path, target: Path) -> None:
        old, before = self._extracted / f"replaced-{len(self.replaced)}", target.stat()
        shutil.copy(target, old)
        self.replaced[source.relative_to(self._extracted).as_posix()] = old
        _copy(source, target, before.st_mode, before)
        self._undo.callback(_copy, old, target, before.st_mode, before)
        self.written.append(target)

    def _make_folder(self, folder: Path, mode: int = 0o755) -> None:
        if not folder.is_dir():
            self._make_folder(folder.parent)
            folder.mkdir(mode)
            _give(folder, folder.parent.stat())
            self._undo.callback(_remove_if_empty, folder)


def _as_ini(name: str) -> str:
    """`--config` takes a file of any name, but in a folder only ini files are read."""
    return name if name.lower().endswith(".ini") else f"{name}.ini"


def _same(source: Path, target: Path) -> bool:
    return target.is_file() and cmp(source, target, shallow=False)


def _copy(source: Path, target: Path, mode: int, owner: os.stat_result) -> None:
    with source.open("rb") as old, backups.whole_file(target) as new:
        shutil.copyfileobj(old, new)
    target.chmod(mode)
    _give(target, owner)


def _give(path: Path, owner: os.stat_result) -> None:
    """What root makes must stay within the reach of the daemon's user."""
    if os.name == "posix" and os.geteuid() == 0:
        os.chown(path, owner.st_uid, owner.st_gid)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()

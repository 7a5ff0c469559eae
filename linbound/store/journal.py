"""Saved rooms, in a folder of files that are only ever appended to.

A file is a heading and then records, each after its length and CRC-32. A record replaces one
room's state and the end of its match's log. Reading stops at the first that is torn.
"""

import os
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from math import inf
from pathlib import Path
from typing import BinaryIO, NamedTuple

from linbound.store.backups import remove_abandoned, sync_folder, whole_file

FOLDER = "rooms"

_WHOLE = b"linbound rooms 1 whole\n"  # It replaces all earlier files.
_CHANGES = b"linbound rooms 1 later\n"
_FRAME = struct.Struct("!II")
_RECORD = struct.Struct("!QII")
_LEAST_TO_COMPACT = 2 * 2**20
_GROWTH_TO_COMPACT = 4
_ROOMS_SINCE_BACKUP = 10_000  # A guess: the other machine may have played on.


class RoomUpdate(NamedTuple):
    """The log is cut at `log_offset`, and `log_tail` is added. An empty state deletes the room.

    In a cluster, another world may take the room over for one of its `players`.
    """

    number: int
    state: bytes = b""
    log_offset: int = 0
    log_tail: bytes = b""
    players: Sequence[int] = ()


class StoredRoom(NamedTuple):
    state: bytes
    log: bytearray


@dataclass
class Contents:
    """`last_number` is the highest that any room has had."""

    rooms: dict[int, StoredRoom] = field(default_factory=dict)
    last_number: int = 0
    unreadable: list[Path] = field(default_factory=list)

    def apply(self, update: RoomUpdate) -> None:
        number, state, offset, tail, _ = update
        self.last_number = max(self.last_number, number)
        earlier = self.rooms.pop(number, None)
        if state:
            log = earlier.log if earlier else bytearray()
            log[offset:] = tail
            self.rooms[number] = StoredRoom(state, log)


class Journal:
    """`append` only copies to the kernel's cache, which outlives the process.

    All that waits for the disk is in the job that `upkeep` returns. Methods raise OSError.
    """

    def __init__(self, state_dir: Path) -> None:
        self._folder = state_dir / FOLDER
        self._index = 1
        self._file: int | None = None
        self._size = 0
        self._compact_at = _LEAST_TO_COMPACT

    def load(self) -> Contents:
        """Read what is there. It blocks, and comes before all else."""
        files = self._files()
        if files:
            self._index, self._compact_at = int(files[-1].stem) + 1, 0
        return _read(files)

    def append(self, updates: Iterable[RoomUpdate]) -> None:
        data = b"".join(map(_encode, updates))
        if self._file is None:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            self._file = os.open(self._path(self._index), os.O_WRONLY | os.O_CREAT, 0o600)
        data = data if self._size else _CHANGES + data
        written = 0
        try:
            while written < len(data):
                written += os.write(self._file, data[written:])
        except OSError:
            with suppress(OSError):
                os.ftruncate(self._file, os.lseek(self._file, self._size, os.SEEK_SET))
            raise
        self._size += written

    def upkeep(self, last: bool = False) -> Callable[[], None]:
        """Return a job for a thread, which syncs what was appended. Run these one at a time."""
        file = self._file
        if not last and self._size < self._compact_at:
            return partial(self._sync, file)
        self._file, self._size, self._index = None, 0, self._index + 1
        self._compact_at = max(self._compact_at, _LEAST_TO_COMPACT)
        return partial(self._compact, file, self._index - 1)

    def last_number(self) -> int:
        """It blocks, and may be called while another process writes."""
        try:
            return _read(self._files()).last_number
        except FileNotFoundError:  # The files were compacted meanwhile.
            return _read(self._files()).last_number

    def forget_rooms(self, last_elsewhere: int = 0) -> None:
        """For when the database is replaced, and its accounts with it. It blocks.

        `last_elsewhere` is the last number that the new database's server had given at the time.
        """
        if (last_number := self.load().last_number) < last_elsewhere:
            last_number = last_elsewhere + _ROOMS_SINCE_BACKUP
        if last_number:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            self._replace_up_to(self._index, Contents(last_number=last_number))

    def close(self) -> None:
        """Let go of the open file without syncing it."""
        if self._file is not None:
            os.close(self._file)
            self._file = None

    def _sync(self, file: int | None) -> None:
        if file is not None:
            os.fsync(file)
            sync_folder(self._folder)

    def _compact(self, file: int | None, index: int) -> None:
        try:
            self._sync(file)
        finally:
            if file is not None:
                os.close(file)
        if files := [each for each in self._files() if int(each.stem) <= index]:
            self._replace_up_to(index, _read(files))

    def _replace_up_to(self, index: int, contents: Contents) -> None:
        remove_abandoned(self._folder, now=inf)  # Nobody else writes here.
        with whole_file(self._path(index)) as file:
            file.write(_WHOLE + _encode(RoomUpdate(contents.last_number)))
            for number, (state, log) in contents.rooms.items():
                file.write(_encode(RoomUpdate(number, state, 0, bytes(log))))
            self._compact_at = max(_LEAST_TO_COMPACT, _GROWTH_TO_COMPACT * file.tell())
        for path in self._files():
            if path in contents.unreadable and path != self._path(index):
                path.replace(path.with_suffix(".unreadable"))
            elif int(path.stem) < index:
                path.unlink()

    def _files(self) -> list[Path]:
        return sorted(self._folder.glob(f"{'[0-9]' * 12}.journal"))

    def _path(self, index: int) -> Path:
        return self._folder / f"{index:012}.journal"


def _encode(update: RoomUpdate) -> bytes:
    number, state, offset, tail, _ = update
    record = _RECORD.pack(number, len(state), offset) + state + tail
    return _FRAME.pack(len(record), zlib.crc32(record)) + record


def _read(files: Iterable[Path]) -> Contents:
    contents = Contents()
    for path in files:
        with path.open("rb") as file:
            heading = file.read(len(_CHANGES))
            if heading == _WHOLE:
                contents.rooms.clear()
            elif heading != _CHANGES:
                contents.unreadable += [path] if heading.strip(b"\0") else []
                continue
            for update in _records(file):
                contents.apply(update)
    return contents


def _records(file: BinaryIO) -> Iterator[RoomUpdate]:
    """One at a time, since a file is several times the size of what is live in it."""
    file_size = os.fstat(file.fileno()).st_size
    while len(frame := file.read(_FRAME.size)) == _FRAME.size:
        size, checksum = _FRAME.unpack(frame)
        record = file.read(min(size, file_size))
        if len(record) < _RECORD.size or zlib.crc32(record) != checksum:
            return
        number, state_size, offset = _RECORD.unpack_from(record)
        end = _RECORD.size + state_size
        yield RoomUpdate(number, record[_RECORD.size : end], offset, record[end:])

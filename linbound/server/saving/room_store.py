"""Where a world keeps its rooms."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from typing import Protocol

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from linbound.net.timers import PendingCall
from linbound.runtime.workers import Runner
from linbound.store.journal import Contents, Journal, RoomUpdate, StoredRoom

SYNC_SECONDS = 1
_SKIPPED_NUMBERS = 100  # A power cut may have cost the record of the last few rooms.


class RoomStore(Protocol):
    def load(self) -> dict[int, StoredRoom]:
        """Return the rooms of the last run. It may block, and is called before anyone is served."""

    def new_number(self) -> int:
        """A number that no room has had."""

    def save(self, updates: Sequence[RoomUpdate]) -> Deferred[set[int]] | None:
        """Keep these against a kill at once or raise OSError, or else return a Deferred.

        That gives the rooms which were not saved, because another world has taken them over.
        """

    def note(self, update: RoomUpdate) -> None:
        """Save an update if that is possible. Losing it does no harm."""

    def close(self) -> None:
        """Hand the last writes to the worker, without waiting for them."""


class LocalRoomStore:
    """A journal that is synced within a second of each change. `worker` must have one thread."""

    _log = Logger()

    def __init__(self, clock: IReactorTime, journal: Journal, worker: Runner) -> None:
        self._journal = journal
        self._worker = worker
        self._numbers = count(1)
        self._sync = PendingCall(clock)
        self._syncing = False
        self._complained = False

    def load(self) -> dict[int, StoredRoom]:
        try:
            contents = self._journal.load()
        except OSError as error:
            self._log.error("Cannot read the saved rooms: {error}", error=error)
            contents = Contents()
        for path in contents.unreadable:
            self._log.error("Cannot read the saved rooms in {path}", path=str(path))
        if contents.last_number:
            self._numbers = count(contents.last_number + _SKIPPED_NUMBERS)
        return contents.rooms

    def new_number(self) -> int:
        return next(self._numbers)

    def save(self, updates: Sequence[RoomUpdate]) -> None:
        self._journal.append(updates)
        if not self._sync.active():
            self._sync.start(SYNC_SECONDS, self._sync_now)

    def note(self, update: RoomUpdate) -> None:
        with suppress(OSError):
            self.save([update])

    def close(self) -> None:
        self._sync.cancel()
        self._worker.run(self._journal.upkeep(last=True)).addBoth(self._synced)

    def _sync_now(self) -> None:
        if self._syncing:
            self._sync.start(SYNC_SECONDS, self._sync_now)
        else:
            self._syncing = True
            self._worker.run(self._journal.upkeep()).addBoth(self._synced)

    def _synced(self, outcome: Failure | None) -> None:
        if outcome is not None and not self._complained:
            self._log.error("Cannot sync the saved rooms: {cause}", cause=outcome.getErrorMessage())
        self._syncing, self._complained = False, outcome is not None

"""A world's rooms, kept where the other worlds can reach them."""

from collections import deque
from collections.abc import Callable, Collection, Sequence
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection as Transaction
from twisted.internet.defer import Deferred

from linbound.runtime.workers import Runner
from linbound.store import shared_rooms
from linbound.store.database import Database
from linbound.store.journal import RoomUpdate, StoredRoom
from linbound.store.shared_rooms import Keeper, Orphan
from linbound.wire.codes import Refusal, Status

P = ParamSpec("P")
T = TypeVar("T")

_NUMBERS_AT_ONCE = 2000


class SharedRoomStore:
    """Implements `RoomStore`, with a connection of its own, so that no query delays a move.

    Making one blocks, and raises StoreError. It is then given its `worker`, which has one thread.
    """

    worker: Runner

    def __init__(self, keeper: Keeper, database: Database) -> None:
        self._keeper = keeper
        self._database = database
        self._numbers = deque(database.transact(shared_rooms.reserve_numbers, _NUMBERS_AT_ONCE))
        self._own = database.transact(shared_rooms.take_back, keeper)
        self._new: set[int] = set()
        self._is_reserving = False

    def load(self) -> dict[int, StoredRoom]:
        own, self._own = self._own, {}
        return own

    def new_number(self) -> int:
        if len(self._numbers) < _NUMBERS_AT_ONCE // 2 and not self._is_reserving:
            self._is_reserving = True
            reserving = self._transact(shared_rooms.reserve_numbers, _NUMBERS_AT_ONCE)
            reserving.addErrback(lambda _: ()).addCallback(self._reserved)
        if not self._numbers:
            raise Refusal(Status.BUSY, "No room can be made just now; try again in a moment.")
        self._new.add(self._numbers[0])
        return self._numbers.popleft()

    def save(self, updates: Sequence[RoomUpdate]) -> Deferred[set[int]]:
        def saved(lost: set[int]) -> set[int]:
            self._new -= new
            return lost

        new = self._new.intersection(each.number for each in updates)
        return self._transact(shared_rooms.save, self._keeper, updates, new).addCallback(saved)

    def note(self, update: RoomUpdate) -> None:
        if not update.state:  # A count of attempts would be written too late to matter.
            self.save([update]).addErrback(lambda _: None)

    def orphans(self, living_worlds: Collection[str]) -> Deferred[dict[int, Orphan]]:
        return self._transact(shared_rooms.orphans, living_worlds)

    def adopt(self, number: int, orphan: Orphan) -> Deferred[dict[int, StoredRoom]]:
        return self._transact(shared_rooms.adopt, self._keeper, number, orphan.run)

    def close(self) -> None:
        self.worker.run(self._database.close)

    def _reserved(self, numbers: Sequence[int]) -> None:
        self._is_reserving = False
        self._numbers += numbers

    def _transact(
        self, function: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> Deferred[T]:
        return self.worker.run(lambda: self._database.transact(function, *args, **kwargs))

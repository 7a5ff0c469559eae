"""Writes each change to a room before anyone is told of it."""

from collections.abc import Callable, Collection, Iterable

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from linbound.net.timers import PendingCall
from linbound.server.matches.matches import Matches
from linbound.server.rooms.room import Room
from linbound.server.saving.documents import describe_room, encode_room
from linbound.server.saving.room_store import RoomStore
from linbound.server.sessions.outgoing import Outgoing
from linbound.server.signal import Signal
from linbound.store.journal import RoomUpdate

RETRY_SECONDS = 1
LONGEST_HOLD_SECONDS = 1


class RoomSaver:
    """What a room's members are to be sent is held until its write is done.

    While the store fails or is slow, nothing is held: play goes on, and the rooms are saved later.
    """

    _log = Logger()

    def __init__(
        self, clock: IReactorTime, outgoing: Outgoing, store: RoomStore, matches: Matches
    ) -> None:
        self.on_lost = Signal[[Room]]()
        """Another world has taken a room over. Its members are still held."""
        self._outgoing = outgoing
        self._store = store
        self._matches = matches
        self._changed: dict[Room, None] = {}
        self._writing: dict[Room, None] = {}
        self._afterwards: dict[Room, Callable[[], None]] = {}
        self._retry = PendingCall(clock)
        self._hold_ends = PendingCall(clock)
        self._failing = False
        self._stopped = False

    def note_change(self, room: Room) -> None:
        self._changed[room] = None
        self._outgoing.before_sending(self.save)

    def after_saving(self, room: Room, go_on: Callable[[], None]) -> None:
        """Call `go_on` when a room that has changed is no longer held, unless it is lost."""
        if self._failing or self._stopped:
            go_on()
        else:
            self._afterwards[room] = go_on
            self.save()

    def save(self) -> None:
        """Write all that has changed, as soon as the store can take it."""
        while self._changed and not (self._writing or self._retry.active() or self._stopped):
            self._write()
        if self._writing and not self._failing:
            for room in self._changed:
                self._outgoing.hold(room.audience)

    def stop(self) -> None:
        self._retry.cancel()
        self.save()
        self._stopped = True
        self._retry.cancel()
        self._hold_ends.cancel()
        self._store.close()

    def _write(self) -> None:
        self._writing, self._changed = self._changed, {}
        try:
            writing = self._store.save(list(filter(None, map(self._update_of, self._writing))))
        except OSError as error:
            self._failed(str(error))
            return
        if writing is None:
            self._written(())
            return
        if not self._failing:
            self._hold_ends.start(LONGEST_HOLD_SECONDS, self._stop_holding, "the database is slow")
            for room in self._writing:
                self._outgoing.hold(room.audience)
        writing.addCallbacks(self._written, self._refused).addCallback(lambda _: self.save())

    def _update_of(self, room: Room) -> RoomUpdate | None:
        hosted = self._matches.in_room(room)
        if room.closed and hosted is None:
            return RoomUpdate(room.number)
        try:
            saved = describe_room(room, hosted)
            state = encode_room(saved)
        except Exception as error:
            if hosted is None or hosted.result is not None:
                self._matches.monitor.failed(room.game, "none", error)
            else:
                hosted.fail(error)
            return None
        offset, tail = hosted.log.take_changes() if hosted else (0, b"")
        players = () if hosted and hosted.result else saved.players
        return RoomUpdate(room.number, state, offset, tail, players)

    def _written(self, lost: Collection[int]) -> None:
        rooms = self._writing
        for room in [each for each in rooms if each.number in lost] if lost else ():
            self._afterwards.pop(room, None)
            self._outgoing.hold(room.audience)
            self.on_lost(room)
        self._writing = {}
        if self._failing:
            self._failing = False
            self._log.info("Rooms are being saved again")
        self._release(room for room in rooms if room not in self._changed)

    def _refused(self, failure: Failure) -> None:
        self._failed(failure.getErrorMessage())

    def _failed(self, cause: str) -> None:
        rooms, self._writing = self._writing, {}
        for room in rooms:
            if hosted := self._matches.in_room(room):
                hosted.log.untake_changes()
        self._changed |= rooms
        if not self._stopped:
            self._retry.start(RETRY_SECONDS, self.save)
        self._stop_holding(cause)

    def _stop_holding(self, cause: str) -> None:
        if not self._failing:
            self._failing = True
            self._log.error("Cannot save rooms, and will keep trying: {cause}", cause=cause)
        self._release(list(self._afterwards))

    def _release(self, rooms: Iterable[Room]) -> None:
        """Let go of every connection. The next `save` holds those of rooms that are unsaved."""
        self._hold_ends.cancel()
        self._outgoing.release()
        for room in rooms if self._afterwards else ():
            if go_on := self._afterwards.pop(room, None):
                go_on()

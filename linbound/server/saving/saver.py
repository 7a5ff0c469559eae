"""Writes each change to a room before anyone is told of it."""

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from linbound.net.timers import PendingCall
from linbound.server.matches.matches import Matches
from linbound.server.rooms.room import Room
from linbound.server.saving.documents import describe_room, encode_room
from linbound.server.saving.room_store import RoomStore
from linbound.server.sessions.outgoing import Outgoing
from linbound.store.journal import RoomUpdate

RETRY_SECONDS = 1


class RoomSaver:
    """While the store fails, play goes on, and the rooms that changed wait to be saved."""

    _log = Logger()

    def __init__(
        self, clock: IReactorTime, outgoing: Outgoing, store: RoomStore, matches: Matches
    ) -> None:
        self._outgoing = outgoing
        self._store = store
        self._matches = matches
        self._changed: dict[Room, None] = {}
        self._retry = PendingCall(clock)
        self._failing = False
        self._stopped = False

    def note_change(self, room: Room) -> None:
        self._changed[room] = None
        if not self._retry.active() and not self._stopped:
            self._outgoing.before_sending(self.save)

    def save(self) -> None:
        """Write all that has changed, unless the store has just failed."""
        while self._changed and not self._retry.active() and not self._stopped:
            rooms, self._changed = self._changed, {}
            try:
                self._store.save([update for room in rooms if (update := self._update_of(room))])
            except OSError as error:
                self._try_later(rooms, error)
            else:
                if self._failing:
                    self._failing = False
                    self._log.info("Rooms are being saved again")

    def stop(self) -> None:
        self._retry.cancel()
        self.save()
        self._retry.cancel()
        self._stopped = True
        self._store.close()

    def _update_of(self, room: Room) -> RoomUpdate | None:
        hosted = self._matches.in_room(room)
        if room.closed and hosted is None:
            return RoomUpdate(room.number)
        try:
            state = encode_room(describe_room(room, hosted))
        except Exception as error:
            if hosted is None or hosted.result is not None:
                self._matches.monitor.failed(room.game, "none", error)
            else:
                hosted.fail(error)
            return None
        return RoomUpdate(room.number, state, *(hosted.log.take_changes() if hosted else ()))

    def _try_later(self, rooms: dict[Room, None], error: OSError) -> None:
        if not self._failing:
            self._failing = True
            self._log.error("Cannot save rooms, and will keep trying: {error}", error=error)
        for room in rooms:
            if hosted := self._matches.in_room(room):
                hosted.log.untake_changes()
        self._changed |= rooms
        self._retry.start(RETRY_SECONDS, self.save)

"""Brings the rooms up to date after a game has reloaded its files."""

from twisted.internet.interfaces import IReactorTime

from linbound.net.timers import PendingCall
from linbound.server.rooms.room import Room
from linbound.server.rooms.rooms import Rooms

_ROOMS_AT_ONCE = 64


class RoomRefresher:
    """Takes a few rooms in each turn of the reactor."""

    def __init__(self, clock: IReactorTime, rooms: Rooms) -> None:
        self._rooms = rooms
        self._waiting: list[Room] = []
        self._next = PendingCall(clock)

    def refresh_all(self) -> None:
        self._waiting = list(self._rooms)
        self._next.start(0, self._refresh_some)

    def stop(self) -> None:
        self._next.cancel()

    def _refresh_some(self) -> None:
        some, self._waiting[-_ROOMS_AT_ONCE:] = self._waiting[-_ROOMS_AT_ONCE:], []
        if self._waiting:
            self._next.start(0, self._refresh_some)
        for room in some:
            if room.match is not None:
                room.changed()  # Its match may now have to save what is no longer on disk.
            elif not room.closed:
                room.refresh()

"""Notices, long before the idle timeout, that a player in a match cannot be reached."""

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

from linbound.lobby.connection import Connection
from linbound.lobby.room import Room

ROLL_CALL_SECONDS = 3


class RollCall:
    """A connection counts as lost if it owed an ack at one call and is silent until the next."""

    def __init__(self, clock: IReactorTime, room: Room) -> None:
        self._room = room
        self._owing: dict[Connection, float] = {}  # With when each was last heard.
        self._calls = LoopingCall(self._call)
        self._calls.clock = clock

    def start(self) -> None:
        self._calls.start(ROLL_CALL_SECONDS, now=False)

    def stop(self) -> None:
        """With nobody checking, everyone who has a connection counts as connected."""
        if self._calls.running:
            self._calls.stop()
            self._owing = {}
            self._call()

    def _call(self) -> None:
        owed, self._owing = self._owing, {}
        for member in self._room.members:
            if member.player is not None:
                connection = member.player.connection
                if connection.outbox:
                    self._owing[connection] = connection.heard_at
                self._room.note_presence(member, owed.get(connection) != connection.heard_at)

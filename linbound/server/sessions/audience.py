"""Connections that hear the same messages."""

from collections.abc import Container, Iterator

from linbound.server.sessions.connection import Connection
from linbound.server.sessions.outgoing import Outgoing


class Audience:
    """Each message is encoded once, and its bytes are shared by every outbox."""

    __slots__ = ("_members", "_outgoing", "roster")

    def __init__(self, outgoing: Outgoing) -> None:
        self._outgoing = outgoing
        self._members: dict[Connection, None] = {}
        self.roster: tuple[int, ...] = ()  # What `take_roster` returned, while that holds.

    def __len__(self) -> int:
        return len(self._members)

    def __iter__(self) -> Iterator[Connection]:
        return iter(self._members)

    def add(self, connection: Connection) -> None:
        self._members[connection] = None
        self.roster = ()

    def discard(self, connection: Connection) -> None:
        self._members.pop(connection, None)
        self.roster = ()

    def take_roster(self) -> tuple[int, ...]:
        """The members' account ids."""
        self.roster = tuple([each.account_id for each in self._members])
        return self.roster

    def send(self, payload: bytes, but: Connection | None = None) -> None:
        """Queue a message for everyone, or for all but one."""
        for connection in self._members:
            if connection is not but:
                connection.outbox.append(payload)
        self._outgoing.add_all(self._members)

    def send_except(self, payload: bytes, skipped: Container[Connection]) -> None:
        """Queue a message for all but some."""
        for connection in self._members:
            if connection not in skipped:
                connection.outbox.append(payload)
        self._outgoing.add_all(self._members)

    def relay(self, payload: bytes, cause: Connection) -> None:
        """Queue a message for everyone, ending the request that caused it with its own copy."""
        self.send(payload, cause)
        cause.reply(payload)

"""The limits on a player's input to a real-time match."""

from linbound.net.limits import TokenBucket
from linbound.server.sessions.connection import Connection

INPUTS_PER_SECOND = 120


class InputLane:
    """One connection's inputs, which count against no other limit."""

    __slots__ = ("_last_number", "allowed", "connection")

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.allowed = TokenBucket(INPUTS_PER_SECOND, INPUTS_PER_SECOND)
        self._last_number = 0

    def is_latest(self, number: int) -> bool:
        """Whether an input that may have been overtaken or doubled is newer than all before it."""
        if number <= self._last_number:
            return False
        self._last_number = number
        return True

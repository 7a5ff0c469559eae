"""The matches under way, and waiting for the last of them."""

from twisted.internet.defer import Deferred


class Matches:
    """Counts each match from its start until its result is on disk, even if its room has gone."""

    def __init__(self) -> None:
        self._ids: set[str] = set()
        self._waiters: list[Deferred[None]] = []

    def __len__(self) -> int:
        return len(self._ids)

    def began(self, match_id: str) -> None:
        self._ids.add(match_id)

    def settled(self, match_id: str) -> None:
        self._ids.discard(match_id)
        self._wake()

    def when_none(self) -> Deferred[None]:
        """Fires once no match is left, which may be now."""
        self._waiters.append(waiter := Deferred[None]())
        self._wake()
        return waiter

    def _wake(self) -> None:
        while self._waiters and not self._ids:
            self._waiters.pop(0).callback(None)

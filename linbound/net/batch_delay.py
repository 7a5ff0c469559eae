"""Decides when a port should be polled instead of waking for every datagram."""

from typing import Any

from twisted.internet.interfaces import IDelayedCall, IReadDescriptor

_WINDOW = 0.2
_CROWD = 32
_EAGER_DATAGRAMS = 8
_BATCH_TARGET = 192


class BatchDelay:
    """Waking up costs more than handling a datagram, so steady traffic is read in batches.

    Only a crowd is kept waiting, and only while its members each send little: peers that send
    again as soon as they are answered would be slowed down by a delay at every step.
    """

    def __init__(self, longest: float) -> None:
        self.seconds = 0.0
        self.peers: set[object] = set()
        self._longest = longest
        self._datagrams = 0
        self._since = 0.0

    def note_batch(self, datagrams: int, now: float) -> None:
        """Count a batch, whose senders have been added to `peers`, and revise `seconds`."""
        self._datagrams += datagrams
        elapsed = now - self._since
        if elapsed < _WINDOW:
            return
        crowd = len(self.peers)
        if elapsed < 2 * _WINDOW and crowd >= _CROWD and self._datagrams < crowd * _EAGER_DATAGRAMS:
            # Short enough that the smallest usual socket buffer holds what arrives meanwhile.
            self.seconds = min(self._longest, _BATCH_TARGET * elapsed / self._datagrams)
        else:
            self.seconds = 0.0
        self.peers.clear()
        self._datagrams = 0
        self._since = now


class ReadScheduler:
    """Has a reader called whenever something comes, or by a timer while there is a batch delay."""

    def __init__(self, reactor: Any, reader: IReadDescriptor, delay: BatchDelay) -> None:
        self._reactor = reactor
        self._reader = reader
        self._delay = delay
        self._next_poll: IDelayedCall | None = None

    def start(self) -> None:
        """Begin calling the reader."""
        self._reactor.addReader(self._reader)

    def stop(self) -> None:
        """Call the reader no more."""
        self._reactor.removeReader(self._reader)
        next_poll, self._next_poll = self._next_poll, None
        if next_poll is not None:
            next_poll.cancel()

    def batch_ended(self, began: float, drained: bool) -> None:
        """Arrange the next read. One that left something unread is not delayed."""
        was_delayed, self._next_poll = self._next_poll is not None, None
        if self._delay.seconds:
            if not was_delayed:
                self._reactor.removeReader(self._reader)
            left = began + self._delay.seconds - self._reactor.seconds()
            delay = max(left, 0) if drained else 0
            self._next_poll = self._reactor.callLater(delay, self._reader.doRead)
        elif was_delayed:
            self._reactor.addReader(self._reader)

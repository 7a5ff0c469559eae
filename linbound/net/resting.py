"""Decides when a port should be polled instead of waking for every datagram."""

_WINDOW = 0.2
_CROWD = 32
_EAGER_DATAGRAMS = 8
_BATCH_TARGET = 192


class Resting:
    """Waking up costs more than handling a datagram, so steady traffic is read in batches.

    Only a crowd is kept waiting, and only while its members each send little: peers that send
    again as soon as they are answered would be slowed down by a rest, not just delayed.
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

"""Caps and deadlines for the peers that cost memory: DTLS associations and TCP connections."""

from abc import abstractmethod
from collections import Counter

from twisted.internet.interfaces import IReactorTime

from linbound.net.addresses import IPAddress, origin_of
from linbound.net.drops import DropReason, Drops
from linbound.net.limits import TokenBucket, TokenBuckets
from linbound.net.peer import Peer
from linbound.net.timers import Deadlines

HANDSHAKE_SECONDS = 10
QUIET_SECONDS = 30
"""A live client is never silent for this long."""
MAX_HALF_OPEN = 1024
MAX_HALF_OPEN_PER_ADDRESS = 64
_HANDSHAKES_PER_SECOND = 1000  # About half a core, so that play goes on in a flood.
_ON_UDP = "dtls"


class LimitedPeer(Peer):
    """A peer that is closed once it has been silent for `idle_timeout` seconds."""

    __slots__ = ("heard_at", "idle_timeout")

    encrypted = True

    def __init__(self, address: IPAddress, port: int, now: float) -> None:
        super().__init__(address, port)
        self.heard_at = now
        self.idle_timeout: float = HANDSHAKE_SECONDS

    @abstractmethod
    def close(self) -> None:
        """End the association or connection, and leave the limiter."""


class Capacity:
    """The peers that the machine holds. All cost memory, and those on TCP a descriptor too."""

    def __init__(self, most: int) -> None:
        self.most = self.most_on_tcp = most
        self.by_carrier: Counter[str] = Counter()

    @property
    def on_tcp(self) -> int:
        return self.by_carrier.total() - self.by_carrier[_ON_UDP]

    def has_room(self, carrier: str) -> bool:
        has_descriptor = carrier == _ON_UDP or self.on_tcp < self.most_on_tcp
        return has_descriptor and self.by_carrier.total() < self.most


class ConnectionLimiter:
    """Counts encrypted peers, overall and for each address."""

    def __init__(self, clock: IReactorTime, drops: Drops, most: int, per_address: int) -> None:
        self.capacity = Capacity(most)
        self._drops = drops
        self._by_origin: dict[bytes, set[LimitedPeer]] = {}
        self._half_open: dict[LimitedPeer, None] = {}
        self._deadlines = Deadlines(clock, 1, self._expire)
        self._handshakes = TokenBucket(_HANDSHAKES_PER_SECOND, _HANDSHAKES_PER_SECOND / 10)
        self._handshakes_by_origin = TokenBuckets()
        self.limit_addresses(per_address)

    def limit_addresses(self, per_address: int) -> None:
        """Set how many peers one address may have. Those already here stay."""
        self._per_address = per_address
        self._handshakes_by_origin.set_rate(max(per_address / 8, 4), max(per_address, 32))

    def __len__(self) -> int:
        return len(self._deadlines)

    def admit(self, peer: LimitedPeer, now: float) -> bool:
        """Count a peer whose address is proven and whose handshake begins, if there is room."""
        origin = origin_of(peer.address)
        neighbours = self._by_origin.get(origin, set())
        half_open = len(self._half_open.keys() & neighbours)
        if half_open >= MAX_HALF_OPEN_PER_ADDRESS or not (
            self._handshakes_by_origin[origin].take(now) and self._handshakes.take(now)
        ):
            self._drops.count(DropReason.TOO_MANY_HANDSHAKES, peer)
            return False
        if len(neighbours) >= self._per_address:
            # A client that crashed or moved leaves its association behind.
            quietest = min(neighbours, key=lambda each: each.heard_at)
            if now - quietest.heard_at >= QUIET_SECONDS:
                quietest.close()
        if len(neighbours) >= self._per_address or not self.capacity.has_room(peer.carrier):
            self._drops.count(DropReason.TOO_MANY_CONNECTIONS, peer)
            return False
        if len(self._half_open) >= MAX_HALF_OPEN:
            oldest = next(iter(self._half_open))
            self._drops.count(DropReason.TOO_MANY_HANDSHAKES, oldest)
            oldest.close()
        self._by_origin.setdefault(origin, set()).add(peer)
        self.capacity.by_carrier[peer.carrier] += 1
        self._half_open[peer] = None
        self._deadlines.wake_by(peer, now + peer.idle_timeout)
        return True

    def established(self, peer: LimitedPeer, now: float) -> None:
        """A handshake has finished. The carrier raises the idle timeout when data arrives."""
        self._half_open.pop(peer, None)
        peer.heard_at, peer.idle_timeout = now, QUIET_SECONDS

    def remove(self, peer: LimitedPeer) -> None:
        """Forget a peer that was admitted."""
        origin = origin_of(peer.address)
        self._by_origin[origin].remove(peer)
        if not self._by_origin[origin]:
            del self._by_origin[origin]
        self.capacity.by_carrier[peer.carrier] -= 1
        self._half_open.pop(peer, None)
        self._deadlines.cancel(peer)

    def _expire(self, peers: list[LimitedPeer], now: float) -> None:
        for peer in peers:
            if now < peer.heard_at + peer.idle_timeout:
                self._deadlines.wake_by(peer, peer.heard_at + peer.idle_timeout)
                continue
            if peer in self._half_open:
                self._drops.count(DropReason.HANDSHAKE_FAILED, peer, "it took too long")
            peer.close()

"""Who hears the news of which game."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf
from typing import Any

from linbound.config import LimitsSettings
from linbound.net.addresses import origin_of
from linbound.net.drops import DropReason, Drops
from linbound.net.leases import Leases
from linbound.net.limits import Occupancy, TokenBucket
from linbound.net.peer import Peer
from linbound.winter.codec import ALL_GAMES

SUBSCRIPTION_SECONDS = 30
MAX_SUBSCRIPTIONS = 20_000

_BURST_SECONDS = 5
_COPIES_PER_MESSAGE = 1000
_BYTES_PER_COPY = 128  # A longer miss counts as several, or long names would fill the uplink.


@dataclass(eq=False, slots=True)
class _Subscription:
    peer: Peer
    game: bytes
    requests: TokenBucket


_NOBODY: Mapping[Peer, _Subscription] = {}


class WinterAudience:
    """Subscribers, and everyone on the LAN if there is a `broadcast` peer."""

    def __init__(
        self, clock: Any, limits: LimitsSettings, drops: Drops, broadcast: Peer | None = None
    ) -> None:
        self._drops = drops
        self.broadcast = broadcast
        self._rate = limits.messages_per_second
        self._by_game: dict[bytes, dict[Peer, _Subscription]] = {}
        # Twice, because an archer may watch all games and shoot in one.
        self._places = Occupancy(2 * limits.connections_per_address)
        self._leases = Leases(clock, SUBSCRIPTION_SECONDS, self._remove)
        self._copies_left = 0
        self._copies_renewed = -inf

    def __len__(self) -> int:
        return len(self._leases)

    def admit(self, peer: Peer, game: bytes, now: float) -> bool:
        """Begin or renew a subscription for a request, unless a limit refuses the request."""
        subscription = self._by_game.get(game, _NOBODY).get(peer) or self._add(peer, game)
        if subscription is None:
            self._drops.count(DropReason.TOO_MANY_SUBSCRIPTIONS, peer)
            return False
        if not subscription.requests.take(now):
            self._drops.count(DropReason.TOO_FAST, peer)
            return False
        self._leases.renew(subscription, now)
        return True

    def tell(self, game: bytes, datagram: bytes) -> None:
        """Send one copy to each listener."""
        own = self._by_game.get(game, _NOBODY)
        for peer in own:
            peer.send(datagram)
        for peer in self._by_game.get(ALL_GAMES, _NOBODY):
            if peer not in own:
                peer.send(datagram)
        if self.broadcast is not None:
            self.broadcast.send(datagram)

    def tell_miss(self, game: bytes, datagram: bytes, archer: Peer, now: float) -> None:
        """Like `tell`, but in a flood only the archer hears: misses cost archers times archers."""
        if now - self._copies_renewed >= 1:
            self._copies_left, self._copies_renewed = self._rate * _COPIES_PER_MESSAGE, now
        if self._copies_left > 0:
            listeners = len(self._by_game[game]) + len(self._by_game.get(ALL_GAMES, _NOBODY))
            self._copies_left -= listeners * (1 + len(datagram) // _BYTES_PER_COPY)
            self.tell(game, datagram)
            return
        self._drops.count(
            DropReason.TOO_FAST, archer, "other subscribers were not told of this miss"
        )
        archer.send(datagram)
        if self.broadcast is not None:
            self.broadcast.send(datagram)

    def dismiss(self) -> None:
        """End every subscription."""
        for subscribers in list(self._by_game.values()):
            for subscription in list(subscribers.values()):
                self._remove(subscription)

    def _add(self, peer: Peer, game: bytes) -> _Subscription | None:
        if len(self) >= MAX_SUBSCRIPTIONS or not self._places.enter(origin_of(peer.address)):
            return None
        requests = TokenBucket(self._rate, self._rate * _BURST_SECONDS)
        subscription = _Subscription(peer, game, requests)
        self._by_game.setdefault(game, {})[peer] = subscription
        return subscription

    def _remove(self, subscription: _Subscription) -> None:
        subscribers = self._by_game[subscription.game]
        del subscribers[subscription.peer]
        if not subscribers:
            del self._by_game[subscription.game]
        self._places.leave(origin_of(subscription.peer.address))
        self._leases.cancel(subscription)

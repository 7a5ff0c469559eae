"""The server: who is subscribed, whose actions count, and when each board's turn ends."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from twisted.logger import Logger

from linbound.net.addresses import origin_of
from linbound.net.drops import DropReason
from linbound.net.leases import Leases
from linbound.net.limits import Occupancy, TokenBucket, TokenBuckets
from linbound.net.peer import Peer
from linbound.net.timers import Deadlines
from linbound.netgame.arena import REMEMBERED_TURNS, Arena, Subscriber
from linbound.netgame.codec import MAX_PLAYERS, TILES, TIMESTAMPS, Control, DoMessage, decode
from linbound.netgame.rules import EMPTY
from linbound.netgame.settings import NetgameSettings
from linbound.netgame.sync import MAX_AGE, MODES, Sync
from linbound.service import Service, ServiceContext
from linbound.wire.malformed import Malformed

SILENCE_SECONDS = 30
_BURST_SECONDS = 5
_TICKS_A_TURN = 20
# Its multiples spread evenly, so that boards which fill together do not all send together.
_GOLDEN_RATIO = 0.618034
_GREETINGS = (Control.HI.encode(), Control.PLAY.encode())
_TURN_FAILURES = Logger().failureHandler("Could not play a netgame turn")


class NetgameService(Service):
    """Every board of one server. A board that nobody watches stands still and costs nothing."""

    settings_model = NetgameSettings
    page = Path(__file__).parent / "page"
    # A silent client's END must go out before its carrier gives up.
    idle_timeout = SILENCE_SECONDS + 2
    limits_own_rate = True

    def __init__(
        self,
        settings: NetgameSettings,
        context: ServiceContext,
        new_sync: Callable[[], Sync] | None = None,
    ) -> None:
        super().__init__(settings, context)
        clock, limits = context.clock, context.limits
        new_sync = new_sync or partial(MODES[settings.sync], settings.board())
        self.arenas = [Arena(number, new_sync()) for number in range(settings.boards)]
        self.subscribers: dict[Peer, Subscriber] = {}
        self._with_free_ids = set(range(settings.boards))
        self._drops = context.drops
        self._pick_tile = partial(context.random.randrange, TILES)
        self._turn_seconds = settings.turn_ms / 1000
        self._wait_seconds = settings.lockstep_wait_ms / 1000
        self._spectators = 0
        self._max_spectators = settings.max_spectators
        self._requests_per_second = limits.messages_per_second
        per_address = limits.connections_per_address
        self._occupancy = Occupancy(per_address)
        self._arrivals = TokenBuckets(max(per_address / 8, 4), max(2 * per_address, 32))
        tick = self._turn_seconds / _TICKS_A_TURN
        self._turns = Deadlines(clock, tick, self._turns_due)
        self._leases = Leases(clock, SILENCE_SECONDS, self._end)
        self._stopped = False

    def datagram_received(self, peer: Peer, datagram: bytes, now: float) -> None:
        try:
            message = decode(datagram)
        except Malformed as error:
            self._drops.count(DropReason.MALFORMED, peer, str(error))
            return
        if isinstance(message, DoMessage):
            self._do(peer, message, now)
        elif message is Control.HI or message is Control.PLAY:
            self._greet(peer, message is Control.PLAY, now)
        elif message is Control.BYE:
            self._end(peer)
        else:  # Never answered, or two servers could be made to keep each other busy.
            self._drops.count(DropReason.UNEXPECTED, peer, "only servers send that")

    def plaintext_refused(self, peer: Peer, datagram: bytes) -> None:
        if datagram in _GREETINGS:
            peer.send(Control.END.encode())

    def client_count(self) -> int:
        return len(self.subscribers)

    def stop(self) -> None:
        """Send everyone END, and admit nobody else."""
        self._stopped = True
        for peer in list(self.subscribers):
            self._end(peer)
        for arena in self.arenas:
            self._turns.cancel(arena)

    def _do(self, peer: Peer, message: DoMessage, now: float) -> None:
        timestamp, player, action = message
        subscriber = self.subscribers.get(peer)
        if subscriber is None or subscriber.player != player:
            self._drops.count(DropReason.WRONG_PLAYER, peer)
            return
        self._leases.renew(peer, now)
        arena = subscriber.arena
        sync = arena.sync
        age = (sync.turn - timestamp) % TIMESTAMPS  # The future looks very old.
        turn = sync.turn - age
        if age > MAX_AGE or turn < subscriber.seated_in:
            self._drops.count(DropReason.OUT_OF_TIME, peer)
        elif subscriber.acted_in[turn % REMEMBERED_TURNS] == turn:
            self._drops.count(DropReason.DUPLICATE, peer)
        elif sync.submit(player, turn, action) is None:
            self._drops.count(DropReason.OUT_OF_TIME, peer, "its turn has been played")
        else:
            subscriber.acted_in[turn % REMEMBERED_TURNS] = turn
            if arena.stalled and not sync.awaited():
                self._turns.wake_by(arena, now)

    def _greet(self, peer: Peer, wants_to_play: bool, now: float) -> None:
        subscriber = self.subscribers.get(peer) or self._subscribe(peer, now)
        if subscriber is None:
            peer.send(Control.END.encode())
            return
        self._leases.renew(peer, now)
        if wants_to_play:
            if subscriber.requests.take(now):
                peer.send(self._play(subscriber, now))
            else:
                self._drops.count(DropReason.TOO_FAST, peer)
        # Checked last, so that spectators cannot keep a player from a free id.
        if self._spectators > self._max_spectators:
            self._drops.count(DropReason.TOO_MANY_SUBSCRIPTIONS, peer, "max_spectators")
            self._end(peer)

    def _subscribe(self, peer: Peer, now: float) -> Subscriber | None:
        origin = origin_of(peer.address)
        if self._stopped:
            return None
        if not self._arrivals[origin].take(now):
            self._drops.count(DropReason.TOO_FAST, peer, "subscriptions from its address")
            return None
        if not self._occupancy.enter(origin):
            self._drops.count(DropReason.TOO_MANY_SUBSCRIPTIONS, peer, "connections_per_address")
            return None
        rate = self._requests_per_second
        subscriber = Subscriber(peer, self.arenas[0], TokenBucket(rate, rate * _BURST_SECONDS))
        self.subscribers[peer] = subscriber
        self._spectators += 1
        self._enter(subscriber, now)
        return subscriber

    def _play(self, subscriber: Subscriber, now: float) -> bytes:
        if subscriber.player is None:
            if not self._with_free_ids:
                return Control.FULLPLAYERS.encode()
            self._seat(subscriber, now)
        player = subscriber.player
        place = None if player is None else subscriber.arena.place(player, self._pick_tile)
        return (place or Control.FULLBOARD).encode()

    def _seat(self, subscriber: Subscriber, now: float) -> None:
        candidates = (self.arenas[number] for number in sorted(self._with_free_ids))
        arena = next((each for each in candidates if EMPTY in each.sync.board), None)
        if arena is None:
            return
        if arena is not subscriber.arena:
            self._leave(subscriber)
            subscriber.arena = arena
            self._enter(subscriber, now)
        arena.seat(subscriber)
        self._spectators -= 1
        if len(arena.holders) == MAX_PLAYERS:
            self._with_free_ids.remove(arena.number)

    def _enter(self, subscriber: Subscriber, now: float) -> None:
        arena = subscriber.arena
        if not arena.running:
            arena.running = True
            arena.due = now + self._turn_seconds * (1 - arena.number * _GOLDEN_RATIO % 1)
            self._turns.wake_by(arena, arena.due)
        arena.audience[subscriber.peer] = subscriber

    def _leave(self, subscriber: Subscriber) -> None:
        arena = subscriber.arena
        del arena.audience[subscriber.peer]
        if arena.stalled and subscriber.player is not None:
            self._turns.wake_by(arena, arena.due)  # It may have been waiting for this one.

    def _end(self, peer: Peer) -> None:
        peer.send(Control.END.encode())
        subscriber = self.subscribers.pop(peer, None)
        if subscriber is None:
            return
        self._leave(subscriber)
        self._leases.cancel(peer)
        self._occupancy.leave(origin_of(peer.address))
        if subscriber.player is None:
            self._spectators -= 1
        else:
            subscriber.arena.unseat(subscriber.player)
            self._with_free_ids.add(subscriber.arena.number)

    def _turns_due(self, arenas: list[Arena], now: float) -> None:
        for arena in arenas:
            with _TURN_FAILURES:
                if not self._wait(arena, now):
                    self._advance(arena, now)

    def _wait(self, arena: Arena, now: float) -> bool:
        """Put the turn off if it awaits players, and remind them with its STATE."""
        deadline = arena.due + self._wait_seconds
        awaited = arena.sync.awaited()
        if not awaited or now >= deadline:
            return False
        arena.stalled = True
        self._turns.wake_by(arena, min(now + self._turn_seconds, deadline))
        for player in awaited:
            arena.holders[player].send(arena.state())
        return True

    def _advance(self, arena: Arena, now: float) -> None:
        arena.due += self._turn_seconds
        if arena.stalled or arena.due <= now:  # Lost time is not made up with hurried turns.
            arena.due, arena.stalled = now + self._turn_seconds, False
        # Only here does a board stop, so that comings and goings cannot pile up in one turn.
        arena.running = bool(arena.audience)
        if arena.running:
            self._turns.wake_by(arena, arena.due)
        arena.sync.advance()
        state = arena.state()
        for peer in list(arena.audience):
            if peer.closed:
                self._end(peer)
            else:
                peer.send(state)

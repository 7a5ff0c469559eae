"""One board, and the clients who play on it or watch it."""

from collections.abc import Callable

from linbound.net.limits import TokenBucket
from linbound.net.peer import Peer
from linbound.netgame import rules
from linbound.netgame.codec import MAX_PLAYERS, TIMESTAMPS, PlaceMessage, StateMessage
from linbound.netgame.sync import MAX_AGE, Sync

REMEMBERED_TURNS = MAX_AGE + 1


class Subscriber:
    """A client. It is a spectator unless it holds an id."""

    __slots__ = ("acted_in", "arena", "peer", "player", "requests", "seated_in")

    def __init__(self, peer: Peer, arena: "Arena", requests: TokenBucket) -> None:
        self.peer = peer
        self.arena = arena
        self.requests = requests
        self.player: int | None = None
        self.seated_in = 0
        # A ring of the turns for which a DO has counted.
        self.acted_in = [-1] * REMEMBERED_TURNS


class Arena:
    """`due` is when the turn should end, and `stalled` whether it is waiting beyond that."""

    def __init__(self, number: int, sync: Sync) -> None:
        self.number = number
        self.sync = sync
        self.audience: dict[Peer, Subscriber] = {}
        self.holders: dict[int, Peer] = {}
        self.running = False
        self.due = 0.0
        self.stalled = False

    def seat(self, subscriber: Subscriber) -> None:
        """Give a subscriber the lowest free id."""
        subscriber.player = min(range(MAX_PLAYERS) - self.holders.keys())
        subscriber.seated_in = self.sync.turn
        self.holders[subscriber.player] = subscriber.peer

    def unseat(self, player: int) -> None:
        del self.holders[player]
        self.sync.remove(player)

    def place(self, player: int, pick_tile: Callable[[], int]) -> PlaceMessage | None:
        """Where a player stands, once spawned if it was dead. None if no tile is free."""
        position = rules.locate(self.sync.board, player)
        if position is None and rules.EMPTY in self.sync.board:
            self.sync.spawn(player, pick_tile())
            position = rules.locate(self.sync.board, player)
        return None if position is None else PlaceMessage(player, position)

    def state(self) -> bytes:
        return StateMessage(self.sync.turn % TIMESTAMPS, self.sync.board).encode()

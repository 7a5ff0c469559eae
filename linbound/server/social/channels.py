"""Lobby chat channels, and messages to the whole server."""

from collections.abc import Container

from twisted.internet.interfaces import IDelayedCall, IReactorTime

from linbound.server.sessions.audience import Audience
from linbound.server.sessions.connection import Connection
from linbound.server.sessions.logins import Player
from linbound.server.sessions.outgoing import Outgoing

CHANNEL_SIZE = 100
MAX_ANNOUNCEMENTS = 32


class Channels:
    """Puts each player in one channel of limited size, so that lobby chat has a bounded cost."""

    def __init__(self, clock: IReactorTime, outgoing: Outgoing) -> None:
        self._clock = clock
        self._outgoing = outgoing
        self.channel_of: dict[Connection, Audience] = {}
        self._all: dict[Audience, None] = {}
        self._with_space: dict[Audience, None] = {}
        self._next_round: list[tuple[bytes, Container[Connection]]] = []
        self._this_round: list[tuple[bytes, Container[Connection]]] = []
        self._unreached: list[Audience] = []
        self._call: IDelayedCall | None = None

    def join(self, player: Player) -> None:
        """Put a player in a channel that has space."""
        if not self._with_space:
            self._with_space[Audience(self._outgoing)] = None
        channel = self.channel_of[player.connection] = next(iter(self._with_space))
        self._all[channel] = None
        channel.add(player.connection)
        if len(channel) >= CHANNEL_SIZE:
            del self._with_space[channel]

    def leave(self, player: Player, *_: object) -> None:
        channel = self.channel_of.pop(player.connection)
        channel.discard(player.connection)
        self._with_space[channel] = None
        if not channel:
            del self._all[channel], self._with_space[channel]

    @property
    def is_backed_up(self) -> bool:
        """Whether so much is waiting to go to everyone that chat should not add to it."""
        return len(self._next_round) >= MAX_ANNOUNCEMENTS

    def send_to_all(self, payload: bytes, skipped: Container[Connection]) -> None:
        """Send to all but some, one channel in each turn of the reactor."""
        self._next_round.append((payload, skipped))
        if self._call is None:
            self._reach_next_channel()

    def stop(self) -> None:
        """Give up on announcements that are under way."""
        if self._call is not None:
            self._call.cancel()

    def _reach_next_channel(self) -> None:
        self._call = None
        if not self._unreached:
            self._this_round, self._next_round = self._next_round, []
            self._unreached = list(self._all)
        if self._unreached:
            channel = self._unreached.pop()
            for payload, skipped in self._this_round:
                channel.send_except(payload, skipped)
        if self._unreached or self._next_round:
            self._call = self._clock.callLater(0, self._reach_next_channel)
        else:
            self._this_round = []

"""Decides when connections transmit, so that each gets one datagram for many messages."""

from collections.abc import Callable
from math import inf

from twisted.internet.interfaces import IDelayedCall, IReactorTime

from linbound.net.peer import Peer
from linbound.net.timers import Deadlines
from linbound.server.sessions.connection import Connection
from linbound.wire.codes import CloseReason
from linbound.wire.vitals import Vitals

_TIMER_RESOLUTION = 0.01


class Outgoing:
    """The connections that have something to send, now or at a deadline.

    `on_unacked` hears of one whose deadline has passed with messages still to be acked.
    """

    def __init__(
        self,
        clock: IReactorTime,
        vitals: Vitals,
        close: Callable[[Connection, CloseReason], None],
        on_unacked: Callable[[Connection, float], None],
    ) -> None:
        self._clock = clock
        self._close = close
        self._on_unacked = on_unacked
        self.vitals = vitals
        self._deadlines = Deadlines(clock, _TIMER_RESOLUTION, self._deadlines_passed)
        self._call: IDelayedCall | None = None
        self._waiting: dict[Connection, None] = {}
        # Set by whoever promises to call `flush`, which saves a reactor timer.
        self.flush_promised = False

    def add(self, connection: Connection) -> None:
        """Have a connection transmit before the reactor next sleeps."""
        self._waiting[connection] = None
        if not self.flush_promised:
            self._flush_soon()

    def add_all(self, connections: dict[Connection, None]) -> None:
        """Like `add`, for many."""
        self._waiting.update(connections)
        if not self.flush_promised:
            self._flush_soon()

    def settle(self, connection: Connection) -> None:
        """All that a connection sent has been acked: spare it a wake-up, unless it owes an ack."""
        if not connection.channel.owes_ack:
            connection.channel.deadline = inf
            self._deadlines.cancel(connection)

    def forget(self, connection: Connection) -> None:
        """Drop the timer of a connection that has closed."""
        self._deadlines.cancel(connection)

    def flush(self, now: float = -inf) -> None:
        """Transmit for every connection that is waiting."""
        now = max(now, self._clock.seconds())
        sent = 0
        try:
            while self._waiting:  # Closing one connection gives others news.
                # Making all before sending any keeps each job's code in the processor's caches.
                for peer, datagrams in self._transmit(now):
                    for datagram in datagrams:
                        peer.send(datagram)
                        sent += 1
        finally:
            self.vitals.datagrams_out += sent
            self.flush_promised = False
            if self._call is not None and self._call.active():
                self._call.cancel()
            self._call = None

    def _transmit(self, now: float) -> list[tuple[Peer, list[bytes]]]:
        waiting, self._waiting = self._waiting, {}
        wake_by, due = self._deadlines.wake_by, []
        for connection in waiting:
            if connection.closed:
                continue
            channel = connection.channel
            if reason := channel.reason_to_close():
                self._close(connection, reason)
                continue
            armed_for = channel.deadline
            due.append((connection.peer, channel.transmit(now)))
            if channel.deadline < armed_for:
                wake_by(connection, channel.deadline)
        return due

    def _flush_soon(self) -> None:
        self.flush_promised = True
        self._call = self._clock.callLater(0, self.flush)

    def _deadlines_passed(self, connections: list[Connection], now: float) -> None:
        for connection in connections:
            channel = connection.channel
            if channel.deadline <= now:
                channel.deadline = inf
                self._waiting[connection] = None
                if channel.outbox:
                    self._on_unacked(connection, now)
            elif channel.deadline < inf:
                self._deadlines.wake_by(connection, channel.deadline)
        self.flush_promised = True
        self.flush(now)

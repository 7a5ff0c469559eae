"""Decides when connections transmit, so that each gets one datagram for many messages."""

from collections.abc import Callable, Iterable
from math import inf

from twisted.internet.interfaces import IDelayedCall, IReactorTime

from linbound.net.timers import Deadlines
from linbound.server.sessions.connection import Connection, Reach
from linbound.wire.codes import CloseReason
from linbound.wire.vitals import Vitals

_TIMER_RESOLUTION = 0.01
# Few beside a batch of reads, or a server that is behind would spend its time on repeating
# messages whose acks it has yet to read, and never catch up.
_DUE_AT_ONCE = 8


class Outgoing:
    """The connections that have something to send, now or at a deadline.

    `on_unacked` hears of one whose deadline has passed with an ack still awaited.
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
        self._deadlines = Deadlines(clock, _TIMER_RESOLUTION, self._deadlines_passed, _DUE_AT_ONCE)
        self._call: IDelayedCall | None = None
        self._waiting: dict[Connection, None] = {}
        self.held: dict[Connection, None] = {}
        self._save: Callable[[], None] | None = None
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

    def send_latest(self, connection: Connection, payloads: list[bytes]) -> None:
        """Send messages of ID 0 now or never, since newer ones will replace them."""
        peer = connection.peer
        if connection.reach is Reach.HERE and not peer.is_behind:
            datagrams = connection.channel.pack_unnumbered(payloads)
            self.vitals.datagrams_out += len(datagrams)
            peer.send_all(datagrams)

    def before_sending(self, save: Callable[[], None]) -> None:
        """Have `save` called before anything more is transmitted, and before the reactor sleeps."""
        self._save = save
        if not self.flush_promised:
            self._flush_soon()

    def save_first(self) -> None:
        """For whoever transmits without `flush`."""
        save, self._save = self._save, None
        if save is not None:
            save()

    def hold(self, connections: Iterable[Connection]) -> None:
        """Transmit nothing for these until `release`."""
        self.held.update(dict.fromkeys(connections))

    def release(self) -> None:
        if self.held:
            held, self.held = self.held, {}
            self.add_all(held)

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
        if self._waiting and now < (current := self._clock.seconds()):
            now = current
        sent = 0
        try:
            while self._waiting or self._save:  # Closing one connection gives others news.
                if self._save:
                    self.save_first()
                # Making all before sending any keeps each job's code in the processor's caches.
                for connection, datagrams in self._transmit(now):
                    sent += len(datagrams)
                    if not connection.peer.send_all(datagrams):
                        connection.channel.expect_loss(now)
                        self._arm(connection)
        finally:
            self.vitals.datagrams_out += sent
            self.flush_promised = False
            if self._call is not None and self._call.active():
                self._call.cancel()
            self._call = None

    def _transmit(self, now: float) -> list[tuple[Connection, list[bytes]]]:
        waiting, self._waiting = self._waiting, {}
        due, held = [], self.held
        for connection in waiting:
            if connection.closed or connection in held:
                continue
            channel = connection.channel
            if reason := channel.reason_to_close():
                self._close(connection, reason)
                continue
            armed_for = channel.deadline
            if datagrams := channel.transmit(now):
                due.append((connection, datagrams))
            if channel.deadline < armed_for:
                self._deadlines.wake_by(connection, channel.deadline)
        return due

    def _arm(self, connection: Connection) -> None:
        if connection.channel.deadline < inf and not connection.closed:
            self._deadlines.wake_by(connection, connection.channel.deadline)

    def _flush_soon(self) -> None:
        self.flush_promised = True
        self._call = self._clock.callLater(0, self.flush)

    def _deadlines_passed(self, connections: list[Connection], now: float) -> None:
        for connection in connections:
            channel = connection.channel
            if channel.deadline <= now:
                channel.deadline = inf
                self._waiting[connection] = None
                if channel.outbox and not channel.on_stream:
                    self._on_unacked(connection, now)
            else:
                self._arm(connection)
        self.flush_promised = True
        self.flush(now)

"""Notices, long before the idle timeout, that a player cannot be reached."""

from collections.abc import Callable

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from linbound.net.peer import Peer
from linbound.net.timers import Deadlines
from linbound.server.sessions.connection import Connection, Reach
from linbound.wire.codes import Code
from linbound.wire.envelope import SERVER, encode_payload
from linbound.wire.request import SEATED

AWAY_SECONDS = 3
GONE_SECONDS = 15
QUIET_SECONDS = 25  # Clients are asked to ping after 20, so few of them need a ping from us.
QUIET_SECONDS_IN_ROOM = 5

_PING = encode_payload(Code.PING, b"", SERVER)


class Reachability:
    """Keeps the `reach` of each logged-in connection, and calls `on_change` when it changes.

    A connection is in doubt from when its stream closes or it owes an ack, until it is next
    heard. One that is merely quiet is sent a ping, so that it owes one. With relaxed acks on a
    stream, it owes no other.
    """

    def __init__(self, clock: IReactorTime, on_change: Callable[[Connection], None]) -> None:
        self._clock = clock
        self._on_change = on_change
        self._checks = Deadlines(clock, 0.25, self._check)
        self._by_peer: dict[Peer, tuple[Connection, ...]] = {}
        self._probes: dict[Connection, list[Deferred[None]]] = {}

    def watch(self, connection: Connection) -> None:
        """Begin with a connection that has logged in."""
        self._index(connection)
        if connection.peer.closed:  # It closed while the login waited for the store.
            self.doubt(connection, self._clock.seconds() - AWAY_SECONDS)
        else:
            self.review(connection)

    def forget(self, connection: Connection) -> None:
        """Stop watching a connection that has closed."""
        self._unindex(connection)
        self._checks.cancel(connection)
        self._end_probes(connection)

    def move(self, connection: Connection, peer: Peer) -> None:
        """Give any connection a new peer."""
        if not connection.account_id:
            connection.peer = peer
        else:
            self._unindex(connection)
            connection.peer = peer
            self._index(connection)

    def review(self, connection: Connection) -> None:
        """Look at a connection again when it has been quiet for too long where it now is."""
        self._checks.wake_by(connection, _ping_due(connection))

    def probe(self, connection: Connection) -> Deferred[None]:
        """Ping a connection that is here. The result fires once it is heard, away or closed."""
        self._probes.setdefault(connection, []).append(settled := Deferred[None]())
        self._ping(connection, self._clock.seconds())
        return settled

    def doubt(self, connection: Connection, now: float) -> None:
        """A connection has something to answer."""
        if connection.doubted_at is None and connection.account_id:
            connection.doubted_at = now
            self._checks.wake_by(connection, now + AWAY_SECONDS)

    def heard(self, connection: Connection) -> None:
        """A connection that was in doubt has sent something."""
        connection.doubted_at = None
        self.review(connection)
        self._set(connection, Reach.HERE)

    def peer_closed(self, peer: Peer) -> None:
        """A stream or an association has ended, so there is no answer to wait for."""
        for connection in self._by_peer.get(peer, ()):
            if connection.reach is Reach.HERE:
                self.doubt(connection, self._clock.seconds())
                self._set(connection, Reach.AWAY)

    def _index(self, connection: Connection) -> None:
        self._by_peer[connection.peer] = (*self._by_peer.get(connection.peer, ()), connection)

    def _unindex(self, connection: Connection) -> None:
        sharing = self._by_peer.pop(connection.peer)
        if others := tuple(each for each in sharing if each is not connection):
            self._by_peer[connection.peer] = others

    def _ping(self, connection: Connection, now: float) -> None:
        connection.send(_PING)
        connection.channel.time_last_queued(now)
        self.doubt(connection, now)

    def _check(self, connections: list[Connection], now: float) -> None:
        for connection in connections:
            since = connection.doubted_at
            if connection.closed:
                continue
            if since is None:
                if now < _ping_due(connection):
                    self.review(connection)
                else:
                    self._ping(connection, now)
            elif now < since + AWAY_SECONDS:
                self._checks.wake_by(connection, since + AWAY_SECONDS)
            elif now < since + GONE_SECONDS:
                self._checks.wake_by(connection, since + GONE_SECONDS)
                self._set(connection, Reach.AWAY)
            else:
                self._set(connection, Reach.GONE)

    def _set(self, connection: Connection, reach: Reach) -> None:
        if connection.reach is not reach:
            connection.reach = reach
            self._on_change(connection)
        self._end_probes(connection)

    def _end_probes(self, connection: Connection) -> None:
        for settled in self._probes.pop(connection, ()):
            settled.callback(None)


def _ping_due(connection: Connection) -> float:
    in_room = connection.state in SEATED
    return connection.heard_at + (QUIET_SECONDS_IN_ROOM if in_room else QUIET_SECONDS)

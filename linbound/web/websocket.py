"""Turns WebSockets into peers for a game: one datagram is one binary message."""

from http import HTTPStatus
from typing import Any

from twisted.internet.interfaces import IDelayedCall
from twisted.python.failure import Failure
from twisted.web.websocket import WebSocketResource, WebSocketTransport
from wsproto import ConnectionType
from wsproto.frame_protocol import CloseReason
from wsproto.handshake import H11Handshake

from linbound.listeners import Carriers, Served
from linbound.net.addresses import origin_of
from linbound.net.drops import Drop
from linbound.net.limits import Allowance, Occupancy
from linbound.net.peer import Peer, Receiver
from linbound.net.tls.framing import MAX_FRAME
from linbound.web.policy import Refused
from linbound.web.request import WebRequest

_MIN_DATAGRAMS_PER_SECOND = 1000
_BURST_SECONDS = 3


class WebSocketPeer(Peer):
    """One WebSocket. For a slow reader datagrams are lost, not queued, as on any network."""

    _socket: WebSocketTransport

    def __init__(self, server: "WebSocketServer", game: Served, request: WebRequest) -> None:
        visitor, visit = request.visitor, request.visit
        super().__init__(visitor.address, visit.port)
        self.carrier = "wss" if visitor.encrypted else "ws"
        self.encrypted = visitor.encrypted
        self.guests_only = not visitor.secure
        self._server = server
        self._game = game
        self._visit = visit
        self._datagrams = Allowance(server.rate, server.rate * _BURST_SECONDS)
        self._forgiven_at = visit.heard_at
        visit.most_unused, visit.excess = 2 * MAX_FRAME, Drop.BAD_FRAME

    def send(self, datagram: bytes) -> None:
        visit = self._visit
        if visit.congested:
            self._server.drops.count(Drop.SLOW_READER, self)
        elif not (visit.closed or visit.transport.disconnecting):
            self._socket.sendBytesMessage(datagram)

    def negotiationStarted(self, transport: WebSocketTransport) -> None:
        self._socket = transport

    def negotiationFinished(self) -> None:
        """The client speaks first."""

    def pongReceived(self, payload: bytes) -> None:
        """None was asked for."""

    def textMessageReceived(self, message: str) -> None:
        self._expel(CloseReason.UNSUPPORTED_DATA, Drop.BAD_FRAME, "a message must be binary")

    def bytesMessageReceived(self, data: bytes | bytearray) -> None:
        visit, size, now = self._visit, len(data), self._server.clock.seconds()
        if not 0 < size <= MAX_FRAME:
            rule = f"a message has 1 to {MAX_FRAME} bytes"
            self._expel(CloseReason.MESSAGE_TOO_BIG, Drop.BAD_FRAME, rule)
        elif not self._datagrams.take(now):
            self._expel(CloseReason.POLICY_VIOLATION, Drop.TOO_FAST, "too many messages")
        elif visit.hang_up is None:
            # What stays unused is pings and the like, which are forgiven once a second.
            visit.unused -= size + (6 if size < 126 else 8)
            if now - self._forgiven_at >= 1:
                visit.unused, self._forgiven_at = 0, now
            visit.heard_at, visit.patience = now, self._game.idle_timeout
            self._server.deliver(self._game.receiver, self, bytes(data), now)

    def connectionLost(self, reason: Failure) -> None:
        self.closed = True
        self._server.forget(self)

    def _expel(self, code: CloseReason, drop: Drop, rule: str) -> None:
        """Not at once, because Twisted would go on to answer any ping that it has been given."""
        if self._visit.hang_up is None:
            self._server.drops.count(drop, self, rule)
            self._visit.hang_up = lambda: self._say_goodbye(code)

    def _say_goodbye(self, code: CloseReason) -> None:
        if not self._visit.transport.disconnecting:
            self._socket.loseConnection(code)


class WebSocketServer:
    """Upgrades requests. All datagrams that arrive in one turn of the reactor are a batch."""

    def __init__(self, carriers: Carriers) -> None:
        limits = carriers.configuration.settings.limits
        self.clock = carriers.reactor
        self.drops = carriers.drops
        # Far above what a game allows, since acks count too. It bounds the cost of a flood.
        self.rate = max(_MIN_DATAGRAMS_PER_SECOND, 20 * limits.messages_per_second)
        # The census cannot see who is behind a proxy.
        self._occupancy = Occupancy(2 * limits.connections_per_address)
        self._batch: set[Receiver] = set()
        self._flush: IDelayedCall | None = None

    def upgrade(self, request: WebRequest, game: Served) -> None:
        """Make a request's connection a peer of the game, or raise Refused."""
        _check_handshake(request)
        if not self._occupancy.enter(origin_of(request.visitor.address)):
            sentence = "There are too many connections from your address."
            raise Refused(HTTPStatus.TOO_MANY_REQUESTS, sentence, Drop.TOO_MANY_CONNECTIONS)
        WebSocketResource(_Ready(WebSocketPeer(self, game, request))).render_GET(request)

    def forget(self, peer: WebSocketPeer) -> None:
        self._occupancy.leave(origin_of(peer.address))

    def deliver(self, receiver: Receiver, peer: Peer, datagram: bytes, now: float) -> None:
        self._batch.add(receiver)
        if self._flush is None:
            self._flush = self.clock.callLater(0, self._end_batch)
        try:
            receiver.datagram_received(peer, datagram, now)
        except Exception:
            self.drops.count_failure(peer)

    def stop(self) -> None:
        if self._flush is not None:
            self._flush.cancel()

    def _end_batch(self) -> None:
        self._flush = None
        while self._batch:
            self._batch.pop().flush()


class _Ready:
    """A factory for one protocol, which is already made."""

    def __init__(self, peer: WebSocketPeer) -> None:
        self._peer = peer

    def buildProtocol(self, request: Any) -> WebSocketPeer:
        return self._peer


def _check_handshake(request: WebRequest) -> None:
    """Twisted would log each bad one as an error, in the client's own words."""
    headers = request.requestHeaders.getAllRawHeaders()
    lines = [(name, value) for name, values in headers for value in values]
    try:
        H11Handshake(ConnectionType.SERVER).initiate_upgrade_connection(lines, request.path)
    except Exception:  # It lets through those of h11 and of several codecs.
        sentence = "This address is for WebSocket version 13."
        raise Refused(HTTPStatus.BAD_REQUEST, sentence, Drop.HANDSHAKE_FAILED) from None

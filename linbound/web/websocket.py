"""Turns WebSockets into peers for a game: one datagram is one binary message."""

import re
from contextlib import suppress
from http import HTTPStatus

from twisted.python.failure import Failure
from wsproto import ConnectionType
from wsproto.connection import Connection
from wsproto.events import AcceptConnection, BytesMessage, CloseConnection, Ping, TextMessage
from wsproto.frame_protocol import CloseReason
from wsproto.handshake import H11Handshake

from linbound.net.addresses import origin_of
from linbound.net.drops import DropReason
from linbound.net.limits import Occupancy, TokenBucket
from linbound.net.peer import Peer, Receiver
from linbound.net.poller import Batches, batches_for
from linbound.net.tls.framing import MAX_FRAME
from linbound.runtime.listeners import Carriers, Served
from linbound.web.frames import MASKED, WHOLE_BINARY, find_payload, header, unmask
from linbound.web.policy import HTTPError
from linbound.web.request import WebRequest

_MIN_DATAGRAMS_PER_SECOND = 1000
_BURST_SECONDS = 3
_MAX_OVERHEAD_BYTES = 2 * MAX_FRAME
_VERSION = "13"
_UPGRADE = {"Connection": "upgrade", "Upgrade": "websocket"}
_KEY = re.compile(r"[A-Za-z0-9+/]{22}==")  # Sixteen bytes in base64.
_SIZE_RULE = f"a message has 1 to {MAX_FRAME} bytes"


class WebSocketPeer(Peer):
    """One WebSocket. For a slow reader datagrams are lost, not queued, as on any network."""

    __slots__ = (
        "_batches",
        "_connection",
        "_datagrams",
        "_fragments",
        "_idle_timeout",
        "_overhead",
        "_overhead_reset_at",
        "_parser",
        "_partial_frame",
        "_server",
        "_service",
        "carrier",
        "encrypted",
        "guests_only",
    )

    is_stream = True

    def __init__(self, server: "WebSocketServer", game: Served, request: WebRequest) -> None:
        visitor, connection = request.visitor, request.connection
        super().__init__(visitor.address, connection.port)
        self.carrier = "wss" if visitor.encrypted else "ws"
        self.encrypted = visitor.encrypted
        self.guests_only = not visitor.secure
        self._server = server
        self._service = game.receiver
        self._batches = server.batches_of(game.receiver)
        self._idle_timeout = game.idle_timeout
        self._connection = connection
        self._datagrams = TokenBucket(server.rate, server.rate * _BURST_SECONDS)
        self._partial_frame = b""
        self._parser: Connection | None = None  # Few peers ever need one.
        self._fragments: bytes | None = None  # Of a message that is unfinished.
        # This counts bytes of pings and fragments. A datagram resets it, at most once a second.
        self._overhead = 0
        self._overhead_reset_at = connection.heard_at

    def open(self, answer: bytes) -> None:
        """Take over the connection, and answer its handshake."""
        self._connection.upgrade(self)
        self._connection.write(answer)
        self._connection.join(self._batches)

    @property
    def is_behind(self) -> bool:
        return self._connection.is_behind

    def send(self, datagram: bytes) -> None:
        self.send_all([datagram])

    def send_all(self, datagrams: list[bytes]) -> bool:
        connection = self._connection
        if connection.congested:
            for _ in datagrams:
                self._server.drops.count(DropReason.SLOW_READER, self)
            return False
        frames = b""
        for datagram in datagrams:
            frames += header(len(datagram)) + datagram
        connection.write(frames)
        return True

    def connectionLost(self, reason: Failure) -> None:
        self.closed = True
        self._server.forget(self)
        self._service.peer_closed(self)

    def dataReceived(self, data: bytes) -> None:
        data, at = self._partial_frame + data, 0
        while at + 2 <= len(data) and not self._connection.disconnecting:
            start, size = find_payload(data, at)
            if not data[at + 1] & MASKED:
                self._close_with(
                    CloseReason.PROTOCOL_ERROR, DropReason.BAD_FRAME, "a frame must be masked"
                )
            elif size > MAX_FRAME and start <= len(data):
                self._close_with(CloseReason.MESSAGE_TOO_BIG, DropReason.BAD_FRAME, _SIZE_RULE)
            elif start + size > len(data):
                break
            elif data[at] != WHOLE_BINARY:
                self._leave_to_wsproto(data[at : start + size])
            elif self._fragments is not None:
                self._close_with(
                    CloseReason.PROTOCOL_ERROR, DropReason.BAD_FRAME, "a message is unfinished"
                )
            else:
                self._deliver(unmask(data, start, size))
            at = start + size
        self._partial_frame = data[at:]

    def _leave_to_wsproto(self, whole_frame: bytes) -> None:
        self._overhead += len(whole_frame)
        if self._overhead > _MAX_OVERHEAD_BYTES:
            rule = "too many pings or fragments"
            self._close_with(CloseReason.POLICY_VIOLATION, DropReason.BAD_FRAME, rule)
            return
        parser = self._parser = self._parser or Connection(ConnectionType.SERVER)
        parser.receive_data(whole_frame)
        for event in parser.events():
            match event:
                case BytesMessage(data=data, message_finished=finished):
                    message = (self._fragments or b"") + data
                    self._fragments = None if finished else message
                    if finished:
                        self._overhead -= len(message)
                        self._deliver(message)
                case TextMessage():
                    rule = "a message must be binary"
                    self._close_with(CloseReason.UNSUPPORTED_DATA, DropReason.BAD_FRAME, rule)
                case Ping():
                    self._connection.write(parser.send(event.response()))
                case CloseConnection():
                    self._connection.write(parser.send(event.response()))
                    self._connection.loseConnection()

    def _deliver(self, datagram: bytes) -> None:
        now = self._batches.begin()
        if not 0 < len(datagram) <= MAX_FRAME:
            self._close_with(CloseReason.MESSAGE_TOO_BIG, DropReason.BAD_FRAME, _SIZE_RULE)
        elif not self._datagrams.take(now):
            self._close_with(CloseReason.POLICY_VIOLATION, DropReason.TOO_FAST, "too many messages")
        else:
            if self._overhead and now - self._overhead_reset_at >= 1:
                self._overhead, self._overhead_reset_at = 0, now
            self._connection.heard_at, self._connection.idle_timeout = now, self._idle_timeout
            self._batches.deliver(self, datagram, now)

    def _close_with(self, code: CloseReason, drop: DropReason, rule: str) -> None:
        self._server.drops.count(drop, self, rule)
        self._connection.write(Connection(ConnectionType.SERVER).send(CloseConnection(code)))
        self._connection.close()


class WebSocketServer:
    """Upgrades requests."""

    def __init__(self, carriers: Carriers) -> None:
        limits = carriers.configuration.settings.limits
        self._reactor = carriers.reactor
        self.drops = carriers.drops
        # Far above what a game allows, since acks count too. It bounds the cost of a flood.
        self.rate = max(_MIN_DATAGRAMS_PER_SECOND, 20 * limits.messages_per_second)
        # The limiter cannot see who is behind a proxy.
        self._occupancy = Occupancy(2 * limits.connections_per_address)
        self._batches: dict[Receiver, Batches] = {}

    def upgrade(self, request: WebRequest, game: Served) -> None:
        """Make a request's connection a peer of the game, or raise HTTPError."""
        answer = _answer_handshake(request)
        if not self._occupancy.enter(origin_of(request.visitor.address)):
            sentence = "Too many are already playing from your network."
            raise HTTPError(HTTPStatus.TOO_MANY_REQUESTS, sentence, DropReason.TOO_MANY_CONNECTIONS)
        WebSocketPeer(self, game, request).open(answer)

    def forget(self, peer: WebSocketPeer) -> None:
        self._occupancy.leave(origin_of(peer.address))

    def batches_of(self, game: Receiver) -> Batches:
        if game not in self._batches:
            self._batches[game] = batches_for(self._reactor, game, self.drops)
        return self._batches[game]

    def stop(self) -> None:
        """Call this once every connection has closed."""
        while self._batches:
            self._batches.popitem()[1].stop()


def _answer_handshake(request: WebRequest) -> bytes:
    """Accept a request that is as RFC 6455 section 4.2.1 describes, or raise HTTPError."""
    status, sentence = HTTPStatus.BAD_REQUEST, "This address is for WebSocket version 13."
    if request.method != b"GET":
        status = HTTPStatus.METHOD_NOT_ALLOWED
        request.setHeader("Allow", "GET")
    elif _asks_to_upgrade(request) and (version := request.header("Sec-WebSocket-Version")):
        if version != _VERSION:
            status = HTTPStatus.UPGRADE_REQUIRED
            request.setHeader("Sec-WebSocket-Version", _VERSION)
            for name, value in _UPGRADE.items():
                request.setHeader(name, value)
        elif _KEY.fullmatch(request.header("Sec-WebSocket-Key") or ""):
            # wsproto reads only the last of repeated lines, and allows no list in Upgrade.
            for name, value in _UPGRADE.items():
                request.requestHeaders.setRawHeaders(name, [value])
            headers = request.requestHeaders.getAllRawHeaders()
            lines = [(name, value) for name, values in headers for value in values]
            with suppress(Exception):  # wsproto lets through those of h11 and of several codecs.
                handshake = H11Handshake(ConnectionType.SERVER)
                handshake.initiate_upgrade_connection(lines, request.path)
                return handshake.send(AcceptConnection())
    raise HTTPError(status, sentence, DropReason.HANDSHAKE_FAILED)


def _asks_to_upgrade(request: WebRequest) -> bool:
    return request.clientproto == b"HTTP/1.1" and all(
        token in map(str.strip, (request.header(name) or "").lower().split(","))
        for name, token in _UPGRADE.items()
    )

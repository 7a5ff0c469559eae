"""Takes datagrams to their connections, and opens, moves and closes those."""

from hmac import compare_digest
from secrets import token_bytes
from typing import NamedTuple

from twisted.internet.interfaces import IReactorTime

from linbound.config import LimitsSettings
from linbound.net.addresses import origin_of
from linbound.net.drops import DropReason, Drops
from linbound.net.limits import Occupancy, TokenBucket, TokenBuckets
from linbound.net.peer import Peer, Receiver
from linbound.net.timers import Deadlines
from linbound.server.sessions.connection import Connection, per_second, status_payload
from linbound.server.sessions.dispatch import Dispatcher, handler
from linbound.server.sessions.logins import Login, Logins, Player
from linbound.server.sessions.outgoing import Outgoing
from linbound.server.sessions.reachability import Reachability
from linbound.server.signal import Signal
from linbound.store.accounts import Account
from linbound.store.standing import Standing
from linbound.wire.channel import WINDOW, Rejection
from linbound.wire.codes import CloseReason, Code, Status
from linbound.wire.envelope import (
    MAGIC,
    MIN_HELLO,
    RESET,
    SERVER,
    ZERO_TOKEN,
    MalformedDatagram,
    RawMessage,
    decode_datagram,
    encode_payload,
    encode_unnumbered,
    in_response_to,
)
from linbound.wire.lobby_events import Closed
from linbound.wire.request import REQUESTS, SessionState
from linbound.wire.requests.accounts import LoginTicket, LogOut, Ping, RelaxAcks
from linbound.wire.tokens import Tokens

LOGIN_TIMEOUT = 30
FAREWELL_SECONDS = 60
MAX_ANONYMOUS = 8192
MAX_ANONYMOUS_BACKLOG_BYTES = 64 * 1024
MAX_FAREWELLS = 200_000

_PING, _PONG, _ACT = int(Code.PING), int(Code.PONG), int(Code.ACT)
_REJECTIONS = {
    Rejection.DUPLICATE: DropReason.DUPLICATE,
    Rejection.WINDOW_FULL: DropReason.WINDOW_FULL,
}
_ENCRYPT = status_payload(Status.FORBIDDEN, "Connect with encryption from your address.")
_CROWDED = status_payload(Status.FULL, "Too many are already playing from your network.")


class _Farewell(NamedTuple):
    peer: Peer
    datagram: bytes
    repeats: TokenBucket  # Or a client that acks it would keep us both busy.


class ConnectionManager(Receiver):
    """The LinBound service as carriers see it. `on_bare` gets datagrams that have no envelope."""

    def __init__(
        self,
        clock: IReactorTime,
        drops: Drops,
        limits: LimitsSettings,
        idle_timeout: float,
        logins: Logins,
        dispatcher: Dispatcher,
    ) -> None:
        self._clock = clock
        self._drops = drops
        self._limits = limits
        self._idle_timeout = idle_timeout
        self._logins = logins
        self._dispatcher = dispatcher
        self._tokens = Tokens(token_bytes(32), clock.seconds())
        self.vitals = dispatcher.vitals
        self.occupancy = Occupancy(limits.connections_per_address)
        self.reachability = Reachability(clock, logins.note_reach)
        self.outgoing = Outgoing(clock, self.vitals, self.close, self.reachability.doubt)
        self.on_bare = Signal[[Peer, bytes, float]]()
        self.on_input = Signal[[Connection, RawMessage, float]]()
        """An `Act` of ID 0 has come."""
        self.connections: dict[bytes, Connection] = {}
        self._anonymous: dict[Connection, None] = {}
        self._expiries = Deadlines(self._clock, 0.25, self._expire)
        self._farewells: dict[bytes, _Farewell] = {}
        self._farewell_expiries = Deadlines(self._clock, 1, self._forget_farewells)
        self._openings = TokenBuckets(*_opening_rate(self._limits))
        self._stopped = False

    def datagram_received(self, peer: Peer, datagram: bytes, now: float) -> None:
        self.vitals.datagrams_in += 1
        try:
            token, ack, ack_bits, messages = decode_datagram(datagram)
        except MalformedDatagram as error:
            self._not_an_envelope(peer, datagram, str(error), now)
            return
        outgoing = self.outgoing
        outgoing.flush_promised = True
        connection = self.connections.get(token)
        if connection is None:
            connection = self._stranger(peer, token, messages, len(datagram), now)
            if connection is None:
                return
        elif connection.peer is not peer and not self._move(connection, peer, messages, now):
            return
        connection.heard_at = now
        if connection.doubted_at is not None:
            self.reachability.heard(connection)
        channel = connection.channel
        if channel.take_ack(ack, ack_bits, now):
            if channel.outbox:
                outgoing.add(connection)
            elif not messages:
                outgoing.settle(connection)
            if connection.window_opened is not None:
                connection.wake_producer()
        if messages:
            self._take_messages(connection, messages, now)

    def plaintext_refused(self, peer: Peer, datagram: bytes) -> None:
        try:
            token, _, _, messages = decode_datagram(datagram)
        except MalformedDatagram:
            return
        if token == ZERO_TOKEN and _is_hello(messages, len(datagram)):
            self._send(peer, encode_unnumbered(ZERO_TOKEN, _ENCRYPT))

    def peer_closed(self, peer: Peer) -> None:
        self.reachability.peer_closed(peer)

    def flush(self) -> None:
        self.outgoing.flush()

    def apply_limits(self, limits: LimitsSettings) -> None:
        """Hold new connections, and those that are open, to other limits."""
        old, self._limits = self._limits, limits
        self.occupancy.limit = limits.connections_per_address
        self._openings.set_rate(*_opening_rate(limits))
        if limits.messages_per_second != old.messages_per_second:
            for connection in self.connections.values():
                connection.messages = per_second(limits.messages_per_second)
        if limits.chats_per_second != old.chats_per_second:
            for player in self._logins:
                if isinstance(player, Player):
                    player.chats = per_second(limits.chats_per_second)

    def log_in(self, connection: Connection, account: Account, standing: Standing) -> Player:
        """Log a connection in, in place of any earlier login to the account."""
        if earlier := self._logins.get(account.id):
            self.end(earlier, CloseReason.REPLACED)
        player = Player(account, standing, connection, self._limits.chats_per_second)
        connection.state, connection.account_id = SessionState.LOBBY, account.id
        connection.channel.capacity = WINDOW
        del self._anonymous[connection]
        self._logins.add(player)
        self.reachability.watch(connection)
        return player

    def end(self, login: Login, reason: CloseReason) -> None:
        """End a login of either dialect."""
        if isinstance(login, Player):
            self.close(login.connection, reason)
        else:
            login.on_end(login, reason)

    @handler
    def ping(self, connection: Connection, request: Ping) -> None:
        assert connection.request is not None
        connection.reply(encode_payload(_PONG, connection.request[5], SERVER))

    @handler
    def relax_acks(self, connection: Connection, request: RelaxAcks) -> None:
        connection.relaxes_on_streams = bool(request.on_streams)
        connection.channel.expect_relaxed_acks(
            bool(request.on_streams) and connection.peer.is_stream
        )

    @handler
    def log_out(self, connection: Connection, request: LogOut) -> None:
        self.close(connection, CloseReason.LOGOUT)

    def close(self, connection: Connection, reason: CloseReason) -> None:
        """End a connection. A logout is also the answer to the current request."""
        if connection.closed:
            return
        self.outgoing.save_first()
        now = self._clock.seconds()
        channel, player = connection.channel, self._logins.player_on(connection)
        payload = Closed(player.login if player else "", reason).encode()
        if reason is CloseReason.LOGOUT and connection.request is not None:
            payload = in_response_to(connection.request[0], payload)
        farewell = _Farewell(connection.peer, channel.unnumbered(payload), TokenBucket(10, 20))
        unsent = () if connection in self.outgoing.held else channel.transmit(now)
        for datagram in *unsent, farewell.datagram:
            self._send(connection.peer, datagram)
        self._farewells[channel.token] = farewell
        self._farewell_expiries.wake_by(channel.token, now + FAREWELL_SECONDS)

        connection.closed = True
        channel.inbox.clear()
        del self.connections[channel.token]
        if not self.connections:
            self.vitals.round_trips.clear()
        self._anonymous.pop(connection, None)
        self._expiries.cancel(connection)
        self.outgoing.forget(connection)
        self.occupancy.leave(connection.origin)
        connection.wake_producer()
        if player is not None:
            self._logins.remove(player)
            self._logins.on_logout(player, reason)
            self.reachability.forget(connection)

    def stop(self) -> None:
        """Tell every client that the server is going, and leave no timer behind."""
        self._stopped = True
        self.flush()
        for connection in list(self.connections.values()):
            self.close(connection, CloseReason.SHUTDOWN)
        self.flush()
        for token in self._farewells:
            self._farewell_expiries.cancel(token)

    def _send(self, peer: Peer, datagram: bytes) -> None:
        self.vitals.datagrams_out += 1
        peer.send(datagram)

    def _not_an_envelope(self, peer: Peer, datagram: bytes, cause: str, now: float) -> None:
        if datagram.startswith(MAGIC):
            self._drops.count(DropReason.MALFORMED, peer, cause)
        elif not self._stopped:
            self.on_bare(peer, datagram, now)

    def _take_messages(
        self, connection: Connection, messages: list[RawMessage], now: float
    ) -> None:
        channel = connection.channel
        for message in messages:
            if connection.closed:
                return
            if message[0]:
                if connection.was_plain and connection.peer.encrypted and _is_private(message[2]):
                    connection.pinned = True
                if channel.is_answering(message[0]) and connection.peer.is_read_late:
                    # It has crossed our answer. Acking all such repeats would keep us behind.
                    self._drops.count(DropReason.DUPLICATE, connection.peer)
                    continue
                self.outgoing.add(connection)
                if rejection := channel.accept(message, now):
                    self._drops.count(_REJECTIONS[rejection], connection.peer)
                else:
                    self._dispatcher.drain(connection, now)
            elif message[2] == _ACT:
                self.on_input(connection, message, now)
            elif message[2] != _PING:
                if message[2] != _PONG:
                    self._drops.count(DropReason.MISSING_ID, connection.peer)
            elif connection.messages.take(now):
                pong = encode_payload(_PONG, message[5], SERVER)
                self._send(connection.peer, channel.unnumbered(pong))
            else:
                self._drops.count(DropReason.TOO_FAST, connection.peer)
        if not connection.account_id and channel.backlog_bytes > MAX_ANONYMOUS_BACKLOG_BYTES:
            self.close(connection, CloseReason.SLOW)

    def _stranger(
        self, peer: Peer, token: bytes, messages: list[RawMessage], size: int, now: float
    ) -> Connection | None:
        """Handle a datagram whose token names no connection, perhaps by opening one."""
        if token == ZERO_TOKEN:
            self._hello(peer, messages, size, now)
        elif farewell := self._farewells.get(token):
            self._drops.count(DropReason.CLOSED_TOKEN, peer)
            if not _is_an_answer(messages) and farewell.repeats.take(now):
                # A handshake has proven an encrypted path, so the longer answer is safe there too.
                proven = peer is farewell.peer or peer.encrypted
                self._send(peer, farewell.datagram if proven else RESET)
        elif self._tokens.opens(token, _address_of(peer), now) and not self._stopped:
            return self._open(token, peer, now)
        else:
            self._drops.count(DropReason.UNKNOWN_TOKEN, peer)
            if not _is_an_answer(messages):
                self._send(peer, RESET)
        return None

    def _hello(self, peer: Peer, messages: list[RawMessage], size: int, now: float) -> None:
        if _is_hello(messages, size):
            token = self._tokens.issue(_address_of(peer), now)
            self._send(peer, encode_unnumbered(token, self._logins.server_info().encode()))
        else:
            rule = f"a zero token is for a 123 of ID 0 in a datagram of {MIN_HELLO} bytes or more"
            self._drops.count(DropReason.BAD_HELLO, peer, rule)

    def _open(self, token: bytes, peer: Peer, now: float) -> Connection | None:
        origin = origin_of(peer.address)
        if not (
            len(self._farewells) < MAX_FAREWELLS
            and self._openings[origin].take(now)
            and self.occupancy.enter(origin)
        ):
            self._drops.count(DropReason.TOO_MANY_CONNECTIONS, peer)
            self._send(peer, encode_unnumbered(ZERO_TOKEN, _CROWDED))
            return None
        if len(self._anonymous) >= MAX_ANONYMOUS:
            self.close(next(iter(self._anonymous)), CloseReason.IDLE)
        connection = Connection(
            token, peer, self.outgoing.add, self.vitals, self._limits.messages_per_second, now
        )
        self.connections[token] = connection
        self._anonymous[connection] = None
        self._expiries.wake_by(connection, now + min(LOGIN_TIMEOUT, self._idle_timeout))
        return connection

    def _move(
        self, connection: Connection, peer: Peer, messages: list[RawMessage], now: float
    ) -> bool:
        """Challenge a new path, or move the connection to it if this is the right answer."""
        if connection.peer.encrypted and not peer.encrypted:
            self._drops.count(DropReason.DOWNGRADE, peer)
            return False
        token = connection.channel.token
        challenge = self._tokens.challenge(token, connection.moves, str(peer).encode())
        if any(m[2] == _PONG and compare_digest(m[5], challenge) for m in messages):
            if connection.pinned:  # Its owner can log in again by ticket, and a listener cannot.
                self.close(connection, CloseReason.IDLE)
                return False
            self.reachability.move(connection, peer)
            connection.moves += 1
            if connection.relaxes_on_streams:
                connection.channel.expect_relaxed_acks(peer.is_stream)
            connection.channel.repeat_now(now)
            self.outgoing.add(connection)
            return True
        self._drops.count(DropReason.UNPROVEN_PATH, peer)
        if not _is_an_answer(messages):
            self._send(peer, encode_unnumbered(token, encode_payload(_PING, challenge, SERVER)))
        return False

    def _expire(self, connections: list[Connection], now: float) -> None:
        for connection in connections:
            idle_at = connection.heard_at + self._idle_timeout
            login_due = connection.opened_at + LOGIN_TIMEOUT
            deadline = idle_at if connection.account_id else min(idle_at, login_due)
            if deadline <= now:
                self.close(connection, CloseReason.IDLE)
            else:
                self._expiries.wake_by(connection, deadline)

    def _forget_farewells(self, tokens: list[bytes], now: float) -> None:
        for token in tokens:
            del self._farewells[token]


def _opening_rate(limits: LimitsSettings) -> tuple[float, float]:
    """The rate and burst of new connections. A closed one is remembered for a while."""
    per_address = limits.connections_per_address
    return max(per_address / 4, 16), max(per_address * 4, 256)


def _address_of(peer: Peer) -> bytes:
    return bytes([peer.encrypted]) + peer.port.to_bytes(2) + peer.address.packed


def _is_hello(messages: list[RawMessage], size: int) -> bool:
    return size >= MIN_HELLO and [(m[0], m[2]) for m in messages[:1]] == [(0, Code.HELLO)]


def _is_private(code: int) -> bool:
    """Whether a request carries a password or a ticket, or is answered with one."""
    request = REQUESTS.get(code)
    return request is not None and (
        LoginTicket in request.answers or any(each.secret for each in request.content_fields)
    )


def _is_an_answer(messages: list[RawMessage]) -> bool:
    """Whether a server wrote this. Answering it could set two servers talking for ever."""
    return bool(messages) and messages[0][0] == 0 and messages[0][3] == SERVER

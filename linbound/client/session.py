"""A login that outlasts connections, and the stream of events that it receives."""

from collections import deque
from collections.abc import Callable, Coroutine, Iterable
from functools import partial
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.task import deferLater
from twisted.logger import Logger

from linbound.client.connection import KEEPALIVE_SECONDS, ClientConnection, Disconnected
from linbound.client.views import MatchView, RoomListView, RoomView
from linbound.net.backoff import retry_delays
from linbound.net.dialing import Dial, Unreachable
from linbound.wire.codes import PROTOCOL_VERSION, CloseReason, Refusal, Status
from linbound.wire.community_events import OwnRole, Role
from linbound.wire.envelope import MalformedDatagram, Message, encode_payload, join_fields
from linbound.wire.event import Event, decode_event
from linbound.wire.game_events import View
from linbound.wire.lobby_events import Kicked, Left, RoomInfo, ServerInfo
from linbound.wire.match_events import MatchStarted, Results, YourTurn
from linbound.wire.request import Request
from linbound.wire.requests import accounts, rooms

A = TypeVar("A")
P = ParamSpec("P")
E = TypeVar("E", bound=Event)

MAX_UNREAD_EVENTS = 10_000
RECONNECT_SECONDS = 300  # As long as a server keeps a seat by default.
_MATCH_KEEPALIVE_SECONDS = 3  # A dead path must be noticed well within one turn.
_WORTH_RECONNECTING = (CloseReason.IDLE, CloseReason.SLOW, "reset", "silent")


class ClientSession:
    """When a connection is lost, logs in again by ticket; requests made meanwhile wait.

    `login`, `ticket` and `role` are set by a login. Keep the ticket as secret as a password.
    `room` is the client's RoomView, `match` that room's latest MatchView, and `room_list` the
    RoomListView that it watches; each is None when there is none. `ended` is the Disconnected that
    ended the client for good.
    """

    _log = Logger()

    def __init__(self, reactor: Any, dial: Dial, timeout: float = 10) -> None:
        self.reactor = reactor
        self.login: str | None = None
        self.ticket: str | None = None
        self.role: str = Role.PLAYER
        self.room: RoomView | None = None
        self.match: MatchView | None = None
        self.room_list: RoomListView | None = None
        self.listeners: list[Callable[[Event], object]] = []
        self.ended: Disconnected | None = None
        self.wait_for_restart = True
        self._dial = dial
        self._timeout = timeout
        self._prompt_id = 0
        self._unread: deque[Event] = deque(maxlen=MAX_UNREAD_EVENTS)
        self._waiters: list[Deferred[None]] = []
        self._reconnecting: Deferred[None] | None = None
        self._reconnecting_after: Disconnected | None = None
        self._may_reconnect = True
        self.connection = self._new_connection()

    @property
    def server(self) -> ServerInfo:
        """How the server described itself."""
        return self.connection.server

    @property
    def interruption(self) -> str | None:
        """While the client is finding its way back to the server, a sentence that says so."""
        lost = self._reconnecting_after
        if self.ended is not None or not (lost or self.connection.is_stalled):
            return None
        if lost is not None and lost.reason in (CloseReason.SHUTDOWN, "reset"):
            return "The server is restarting."
        return "The server does not answer. It may be restarting."

    @property
    def _is_reconnecting(self) -> bool:
        return self._reconnecting_after is not None

    @property
    def _is_playing(self) -> bool:
        return self.match is not None and self.match.results is None

    async def open(self) -> None:
        """Say hello and open the connection."""
        await self.connection.open(self._timeout)

    async def send(self, request: Request[A], recipient: str = "") -> A:
        """Send any declared request and return its declared answer, or raise Refusal."""
        return await self._send_on(await self._usable_connection(), request, recipient)

    async def request(self, code: int, *fields: object) -> Message:
        """Send a code with any fields and return the message that ends it, or raise Refusal."""
        connection = await self._usable_connection()
        return (await connection.request(encode_payload(code, join_fields(fields))))[0]

    async def request_event(self, kind: type[E], code: int, *fields: object) -> E:
        """Send a request that is answered with one event, and return that."""
        message = await self.request(code, *fields)
        if not isinstance(event := decode_event(message), kind):
            raise MalformedDatagram(f"expected a {kind.code}, not a {message.code}")
        return event

    async def request_rows(self, kind: type[E], code: int, *fields: object) -> list[E]:
        """Send a request that is answered with a list, and return its rows."""
        payload = encode_payload(code, join_fields(fields))
        connection = await self._usable_connection()
        return only(kind, map(decode_event, await connection.request(payload, lists=True)))

    async def log_in_by_ticket(self, login: str, ticket: str) -> None:
        """Like `log_in`, with the ticket of an earlier login."""
        await self._log_in(accounts.LogInByTicket(login, ticket, PROTOCOL_VERSION))

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait until a condition on the client's state holds, or raise Disconnected."""
        # While logging in again the state is half rebuilt, and no condition should see that.
        while (self._is_reconnecting and self.ended is None) or not condition():
            if self.ended is not None:
                raise self.ended
            self._waiters.append(Deferred())
            await self._waiters[-1]

    async def next_event(self, kind: type[E] = Event) -> E:  # type: ignore[assignment]
        """Return the oldest unread event of a kind, discarding those before it."""
        while True:
            await self.until(lambda: self._unread)
            if isinstance(event := self._unread.popleft(), kind):
                return event

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Event:
        try:
            return await self.next_event()
        except Disconnected as ended:
            if ended.reason in (CloseReason.LOGOUT, "closed"):
                raise StopAsyncIteration from None
            raise

    def drop(self) -> None:
        """Stop without telling the server, which keeps the seat as it would after a crash."""
        self._end(Disconnected("closed"))
        if self._reconnecting is not None:
            self._reconnecting.cancel()
        self.connection.end("closed")

    async def _usable_connection(self) -> ClientConnection:
        await self.until(lambda: self.ended is None)
        return self.connection

    async def _send_on(
        self, connection: ClientConnection, request: Request[A], recipient: str = ""
    ) -> A:
        kind, prompt_id = type(request), self._prompt_id if request.ends_turn else 0
        payload = encode_payload(kind.code, request.content(), b"", recipient.encode(), prompt_id)
        on_done = partial(self._follow_request, request)
        return kind.read_answer(await connection.request(payload, kind.sends_rows, on_done))

    def _follow_request(self, request: Request[Any], answer: Message) -> None:
        """Take in what a request has changed, even if its sender has stopped waiting."""
        match request:
            case accounts.LogIn() | accounts.LogInByTicket() | accounts.LogInAsGuest():
                self.login, self.ticket = answer.fields[:2]
                self.role = Role.PLAYER
                self._move_to(None)
            case accounts.Register() if answer.content:
                self.login, self.ticket = answer.fields[:2]
            case accounts.Rename():
                self.login = answer.fields[0]
            case accounts.ChangePassword() | accounts.EndTicket(ticket=self.ticket):
                self.ticket = None
            case rooms.CreateRoom():
                self._move_to(int(answer.fields[0]))
            case rooms.JoinRoom() | rooms.Spectate():
                self._move_to(request.room_number)
            case rooms.LeaveRoom():
                self._move_to(None)

    def _move_to(self, room_number: int | None) -> None:
        self.room = None if room_number is None else RoomView(room_number, self.login)
        self.match = self.room_list = None
        self._prompt_id = 0
        self.connection.keepalive = KEEPALIVE_SECONDS

    async def _log_in(self, request: Request[accounts.LoginTicket]) -> None:
        connection = self.connection
        await self._send_on(connection, request)
        # Order is kept, so after this ping any seat and match have been described in full.
        await self._send_on(connection, accounts.Ping())

    def _new_connection(self) -> ClientConnection:
        return ClientConnection(self.reactor, self._dial, self._received, self._connection_ended)

    def _received(self, message: Message) -> None:
        try:
            event = decode_event(message)
        except MalformedDatagram as error:
            self._log.warn("The server sent {error}", error=str(error))
            return
        if event is None:
            return
        if isinstance(event, View) and not message.id:
            # Before the first reliable view, it could be a straggler from another match.
            if self.match is None or not self.match.is_under_way:
                return
        else:
            self._unread.append(event)
        self._follow(event, message.id)
        for listener in list(self.listeners):
            with self._log.failuresHandled("A listener raised"):
                listener(event)
        self._wake_waiters()

    def _follow(self, event: Event, message_id: int) -> None:
        if self.room_list is not None:
            self.room_list.apply(event)
        if isinstance(event, OwnRole):
            self.role = event.role
        elif type(event) is RoomInfo and self.room is None:
            self._move_to(event.number)
        elif isinstance(event, Kicked | Left) and event.login == self.login:
            self._move_to(None)
        if self.room is None:
            return
        self.room.apply(event)
        if isinstance(event, MatchStarted):
            self.match = MatchView.begun(event, self.room)
        elif isinstance(event, Results) and not self._is_playing:
            # It ended while we were cut off, or was called off as it began.
            self.match = MatchView.begun(MatchStarted("", ""), self.room)
        if self.match is None:
            return
        self.match.apply(event)
        if isinstance(event, YourTurn):
            self._prompt_id = message_id
        elif self.match.turn is None:
            self._prompt_id = 0
        playing = self._is_playing
        self.connection.keepalive = _MATCH_KEEPALIVE_SECONDS if playing else KEEPALIVE_SECONDS

    def _wake_waiters(self) -> None:
        waiters, self._waiters = self._waiters, []
        for waiter in waiters:
            waiter.callback(None)

    def _connection_ended(self, ended: Disconnected) -> None:
        if self._is_reconnecting or self.ended is not None:
            return
        if self._may_reconnect and self.ticket is not None and self._may_pass(ended):
            self._reconnecting_after = ended
            self._log.info("{sentence} Trying to log in again.", sentence=self.interruption)
            self._reconnecting = Deferred.fromCoroutine(self._reconnect(ended))
        else:
            self._end(ended)

    async def _reconnect(self, ended: Disconnected) -> None:
        deadline, delays = self.reactor.seconds() + RECONNECT_SECONDS, retry_delays()
        while self.reactor.seconds() < deadline:
            try:
                await deferLater(self.reactor, next(delays))
                self.connection = self._new_connection()
                await self.open()
                await self.log_in_by_ticket(self.login or "", self.ticket or "")
            except Exception as error:
                self.connection.end("closed")
                if isinstance(error, CancelledError) or not self._may_pass(error):
                    break
            else:
                self._reconnecting_after = None
                self._wake_waiters()
                return
        self._reconnecting_after = None
        self._end(ended)

    def _may_pass(self, error: Exception) -> bool:
        if isinstance(error, Disconnected):
            restarting = error.reason == CloseReason.SHUTDOWN and self.wait_for_restart
            return restarting or error.reason in _WORTH_RECONNECTING
        if isinstance(error, Refusal):
            return error.status in (Status.BUSY, Status.SERVER_FAULT, Status.FULL)
        return isinstance(error, Unreachable)

    def _end(self, ended: Disconnected) -> None:
        self.ended = self.ended or ended
        self._wake_waiters()


def sends(
    kind: Callable[P, Request[A]],
) -> Callable[Concatenate[ClientSession, P], Coroutine[Any, Any, A]]:
    """Make a method that takes a request's fields, sends it and returns its answer."""

    async def method(self: ClientSession, /, *args: P.args, **kwargs: P.kwargs) -> A:
        return await self.send(kind(*args, **kwargs))

    method.__doc__ = kind.__doc__
    vars(method)["request"] = kind  # For the client reference, which shows its fields.
    return method


def only(kind: type[E], rows: Iterable[object]) -> list[E]:
    """The rows of one kind."""
    return [row for row in rows if isinstance(row, kind)]

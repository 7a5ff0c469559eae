"""Hands a connection's requests to their handlers, in order, and sees each one ended."""

from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from inspect import iscoroutine, signature
from typing import Any, TypeVar

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from linbound.net.limits import TokenBucket
from linbound.runtime.workers import Overloaded
from linbound.server.sessions.connection import Connection, status_payload
from linbound.server.sessions.logins import Logins
from linbound.store.errors import StoreError, Unconfirmed
from linbound.wire.codes import Code, Refusal, Status
from linbound.wire.envelope import MAX_CONTENT, SEPARATOR
from linbound.wire.event import Event
from linbound.wire.request import Request, SessionState
from linbound.wire.vitals import Vitals

Handler = Callable[[Any, Any], Any]
H = TypeVar("H", bound=Callable[..., Any])

_NEVER_ANSWERED = frozenset({*Status, Code.PONG})
_LOGINS = frozenset({Code.LOGIN, Code.TICKET_LOGIN, Code.GUEST_LOGIN})
_HANDLED: dict[object, type[Request[Any]]] = {}


def handler(method: H) -> H:
    """Mark `method(self, who, request)` as the handler of the request that it is annotated with.

    `who` is the Connection if the request is allowed before login, and otherwise the Player. A
    handler raises Refusal, replies on the connection, or returns its answer: an event, a list of
    rows, or an iterator of rows to send no faster than the client takes them. If no event has
    ended the request, status 0 does. While a coroutine waits, so do the later requests.
    """
    _HANDLED[method] = signature(method).parameters["request"].annotation
    return method


class Dispatcher:
    """Whatever a handler does or raises, exactly one message ends its request."""

    _log = Logger()

    def __init__(
        self, clock: IReactorTime, logins: Logins, require_running: Callable[[], None]
    ) -> None:
        self.vitals = Vitals()
        self._clock = clock
        self._find_login = logins.get
        self._require_running = require_running
        self._routes: dict[int, tuple[type[Request[Any]], Handler, bool]] = {}
        self._log_lines = TokenBucket(rate=0.2, burst=20)

    def add(self, kind: type[Request[Any]], handle: Handler) -> None:
        if kind.code in self._routes:
            raise ValueError(f"{kind.__name__} has two handlers")
        self._routes[kind.code] = kind, handle, SessionState.ANONYMOUS not in kind.states

    def add_handlers_of(self, *parts: object) -> None:
        for part in parts:
            for name, method in vars(type(part)).items():
                if callable(method) and method in _HANDLED:
                    self.add(_HANDLED[method], getattr(part, name))

    def guard(self, kind: type[Request[Any]], check: Callable[[Any], Awaitable[None]]) -> None:
        """Have `check(request)`, which may raise Refusal, come before a request's handler."""
        _, handle, takes_player = self._routes[kind.code]

        async def guarded(who: Any, request: Request[Any]) -> Any:
            connection = who.connection if takes_player else who
            await check(request)
            self._require_running()
            if connection.closed or connection.state not in kind.states:
                raise Refusal(Status.INVALID, _why_not(kind.code, kind, connection.state))
            answer = handle(who, request)
            return await answer if iscoroutine(answer) else answer

        self._routes[kind.code] = kind, guarded, takes_player

    def drain(self, connection: Connection, now: float) -> None:
        """Handle the connection's inbox, up to a request that has to wait."""
        inbox = connection.channel.inbox
        while inbox and not connection.busy:
            message = inbox.pop(0)
            code = message[2]
            if code in _NEVER_ANSWERED:
                continue
            self.vitals.requests += 1
            connection.request = message
            try:
                if not connection.messages.take(now) and code != Code.LOGOUT:
                    raise Refusal(Status.BUSY, "You are sending too fast.")
                route = self._routes.get(code)
                if route is None or connection.state not in route[0].states:
                    raise Refusal(
                        Status.INVALID, _why_not(code, route and route[0], connection.state)
                    )
                kind, handle, takes_player = route
                who = self._find_login(connection.account_id) if takes_player else connection
                answer = handle(who, kind.read(message[5]))
                if answer is not None and isinstance(answer, Coroutine | Iterator):
                    self._wait_for(connection, code, answer, now)
                elif connection.request is not None:
                    _send(connection, answer)
            except Exception as error:
                self._fail(connection, code, error)

    def _wait_for(self, connection: Connection, code: int, work: Any, began: float) -> None:
        async def finish() -> None:
            try:
                self._require_running()  # Or a busy client could keep the store from finishing.
                answer = await work if iscoroutine(work) else work
                if isinstance(answer, Iterator):
                    await _stream(connection, answer)
                    answer = None
                _send(connection, answer)
                if code in _LOGINS:
                    self.vitals.on_login(self._clock.seconds() - began)
            except Exception as error:
                self._fail(connection, code, error)
            if iscoroutine(work):
                work.close()
            connection.busy = False

        connection.busy = True
        finished = Deferred.fromCoroutine(finish())
        if connection.busy:
            finished.addCallback(lambda _: self.drain(connection, self._clock.seconds()))

    def _fail(self, connection: Connection, code: int, error: Exception) -> None:
        refusal = self.explain(code, error)
        if connection.request is not None:
            # A sentence may quote stored text, and must fit in a field whatever that holds.
            sentence = refusal.sentence.replace(SEPARATOR, " ")[: MAX_CONTENT // 4]
            connection.reply(status_payload(refusal.status, sentence))

    def explain(self, code: int, error: Exception) -> Refusal:
        """What to tell a client about the exception being handled. Our own faults are logged."""
        if isinstance(error, Refusal):
            return error
        if isinstance(error, Overloaded):
            return Refusal(Status.BUSY, "The server is busy; try again in a moment.")
        if self._log_lines.take(self._clock.seconds()):
            if isinstance(error, StoreError):
                self._log.error("A request {code} failed: {error}", code=code, error=str(error))
            else:
                self._log.failure("The handler of request {code} raised", code=code)
        if isinstance(error, Unconfirmed):
            return Refusal(Status.SERVER_FAULT, "That may have been done; check before you retry.")
        return Refusal(Status.SERVER_FAULT, "The server could not do that; try again later.")


def _send(connection: Connection, answer: Event | Iterable[Event] | None) -> None:
    if isinstance(answer, Event):
        connection.reply(answer.encode())
    elif connection.request is not None:
        for row in answer or ():
            connection.send_row(row.encode())
        connection.done()


async def _stream(connection: Connection, rows: Iterable[Event]) -> None:
    for row in rows:
        if not await connection.wait_for_window():
            return
        connection.send_row(row.encode())


def _why_not(code: int, request: type[Request[Any]] | None, state: SessionState) -> str:
    if state is SessionState.ANONYMOUS:
        return "Log in first."
    if request is None:
        return f"This server knows no request {code}."
    if SessionState.ANONYMOUS in request.states:
        return "You are already logged in."
    if state is SessionState.LOBBY:
        return "You are not in a room."
    if SessionState.LOBBY in request.states:
        return "Leave your room first."
    return (
        "No match is being played." if state is SessionState.ROOM else "Wait for the match to end."
    )

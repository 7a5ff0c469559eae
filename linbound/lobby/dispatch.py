"""Hands a connection's requests to their handlers, in order, and sees each one ended."""

from collections.abc import Coroutine
from typing import TYPE_CHECKING, Any

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from linbound.lobby.connection import Connection, status_payload
from linbound.lobby.requests import REQUESTS, Request, State
from linbound.net.limits import TokenBucket
from linbound.runtime.workers import Overloaded
from linbound.store.errors import StoreError, Unconfirmed
from linbound.wire.codes import Code, Refusal, Status
from linbound.wire.envelope import MAX_CONTENT, SEPARATOR
from linbound.wire.vitals import Vitals

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

_NEVER_ANSWERED = frozenset({*Status, Code.PONG})
_LOGINS = frozenset({Code.LOGIN, Code.TICKET_LOGIN, Code.GUEST_LOGIN})


class Dispatcher:
    """Whatever a handler does or raises, exactly one message ends its request."""

    _log = Logger()

    def __init__(self, lobby: "Lobby", vitals: Vitals) -> None:
        self._lobby = lobby
        self._vitals = vitals
        self._log_lines = TokenBucket(rate=0.2, burst=20)

    def drain(self, connection: Connection, now: float) -> None:
        """Handle the connection's inbox, up to a request that has to wait."""
        inbox = connection.channel.inbox
        while inbox and not connection.busy:
            message = inbox.pop(0)
            code = message[2]
            if code in _NEVER_ANSWERED:
                continue
            self._vitals.requests += 1
            connection.request = message
            player = connection.player
            try:
                if not connection.messages.take(now) and code != Code.LOGOUT:
                    raise Refusal(Status.BUSY, "You are sending too fast.")
                request = REQUESTS.get(code)
                state = _ANONYMOUS if player is None else player.state
                if request is None or state not in request.states:
                    raise Refusal(Status.INVALID, _why_not(code, request, state))
                who = player if request.takes_player else connection
                outcome = request.handler(self._lobby, who, *request.read(message[5]))
            except Exception as error:
                self._fail(connection, code, error)
            else:
                if outcome is not None:
                    self._wait_for(connection, code, outcome, now)
                elif connection.request is not None:
                    connection.done()

    def _wait_for(
        self, connection: Connection, code: int, handling: Coroutine[Any, Any, None], began: float
    ) -> None:
        async def finish() -> None:
            try:
                if self._lobby.stopping:  # Or a busy client could keep the store from finishing.
                    handling.close()
                    raise Refusal(Status.BUSY, "The server is shutting down.")
                await handling
                if code in _LOGINS:
                    self._vitals.on_login(self._lobby.clock.seconds() - began)
            except Exception as error:
                self._fail(connection, code, error)
            if connection.request is not None:
                connection.done()
            connection.busy = False

        connection.busy = True
        finished = Deferred.fromCoroutine(finish())
        if connection.busy:
            finished.addCallback(lambda _: self.drain(connection, self._lobby.clock.seconds()))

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
        if self._log_lines.take(self._lobby.clock.seconds()):
            if isinstance(error, StoreError):
                self._log.error("A request {code} failed: {error}", code=code, error=str(error))
            else:
                self._log.failure("The handler of request {code} raised", code=code)
        if isinstance(error, Unconfirmed):
            return Refusal(Status.SERVER_FAULT, "That may have been done; check before you retry.")
        return Refusal(Status.SERVER_FAULT, "The server could not do that; try again later.")


_ANONYMOUS = State.ANONYMOUS


def _why_not(code: int, request: Request | None, state: State) -> str:
    if state is State.ANONYMOUS:
        return "Log in first."
    if request is None:
        return f"This server knows no request {code}."
    if State.ANONYMOUS in request.states:
        return "You are already logged in."
    if state is State.LOBBY:
        return "You are not in a room."
    if State.LOBBY in request.states:
        return "Leave your room first."
    return "No match is being played." if state is State.ROOM else "Wait for the match to end."

"""Lets hooks refuse a line of chat, without holding up what its author does next."""

from collections.abc import Awaitable, Callable

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from linbound.hooks import Chat
from linbound.server.sessions.connection import Connection
from linbound.server.signal import Signal
from linbound.wire.codes import Refusal
from linbound.wire.community_events import Notice

PATIENCE_SECONDS = 0.05
WHISPER = "whisper"

Delivery = Callable[[], Awaitable[None] | None]


class ChatScreen:
    """A connection's requests are ended in order, so a line that waited would hold up a move."""

    _log = Logger()

    def __init__(self, clock: IReactorTime, require_running: Callable[[], None]) -> None:
        self.check: Callable[[Chat], Awaitable[None]] | None = None
        """It raises Refusal. Without one, lines do not come this way."""
        self.on_said = Signal[[Chat]]()
        self._clock = clock
        self._require_running = require_running

    async def post(self, author: Connection, chat: Chat, echo: bytes, deliver: Delivery) -> None:
        """Deliver a line if it passes. A slow check goes on after the request has been ended."""
        patience: Deferred[None] = Deferred()
        timer = self._clock.callLater(PATIENCE_SECONDS, patience.callback, None)

        def settle(outcome: Failure | None) -> None:
            if timer.active():
                timer.cancel()
                patience.errback(outcome) if outcome else patience.callback(None)
            elif outcome:
                self._tell_late(author, outcome)

        Deferred.fromCoroutine(self._pass_on(chat, deliver)).addBoth(settle)
        await patience
        author.reply(echo)

    async def _pass_on(self, chat: Chat, deliver: Delivery) -> None:
        assert self.check is not None
        await self.check(chat)
        self._require_running()
        if delivering := deliver():
            await delivering
        if chat.scope != WHISPER:
            self.on_said(chat)

    def _tell_late(self, author: Connection, failure: Failure) -> None:
        if isinstance(failure.value, Refusal):
            sentence = f"Your line was not delivered. {failure.value.sentence}"
        else:
            sentence = "Your line could not be delivered."
            self._log.error("A line of chat was lost: {cause}", cause=repr(failure.value))
        if not author.closed:
            author.send(Notice("refused", sentence, 0).encode())

"""Makes a Line's blocking calls on worker threads, and gives the reactor their results."""

from collections import deque
from collections.abc import Callable
from typing import Any

from twisted.internet.defer import Deferred, fail, succeed
from twisted.logger import Logger
from twisted.python.failure import Failure

from linbound.ops.cluster import messages
from linbound.ops.cluster.line import BusDown, Call, Line
from linbound.ops.cluster.messages import BusMessage
from linbound.runtime.workers import Runner

MAX_WAITING_CALLS = 20_000
_CALLS_AT_ONCE = 200


class Bus:
    """Keeps calls in order. After one failure every call fails, until it is given a new line."""

    _log = Logger(namespace="linbound")

    def __init__(self, worker: Runner) -> None:
        self._worker = worker
        self._line: Line | None = None
        self._waiting: deque[tuple[Call, Deferred[Any]]] = deque()
        self._is_writing = False
        self._writing: Deferred[None] = succeed(None)
        self._reading: Deferred[None] = succeed(None)
        self._has_complained = False
        self.trouble = "not connected"
        self.common_channel = ""
        self.on_message: Callable[[list[int], BusMessage], None] = lambda accounts, message: None
        self.on_loss: Callable[[], None] = lambda: None

    @property
    def is_up(self) -> bool:
        return not self.trouble

    def attach(self, line: Line) -> None:
        """Begin to use a line."""
        self._line, self.common_channel, self.trouble = line, line.common_channel, ""
        self._has_complained = False
        self._reading = Deferred.fromCoroutine(self._read(line))

    def ask(self, operation: str, /, **given: object) -> Deferred[Any]:
        """Return an operation's result, or fail with BusDown."""
        if len(self._waiting) >= MAX_WAITING_CALLS:
            self.give_up("It does not keep up")
        if self._line is None or self.trouble:
            return fail(BusDown(self.trouble))
        answer: Deferred[Any] = Deferred()
        self._waiting.append(((operation, given), answer))
        if not self._is_writing:
            self._is_writing = True
            self._writing = Deferred.fromCoroutine(self._write(self._line))
        return answer

    def send(self, operation: str, /, **given: object) -> None:
        """Like `ask`, for what may be lost."""
        self.ask(operation, **given).addErrback(Failure.trap, BusDown)

    def give_up(self, trouble: str) -> None:
        """Count the line as broken."""
        if not self.trouble:
            self.trouble = trouble
            self.on_loss()

    async def detach(self) -> None:
        """Close the line, once neither thread uses it."""
        self.trouble = self.trouble or "closed"
        await self._writing
        await self._reading
        line, self._line = self._line, None
        if line is not None:
            await self._worker.run(line.close)

    async def _write(self, line: Line) -> None:
        while self._waiting:
            count = min(len(self._waiting), _CALLS_AT_ONCE)
            calls, answers = zip(*(self._waiting.popleft() for _ in range(count)), strict=True)
            try:
                if self.trouble:
                    raise BusDown(self.trouble)
                results = await self._worker.run(line.perform, calls)
            except Exception as error:
                self.give_up(str(error) or repr(error))
                results = [Failure(BusDown(self.trouble)) for _ in answers]
            for answer, result in zip(answers, results, strict=True):
                (answer.errback if isinstance(result, Failure) else answer.callback)(result)
        self._is_writing = False

    async def _read(self, line: Line) -> None:
        """Nothing queues here: Valkey holds what is unread, and cuts off a reader too slow."""
        try:
            while self.is_up:
                for published in await self._worker.run(line.read):
                    self._open(published)
        except Exception as error:
            self.give_up(str(error) or repr(error))

    def _open(self, published: bytes) -> None:
        try:
            accounts, message = messages.read(published)
        except ValueError:
            if not self._has_complained:
                self._has_complained = True
                self._log.warn("Ignoring unreadable messages. Do all worlds run the same version?")
            return
        with self._log.failuresHandled("Could not act on a message from another world"):
            self.on_message(accounts, message)

"""Runs blocking work off the reactor, with a bounded queue."""

from collections import deque
from collections.abc import Callable, Hashable, Sequence
from typing import Any, ParamSpec, Protocol, TypeVar

from twisted.internet.defer import Deferred, DeferredList, DeferredSemaphore, fail
from twisted.internet.threads import deferToThreadPool
from twisted.python.failure import Failure
from twisted.python.threadpool import ThreadPool

P = ParamSpec("P")
T = TypeVar("T")
Job = Callable[[], object]


class Overloaded(Exception):
    """The work was not done, because too much was waiting or the worker has stopped."""


class Runner(Protocol):
    """Somewhere to call a function that blocks."""

    def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Deferred[T]:
        """Call the function soon, or fail with Overloaded."""


class Worker:
    """A few threads. With one, work is done and answered in the order given."""

    def __init__(self, reactor: Any, name: str, threads: int, capacity: int) -> None:
        self._reactor = reactor
        self._pool = ThreadPool(0, threads, name)
        self._capacity = capacity
        self._pending: set[Deferred[None]] = set()
        self._abandoned = False
        self.on_done: Callable[[float, object], None] = lambda seconds, outcome: None
        """Is told how long each job took, queue included, and its result or Failure."""

    def start(self) -> None:
        """Begin accepting work."""
        self._pool.start()

    def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Deferred[T]:
        """Call the function on a thread, or fail with Overloaded."""
        if len(self._pending) >= self._capacity or not self._pool.started:
            return fail(Overloaded())
        finished: Deferred[None] = Deferred()
        answer: Deferred[T] = Deferred()
        self._pending.add(finished)
        began = self._reactor.seconds()

        def work() -> T:
            if self._abandoned:
                raise Overloaded
            return function(*args, **kwargs)

        def report(outcome: object) -> object:
            self.on_done(self._reactor.seconds() - began, outcome)
            return outcome

        def finish(_: object) -> None:
            self._pending.remove(finished)
            finished.callback(None)

        working: Deferred[Any] = self._submit(work).addBoth(report)
        working.chainDeferred(answer).addBoth(finish)
        return answer

    async def drain(self) -> None:
        """Wait for pending work, and for whatever work that causes."""
        while self._pending:
            await DeferredList(list(self._pending))

    async def stop(self, abandon_queue: bool = False) -> None:
        """Finish pending work, or only what has begun, and end the threads."""
        self._abandoned = abandon_queue
        await self.drain()
        self._pool.stop()

    def _submit(self, work: Job) -> Deferred[Any]:
        return deferToThreadPool(self._reactor, self._pool, work)


class GroupingWorker(Worker):
    """One thread, which takes together the jobs that queued up while it was busy.

    `together` calls some jobs in order, and returns what each returned or raised.
    """

    MOST_TOGETHER = 64

    def __init__(
        self,
        reactor: Any,
        name: str,
        capacity: int,
        together: Callable[[Sequence[Job]], Sequence[object]],
    ) -> None:
        super().__init__(reactor, name, 1, capacity)
        self._together = together
        self._queue: deque[tuple[Job, Deferred[Any]]] = deque()
        self._busy = False

    def _submit(self, work: Job) -> Deferred[Any]:
        answer: Deferred[Any] = Deferred()
        self._queue.append((work, answer))
        if not self._busy:
            self._next_group()
        return answer

    def _next_group(self) -> None:
        group = [self._queue.popleft() for _ in range(min(len(self._queue), self.MOST_TOGETHER))]
        self._busy = bool(group)
        if group:
            jobs, answers = zip(*group, strict=True)
            working = super()._submit(lambda: self._together(jobs))
            working.addErrback(lambda failure: [failure.value] * len(jobs))
            working.addCallback(self._answer, answers)

    def _answer(self, outcomes: Sequence[object], answers: Sequence[Deferred[Any]]) -> None:
        self._next_group()
        for outcome, answer in zip(outcomes, answers, strict=True):
            if isinstance(outcome, BaseException):
                answer.errback(Failure(outcome))
            else:
                answer.callback(outcome)


class FairShares:
    """Lets each key put a few jobs in a runner's queue, so that none can hold up the others."""

    _AT_ONCE = 4

    def __init__(self, runner: Runner, most_per_key: int) -> None:
        self._runner = runner
        self.most_per_key = most_per_key
        self._turns: dict[Hashable, DeferredSemaphore] = {}

    async def run(
        self, key: Hashable, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Call the function in the key's turn, or raise Overloaded."""
        turns = self._turns.setdefault(key, DeferredSemaphore(self._AT_ONCE))
        if len(turns.waiting) >= max(self.most_per_key - self._AT_ONCE, 1):
            raise Overloaded
        await turns.acquire()
        return await self._runner.run(function, *args, **kwargs).addBoth(self._pass_on, key, turns)

    def _pass_on(self, outcome: T, key: Hashable, turns: DeferredSemaphore) -> T:
        if isinstance(outcome, Failure) and isinstance(outcome.value, Overloaded):
            # The rest would fail too, and releasing them one inside another would recurse.
            waiting, turns.waiting = turns.waiting, []
            for waiter in waiting:
                waiter.errback(Overloaded())
        turns.release()
        if turns.tokens == turns.limit:
            self._turns.pop(key, None)
        return outcome

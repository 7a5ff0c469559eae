"""Collects what goes wrong in a trial, which goes on so that one run shows it all."""

from collections import Counter
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

from twisted.internet.defer import CancelledError, Deferred
from twisted.python.failure import Failure

from benchmarks.servers import Server

_SIGNS_OF_A_FAULT = ("Traceback", "#error]", "#critical]", "ERROR: ", "CRITICAL: ")


class Troubles:
    def __init__(self) -> None:
        self.counts = Counter[str]()

    def note(self, trouble: str) -> None:
        self.counts[trouble] += 1

    def require(self, kept: object, trouble: str) -> None:
        if not kept:
            self.note(trouble)

    def read_log(self, server: Server) -> None:
        for line in server.output:
            if any(sign in line for sign in _SIGNS_OF_A_FAULT):
                self.note(f"the daemon logged: {line.strip()}")

    def watch(self, work: Coroutine[Any, Any, object]) -> Deferred[None]:
        """Note whatever the work raises. Once cancelled it may end as it likes."""

        def cancel(_: Deferred[None]) -> None:
            watching.errback(CancelledError())
            task.cancel()

        def ended(outcome: object) -> None:
            if not watching.called:
                if isinstance(outcome, Failure):
                    self.note(outcome.getTraceback())
                watching.callback(None)

        watching, task = Deferred[None](cancel), Deferred.fromCoroutine(work)
        task.addBoth(ended)
        return watching

    async def repeat(self, action: Callable[[], Coroutine[Any, Any, object]]) -> None:
        """The action must wait for something before it can fail, or this would spin."""
        while True:
            await self.watch(action())

    @contextmanager
    def alongside(self, *works: Coroutine[Any, Any, object]) -> Iterator[None]:
        """Run coroutines for the length of a block."""
        tasks = [self.watch(work) for work in works]
        try:
            yield
        finally:
            for task in tasks:
                task.addErrback(lambda failure: failure.trap(CancelledError)).cancel()

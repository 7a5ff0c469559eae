"""The server's way to everything that is slow or stored."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection as Transaction
from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from linbound.runtime.workers import Runner
from linbound.server.signal import Signal
from linbound.store.database import Database
from linbound.store.errors import Unconfirmed
from linbound.wire.codes import Refusal, Status

P = ParamSpec("P")
T = TypeVar("T")


@dataclass
class Backend:
    """`database_worker` must keep work in order. Once `stopping`, nobody should add to it."""

    database: Database
    database_worker: Runner
    hash_worker: Runner
    wall_time: Callable[[], float]
    stopping: bool = False
    on_unconfirmed: Signal[[]] = field(default_factory=Signal)

    def transact(
        self, function: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> Deferred[T]:
        """Run a function of the store in one transaction, off the reactor."""
        done = self.database_worker.run(lambda: self.database.transact(function, *args, **kwargs))
        return done.addErrback(self._report)

    def require_running(self) -> None:
        if self.stopping:
            raise Refusal(Status.BUSY, "The server is shutting down.")

    def _report(self, failure: Failure) -> Failure:
        if failure.check(Unconfirmed):
            self.on_unconfirmed()
        return failure

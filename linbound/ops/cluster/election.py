"""Runs a service on just one world."""

from contextlib import suppress
from typing import Any

from twisted.application.internet import TimerService
from twisted.application.service import Service
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.logger import Logger

from linbound.runtime.state import StateFolder
from linbound.runtime.workers import Worker
from linbound.store.errors import StoreError
from linbound.store.locks import HeldLock

CHECK_SECONDS = 1


class Elected(Service):
    """The world that holds a lock in PostgreSQL runs the service.

    A new holder waits two checks, by when one whose lock was lost has noticed and stopped.
    """

    _log = Logger(namespace="linbound")

    def __init__(self, reactor: Any, state: StateFolder, service: Service) -> None:
        self._state = state
        self._service = service
        self._worker = Worker(reactor, "election", 1, 2)
        self._lock: HeldLock | None = None
        self._checks_held = 0
        self._timer = TimerService(CHECK_SECONDS, lambda: Deferred.fromCoroutine(self._check()))
        self._timer.clock = reactor

    def startService(self) -> None:
        super().startService()
        self._worker.start()
        self._timer.startService()

    def stopService(self) -> Deferred[None]:
        super().stopService()
        return Deferred.fromCoroutine(self._stop())

    async def _check(self) -> None:
        if self._lock is None:
            with suppress(StoreError):
                self._lock = await self._worker.run(self._state.database.hold_lock, str(self.name))
        elif not await self._worker.run(self._lock.is_held):
            await self._resign()
        else:
            self._checks_held += 1
            if self._checks_held == 2 and self.running:
                self._log.info("This world now runs {service}", service=self.name)
                self._service.startService()

    async def _resign(self) -> None:
        if self._service.running:
            await maybeDeferred(self._service.stopService)
            self._log.info("This world no longer runs {service}", service=self.name)
        lock, self._lock, self._checks_held = self._lock, None, 0
        if lock is not None:
            await self._worker.run(lock.release)

    async def _stop(self) -> None:
        await self._timer.stopService()
        await self._resign()
        await self._worker.stop()

"""Starts and stops the LinBound service."""

import os
import time
from collections.abc import Callable
from random import SystemRandom
from typing import Any

from twisted.application.service import Service
from twisted.internet.defer import Deferred
from twisted.logger import Logger

from linbound.battle.host_balance import load_balance
from linbound.battle.maps import load_maps
from linbound.config import Settings
from linbound.lobby.courier import Courier
from linbound.lobby.lobby import Backend, Lobby
from linbound.lobby.trace import Tracer
from linbound.net.drops import Drops
from linbound.net.peer import Receiver
from linbound.runtime.listeners import Listeners
from linbound.runtime.state import State
from linbound.runtime.workers import Worker
from linbound.server.shop.catalogue import load_catalogue

MAX_WAITING_HASHES = 512


class LinBoundService(Service):
    """A lobby, its password hashers and its ports. A bad data file raises ConfigError."""

    _log = Logger(namespace="linbound")
    lobby: Lobby

    def __init__(
        self, reactor: Any, settings: Settings, state: State, listeners: Listeners, drops: Drops
    ) -> None:
        self._reactor = reactor
        self._settings = settings
        self._balance = load_balance(settings.battle.balance)
        self._catalogue = load_catalogue(settings.shop.catalogue)
        self._state = state
        self._drops = drops
        self.listeners = listeners
        self.make_courier: Callable[[Lobby], Courier] = Courier
        # One core is left for play.
        threads = max(1, min(4, (os.cpu_count() or 1) - 1))
        self._hashers = Worker(reactor, "passwords", threads, MAX_WAITING_HASHES)

    def startService(self) -> None:
        super().startService()
        settings, state = self._settings, self._state
        maps, problems = load_maps(settings.battle.maps_dir)
        for problem in problems:
            self._log.warn("{problem}", problem=problem)
        self._hashers.start()
        backend = Backend(state.database, state.worker, self._hashers, time.time)
        self.lobby = Lobby(
            settings,
            self._reactor,
            backend,
            maps,
            self._balance,
            self._catalogue,
            self._drops,
            SystemRandom(),
            self.make_courier,
        )
        receiver: Receiver = self.lobby.switchboard
        if settings.daemon.trace.networks:
            receiver = Tracer(receiver, settings.daemon.trace, self._reactor)
        # A connection's 254 must go out before its carrier gives up.
        carrier_timeout = settings.linbound.idle_timeout + 2
        self.listeners.start(receiver, self.listeners.plaintext_from, carrier_timeout)

    def stopService(self) -> Deferred[None]:
        super().stopService()
        return Deferred.fromCoroutine(self._stop())

    async def _stop(self) -> None:
        self.lobby.wind_down()
        await self._hashers.stop(abandon_queue=True)
        await self._state.worker.drain()
        self.lobby.stop()
        await self.listeners.stop()

"""Starts and stops the LinBound service."""

import os
import time
from contextlib import ExitStack
from random import SystemRandom
from typing import Any

from twisted.application.service import Service
from twisted.internet.defer import Deferred
from twisted.logger import Logger

from linbound.config import Settings
from linbound.game import RoomGame
from linbound.game.installed import installed_games, installed_room_games
from linbound.game.setup import RulesGame
from linbound.net.drops import Drops
from linbound.net.peer import Receiver
from linbound.net.timers import repeating
from linbound.runtime.listeners import Listeners
from linbound.runtime.state import StateFolder
from linbound.runtime.workers import Worker
from linbound.server.assembly import Cluster, Server
from linbound.server.backend import Backend
from linbound.server.overview import SAMPLE_SECONDS
from linbound.server.saving.room_store import LocalRoomStore, RoomStore
from linbound.server.sessions.trace import Tracer
from linbound.server.shop.catalogue import load_catalogue
from linbound.store.journal import Journal

MAX_WAITING_HASHES = 512
_MAX_WAITING_SAVES = 4096


class LinBoundService(Service):
    """A server with its games, password hashers and ports. A bad data file raises ConfigError."""

    _log = Logger(namespace="linbound")
    server: Server

    def __init__(
        self,
        reactor: Any,
        settings: Settings,
        state: StateFolder,
        listeners: Listeners,
        drops: Drops,
        cluster: Cluster | None,
    ) -> None:
        self.games = make_room_games(settings)
        self.listeners = listeners
        self._reactor = reactor
        self._settings = settings
        self._catalogue = load_catalogue(self.games.values(), settings.shop.catalogue)
        self._state = state
        self._drops = drops
        self._cluster = cluster
        self._sampling = ExitStack()
        # One core is left for play.
        threads = max(1, min(4, (os.cpu_count() or 1) - 1))
        self._hashers = Worker(reactor, "passwords", threads, MAX_WAITING_HASHES)
        self._saving = Worker(reactor, "rooms", threads=1, capacity=_MAX_WAITING_SAVES)

    @property
    def warnings(self) -> list[str]:
        return [warning for game in self.games.values() for warning in game.warnings]

    def startService(self) -> None:
        super().startService()
        settings, state = self._settings, self._state
        for warning in self.warnings:
            self._log.warn("{problem}", problem=warning)
        self._hashers.start()
        backend = Backend(state.database, state.worker, self._hashers, time.time)
        self._saving.start()
        rooms: RoomStore = (
            self._cluster.make_room_store(self._saving)
            if self._cluster
            else LocalRoomStore(self._reactor, Journal(state.folder), self._saving)
        )
        given = rooms, self.games, self._catalogue, self._drops, SystemRandom()
        self.server = Server(settings, self._reactor, backend, *given, self._cluster)
        sample = self.server.history.sample
        self._sampling.enter_context(repeating(self._reactor, SAMPLE_SECONDS, sample, now=True))
        receiver: Receiver = self.server.manager
        if settings.daemon.trace.networks:
            receiver = Tracer(receiver, settings.daemon.trace, self._reactor)
        # A connection's 254 must go out before its carrier gives up.
        carrier_timeout = settings.linbound.idle_timeout + 2
        self.listeners.start(receiver, self.listeners.plaintext_from, carrier_timeout)

    def stopService(self) -> Deferred[None]:
        super().stopService()
        return Deferred.fromCoroutine(self._stop())

    async def _stop(self) -> None:
        self._sampling.close()
        self.server.wind_down()
        await self._hashers.stop(abandon_queue=True)
        # A result waits for its last move to be saved, and then changes its room again.
        for worker in self._saving, self._state.worker, self._saving:
            await worker.drain()
        self.server.stop()
        await self._saving.stop()
        await self.listeners.stop()


def make_room_games(settings: Settings) -> dict[str, RoomGame]:
    """Make each installed game, with its settings if it has any."""
    games = {
        name: kind(*map(settings.section, filter(None, [kind.settings_model])))
        for name, kind in installed_room_games().items()
    }
    pace = settings.battle.pace
    return games | {name: RulesGame(name, game, pace) for name, game in installed_games().items()}

"""Keeps a world in its cluster, and brings it back after any break."""

import secrets
from contextlib import ExitStack, suppress
from itertools import count
from typing import Any

from pydantic import TypeAdapter, ValidationError
from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IDelayedCall
from twisted.logger import Logger

from linbound.config import Configuration
from linbound.config.errors import printable
from linbound.net.timers import PendingCall
from linbound.ops.cluster.adoption import Adoption
from linbound.ops.cluster.bus import Bus
from linbound.ops.cluster.line import BusDown, Line
from linbound.ops.cluster.messages import BusMessage, Pulse, WorldsChanged, write
from linbound.ops.cluster.room_store import SharedRoomStore
from linbound.ops.cluster.router import ClusterRouter
from linbound.ops.cluster.worlds import ClusterWorlds
from linbound.runtime.listeners import Listeners
from linbound.runtime.workers import Runner, Worker
from linbound.server.accounts.worlds import Worlds
from linbound.server.assembly import Server
from linbound.server.saving.room_store import RoomStore
from linbound.server.social.router import PlayerRouter
from linbound.store.database import Database
from linbound.store.errors import StoreError
from linbound.store.shared_rooms import Keeper
from linbound.wire.community_events import World

BEAT_SECONDS = 2
LEASE_SECONDS = 8
RETRY_SECONDS = 0.5
SETTLING_SECONDS = 2
"""How long the other worlds are given to come back too, before asking who is online."""

_ROW = TypeAdapter(World)


class WorldNameTaken(BusDown):
    """Another world has this one's name."""


class Membership:
    """One world's place in a cluster. Call `join`, let the server make its parts, then `start`."""

    _log = Logger(namespace="linbound")
    _worlds: ClusterWorlds
    _router: ClusterRouter
    _line: Line
    _room_store: SharedRoomStore
    _adoption: Adoption

    def __init__(self, reactor: Any, configuration: Configuration) -> None:
        self._reactor = reactor
        self._configuration = configuration
        self._name = configuration.settings.daemon.name
        self._daemon = secrets.token_urlsafe(9)
        self._runs = count()
        self._worker = Worker(reactor, "bus", threads=2, capacity=8)  # A reader and a writer.
        self.bus = Bus(self._worker)
        self.bus.on_message = self._receive
        self.bus.on_loss = self._wake
        self._task: Deferred[None] = succeed(None)
        self._alarm: IDelayedCall | None = None
        self._settling = PendingCall(reactor)
        self._is_due = False
        self._is_leaving = False
        self._heard_at = 0.0

    def check(self) -> None:
        """Reach Valkey without joining, or raise ConfigError. It blocks."""
        try:
            Line(self._configuration.settings.cluster.url, self._daemon).close()
        except BusDown as error:
            raise self._configuration.error("cluster", "url", str(error)) from None

    def join(self) -> None:
        """Enter the cluster or raise ConfigError. It blocks, so it is only for start-up."""
        try:
            self._line = self._connect()
        except WorldNameTaken as error:
            raise self._configuration.error("daemon", "name", str(error)) from None
        except BusDown as error:
            raise self._configuration.error("cluster", "url", str(error)) from None
        daemon = self._configuration.settings.daemon
        with ExitStack() as on_failure:
            on_failure.callback(self._line.close)
            try:
                database = Database.open_as_it_is(str(daemon.database), daemon.state_dir)
                on_failure.callback(database.close)
                self._room_store = SharedRoomStore(Keeper(self._name, self._daemon), database)
            except StoreError as error:
                raise self._configuration.error("daemon", "database", str(error)) from None
            on_failure.pop_all()

    def make_worlds(self, *parts: Any) -> Worlds:
        self._worlds = ClusterWorlds(self.bus, *parts)
        return self._worlds

    def make_router(self, *parts: Any) -> PlayerRouter:
        self._router = ClusterRouter(self.bus, self._worlds, *parts)
        return self._router

    def make_room_store(self, worker: Runner) -> RoomStore:
        self._room_store.worker = worker
        return self._room_store

    def start(self, server: Server, listeners: Listeners, url: str) -> None:
        """Appear in the world list, with the game's ports and the address of its page."""
        parts = server.logins, server.rooms, server.router, server.recovery.take_on
        self._adoption = Adoption(self._reactor, self._room_store, *parts)
        server.logins.on_login.connect(self._adoption.player_came)
        self._rooms = server.rooms
        settings = self._configuration.settings
        public = settings.web.public_url
        host = settings.cluster.host or (public.host if public else "")
        # A port that was in use at the start is bound later.
        self._worlds.reached_at = lambda: {
            "host": host,
            "port": listeners.port or 0,
            "tls_port": listeners.tls_port or 0,
            "url": url,
        }
        self._worker.start()
        self._log.info("Joined the cluster as the world {name}", name=self._name)
        self._task = Deferred.fromCoroutine(self._stay())

    async def leave(self) -> None:
        """Leave the list at once, after all that is waiting has been sent."""
        self._is_leaving = True
        self._wake()
        await self._task
        await self._worker.stop()

    def _connect(self) -> Line:
        line = Line(self._configuration.settings.cluster.url, f"{self._daemon}.{next(self._runs)}")
        with ExitStack() as on_failure:
            on_failure.callback(line.close)
            given = {"name": self._name, "daemon": self._daemon, "seconds": LEASE_SECONDS}
            if not line.perform([("join", given)])[0]:
                raise WorldNameTaken(
                    f"another world is called {self._name}; each needs its own name"
                )
            on_failure.pop_all()
        return line

    async def _stay(self) -> None:
        self.bus.attach(self._line)
        while True:
            with suppress(BusDown):
                await self._keep_beating()
                await self.bus.ask("leave", channel=self.bus.common_channel)
            self._settling.cancel()
            await self.bus.detach()
            if not await self._rejoin():
                return
            Deferred.fromCoroutine(self._worlds.restore())
            for room in self._rooms:  # Saving them shows which have been taken over meanwhile.
                room.changed()
            self._settling.start(SETTLING_SECONDS, self._worlds.catch_up)

    async def _keep_beating(self) -> None:
        self._heard_at = self._reactor.seconds()
        await self._beat()
        self.bus.send("tell_all", channel=self.bus.common_channel, message=write(WorldsChanged()))
        while not self._is_leaving:
            await self._rest(BEAT_SECONDS)
            await self._beat()
            if self._reactor.seconds() - self._heard_at > LEASE_SECONDS + BEAT_SECONDS:
                self.bus.give_up("No messages arrive")

    async def _beat(self) -> None:
        own = _ROW.dump_json(self._worlds.own_row()).decode()
        self._is_due = False
        is_unfinished, rows, living = await self.bus.ask("beat", row=own, seconds=LEASE_SECONDS)
        self._is_due |= bool(is_unfinished)
        self._worlds.others = others = []
        for row in rows:
            with suppress(ValidationError):
                others.append(_ROW.validate_json(row))
        if not self._settling.active():
            self._adoption.note_living({self._name, *map(bytes.decode, living)})

    async def _rejoin(self) -> bool:
        """Return True when the bus is up again, or False if the daemon stops first."""
        trouble, reported = self.bus.trouble, set[str]()
        while not self._is_leaving:
            if trouble not in reported and len(reported) < 5:
                reported.add(trouble)
                self._log.error("Cut off from the cluster: {why}", why=printable(trouble))
            self._is_due = False
            await self._rest(RETRY_SECONDS)
            try:
                self.bus.attach(await self._worker.run(self._connect))
            except BusDown as error:
                trouble = str(error)
            else:
                self._log.info("Back in the cluster")
                return True
        return False

    async def _rest(self, seconds: float) -> None:
        if not self._is_due:
            rested: Deferred[None] = Deferred()
            self._alarm = self._reactor.callLater(seconds, rested.callback, None)
            await rested

    def _wake(self) -> None:
        self._is_due = True
        if self._alarm is not None and self._alarm.active():
            self._alarm.reset(0)

    def _receive(self, account_ids: list[int], message: BusMessage) -> None:
        if isinstance(message, Pulse):
            self._heard_at = self._reactor.seconds()
        elif isinstance(message, WorldsChanged):
            self._wake()
        else:
            self._router.receive(account_ids, message)

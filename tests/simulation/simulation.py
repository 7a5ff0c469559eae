"""One seeded run: a storm of clients and faults, a calm, and everyone's departure."""

import sqlite3
from contextlib import closing, suppress
from random import Random

from twisted.internet.defer import Deferred
from twisted.logger import globalLogPublisher

from linbound.runtime.workers import Overloaded
from linbound.store.authority import HOST
from linbound.store.database import FILE_NAME, StoreError
from linbound.store.errors import Unconfirmed
from linbound.wire.codes import Refusal
from linbound.wire.community_events import Role
from tests.simulation import invariants
from tests.simulation.evidence import Evidence
from tests.simulation.invariants import require
from tests.simulation.network import Network
from tests.simulation.people import Person
from tests.support.scope import Scope
from tests.support.world import World

PEOPLE, STORM_SECONDS = 200, 60
SETTINGS = "battle.pace=0.1", "battle.turn_seconds=5", "linbound.idle_timeout=30"

_CALM_SECONDS = 30
_LONGEST_MATCH_SECONDS = 1800
_FAULTS = {
    "none": 20,
    "store stalls": 4,
    "store fails": 4,
    "commits unanswered": 4,
    "kill": 0.5,
    "restart": 0.5,
}
_TICK_SECONDS = 0.02


def simulate(seed, people=PEOPLE, seconds=STORM_SECONDS, trace=None):
    """Return the finished Simulation, or raise Violation or whatever the server raised."""
    with Scope() as scope:
        simulation = Simulation(scope, seed, trace)
        simulation.storm(people, seconds)
        simulation.calm()
        simulation.depart()
    return simulation


class Simulation:
    def __init__(self, scope, seed, trace):
        self.evidence = Evidence()
        self._scope = scope
        self._random = Random(seed)
        self._people = []
        self._failures = []
        self._fault = "none"
        self._working = False
        globalLogPublisher.addObserver(self._observe)
        scope.addCleanup(globalLogPublisher.removeObserver, self._observe)
        self.network = Network(self._boot(), self._random)
        self.network.trace = trace

    @property
    def world(self):
        return self.network.world

    def storm(self, people, seconds):
        for number in range(people):
            self._people.append(Person(self.network, self.evidence, self._people, number))
        self._working = True
        self._work()
        while self.network.now < seconds:
            [self._fault] = self._random.choices(list(_FAULTS), list(_FAULTS.values()))
            self.network.note("fault:", self._fault)
            self.evidence.seen[self._fault] += 1
            if self._fault in ("kill", "restart"):
                self._reboot(orderly=self._fault == "restart")
            Deferred.fromCoroutine(self._appoint(self._random.choice(self._people).login))
            if self._random.random() < 0.5:
                Deferred.fromCoroutine(self._delete(self._random.choice(self._people).login))
            for _ in range(self._random.randrange(1, 30)):
                self._run(0.2)

    def calm(self):
        """With no more faults or requests, all that was begun must finish."""
        self._fault, self._working, self.network.clear = "none", False, True
        self.world.hasher.release()
        self.world.store.release()
        for person in self._people:
            person.mood = "idle"
        self._run(_CALM_SECONDS)
        for person in self._people:
            if (session := person.session) and session.connected:
                require(not session.open, "requests", f"{person.login} waits for {session.open}")
        server, deadline = self.world.server, self.network.now + _LONGEST_MATCH_SECONDS
        while server.matches or any(room.match for room in server.rooms):
            require(self.network.now < deadline, "matches", f"{len(server.matches)} never ended")
            self._run(10)
        invariants.check_gold(self.world)
        invariants.check_copies(self.world)
        self.evidence.check_stored(self.world)

    def depart(self):
        for person in self._people:
            person.leave()
        self._run(600)
        invariants.check_empty(self.world)

    def _run(self, seconds):
        self.network.run(seconds)
        invariants.check_log(self._failures)
        invariants.check_seats(self.world.server)
        invariants.check_logins(self.world.server)

    def _boot(self):
        world = World(self._scope, *SETTINGS, seed=self._random.getrandbits(64))
        world.hasher.hold()
        world.store.hold()
        world.store.capacity = 128
        world.store.run = self._unreliable(world.store.run, world.database)
        return world

    def _unreliable(self, run, database):
        """Transactions do all their work, and then cannot commit or get no answer to it."""
        transact = database.transact

        def failing(function, *arguments, **options):
            def work(store):
                function(store, *arguments, **options)
                raise StoreError("the disk is full")

            return transact(work)

        def unanswered(function, *arguments, **options):
            transact(function, *arguments, **options)
            raise Unconfirmed("the connection was lost")

        faults = {"store fails": failing, "commits unanswered": unanswered}

        def attempt(job):
            with Scope() as scope:
                if self._fault in faults and self._random.random() < 0.8:
                    scope.patch(database, "transact", faults[self._fault])
                return job()

        return lambda job: run(attempt, job)

    def _work(self):
        """Each worker keeps its own order, but runs at no fixed pace against the other."""
        if self._working:
            self.network.after(_TICK_SECONDS, self._work)
            world = self.world
            for worker in world.hasher, *[world.store] * (self._fault != "store stalls"):
                for _ in range(min(len(worker.waiting), self._random.randrange(8))):
                    worker.step()

    def _reboot(self, orderly):
        """Only the database outlives the server. Work that was still queued is lost."""
        old = self.world
        if orderly:
            old.shut_down()
            timers = old.clock.getDelayedCalls()
            require(not timers, "leftovers", f"timers after an orderly stop: {timers}")
        new = self.network.world = self._boot()
        new.clock.advance(old.clock.seconds())
        with (
            closing(sqlite3.connect(old.folder / FILE_NAME)) as source,
            closing(sqlite3.connect(new.folder / FILE_NAME)) as target,
        ):
            source.backup(target)

    async def _appoint(self, login):
        """The host makes admins, whose bans and deletions then strike at any moment."""
        with suppress(Refusal, StoreError, Overloaded):
            await self.world.server.moderation.grant(HOST, login, Role.ADMIN)

    async def _delete(self, login):
        with suppress(Refusal, StoreError, Overloaded):
            await self.world.server.moderation.delete(HOST, login)
            self.evidence.seen["deleted"] += 1

    def _observe(self, event):
        if event.get("log_failure"):
            self._failures.append(event)

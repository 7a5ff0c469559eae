"""One seeded run: a storm of clients and faults, a calm, and everyone's departure."""

from contextlib import suppress
from random import Random

from twisted.internet.defer import Deferred
from twisted.logger import globalLogPublisher

from linbound.runtime.workers import Overloaded
from linbound.server.saving.documents import decode_room
from linbound.store.authority import HOST
from linbound.store.database import StoreError
from linbound.store.journal import Journal
from linbound.wire.codes import Refusal
from linbound.wire.community_events import Role
from tests.simulation import invariants
from tests.simulation.evidence import Evidence
from tests.simulation.invariants import require
from tests.simulation.machine import KILL_POINTS, Machine
from tests.simulation.network import Network
from tests.simulation.people import Person
from tests.support.scope import Scope

PEOPLE, STORM_SECONDS = 200, 60

_CALM_SECONDS = 30
_LONGEST_MATCH_SECONDS = 1800
_FAULTS = {"none": 20, "store stalls": 4, "store fails": 4, "commits unanswered": 4}
_CHANCE = {"disk full": 0.12, "kill": 0.1, "stop": 0.03}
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
        self._random = Random(seed)
        self._people = []
        self._failures = []
        self._working = False
        globalLogPublisher.addObserver(self._observe)
        scope.addCleanup(globalLogPublisher.removeObserver, self._observe)
        self.world = Machine(scope, self._random)
        self.world.on_killed = self._killed
        self.network = Network(self.world, self._random)
        self.network.trace = trace

    def storm(self, people, seconds):
        world, random = self.world, self._random
        for number in range(people):
            self._people.append(Person(self.network, self.evidence, self._people, number))
        self._working = True
        self._work()
        while self.network.now < seconds:
            [world.fault] = random.choices(list(_FAULTS), list(_FAULTS.values()))
            self._note_fault(world.fault)
            world.disk_full = self._happens("disk full")
            if self._happens("stop"):
                self._stop()
            elif random.random() < _CHANCE["kill"]:
                world.kill_at(random.choice(KILL_POINTS), passes=random.randrange(20))
            Deferred.fromCoroutine(self._appoint(random.choice(self._people).login))
            if random.random() < 0.5:
                Deferred.fromCoroutine(self._delete(random.choice(self._people).login))
            for _ in range(random.randrange(1, 30)):
                self._run(0.2)

    def calm(self):
        """With no more faults or requests, all that was begun must finish."""
        self.world.kill_at(None)
        self.world.fault, self.world.disk_full = "none", False
        self._working, self.network.clear = False, True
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
        self.evidence.check_matches(self.world)

    def depart(self):
        for person in self._people:
            person.leave()
        self._run(600)
        invariants.check_empty(self.world)
        invariants.check_saved(self.world.server, Journal(self.world.folder).load().rooms)

    def _run(self, seconds):
        world = self.world
        self.network.run(seconds)
        world.clock.advance(0)
        while world.dead:
            self.network.run(_TICK_SECONDS)
            world.clock.advance(0)
        invariants.check_log(self._failures)
        invariants.check_seats(world.server)
        invariants.check_logins(world.server)
        if world.all_is_saved:
            invariants.check_saved(world.server, world.saved.rooms, world.inherited)

    def _happens(self, fault):
        if happens := self._random.random() < _CHANCE[fault]:
            self._note_fault(fault)
        return happens

    def _note_fault(self, fault):
        self.network.note("fault:", fault)
        self.evidence.seen[fault] += 1

    def _work(self):
        """Each worker keeps its own order, but runs at no fixed pace against the other."""
        if self._working:
            self.network.after(_TICK_SECONDS, self._work)
            world = self.world
            for worker in world.hasher, *[world.store] * (world.fault != "store stalls"):
                for _ in range(min(len(worker.waiting), self._random.randrange(8))):
                    worker.step()

    def _stop(self):
        self.world.kill_at(None)
        self.world.shut_down()
        timers = self.world.clock.getDelayedCalls()
        require(not timers, "leftovers", f"timers after an orderly stop: {timers}")
        self._restart()

    def _killed(self, point):
        self._note_fault(f"kill {point}")
        self.network.after(0, self._restart)

    def _restart(self):
        """The database and the journal outlive the server. Work that was still queued is lost."""
        world, was_saved = self.world, self.world.all_is_saved
        world.restart()
        for state, _ in world.saved.rooms.values():
            if (match := decode_room(state).match) is None:
                continue
            self.evidence.seen["results inherited" if match.result else "matches inherited"] += 1
            if match.result:
                self.evidence.unpaid[match.id] = {each.id for each in match.accounts.values()}
            elif not was_saved:
                self.evidence.moves.excuse(match.id)

    async def _appoint(self, login):
        """The host makes admins, whose bans and deletions then strike at any moment."""
        with suppress(Refusal, StoreError, Overloaded):
            await self.world.server.moderation.grant(HOST, login, Role.ADMIN)

    async def _delete(self, login):
        with suppress(Refusal, StoreError, Overloaded):
            await self.world.server.moderation.delete(HOST, login)
            self.evidence.seen["deleted"] += 1

    def _observe(self, event):
        if event.get("log_failure") or event.get("log_format", "").startswith("Cannot restore"):
            self._failures.append(event)

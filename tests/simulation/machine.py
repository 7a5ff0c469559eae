"""A server on a machine whose database and disk fail, and which kills it in mid-step."""

import errno
from math import inf

from linbound.server.saving.saver import RETRY_SECONDS
from linbound.store.database import StoreError
from linbound.store.errors import Unconfirmed
from linbound.store.journal import FOLDER, Journal
from tests.simulation.games import GAMES
from tests.support.scope import Scope
from tests.support.world import InlineWorker, World

SETTINGS = "battle.pace=0.1", "battle.turn_seconds=5", "linbound.idle_timeout=30"
KILL_POINTS = "before a save", "within a save", "after a save", "after a commit", "between sends"


class Machine(World):
    """A killed server runs on to the end of its step, but nothing that it does counts.

    `saved` is what the journal holds, and `inherited` the rooms that this server found in it.
    """

    def __init__(self, scope, random):
        self.fault = "none"
        self.disk_full = False
        self.dead = False
        self.on_killed = None
        self._chance = random
        self._kill_point, self._passes_left = None, 0
        super().__init__(scope, *SETTINGS, seed=random.getrandbits(64), games=GAMES)

    @property
    def all_is_saved(self):
        """Whether the server has had the chance to make up for any write that failed."""
        return self.clock.seconds() > self._save_failed_at + RETRY_SECONDS

    def kill_at(self, point, passes=0):
        self._kill_point, self._passes_left = point, passes

    def survives(self, point):
        if point == self._kill_point and not self.dead:
            self._passes_left -= 1
            if self._passes_left < 0:
                self.dead, self._kill_point = True, None
                self.on_killed(point)
        return not self.dead

    def make_workers(self):
        store, hasher = InlineWorker(self, capacity=128), InlineWorker(self)
        store.hold()
        hasher.hold()
        run = store.run
        store.run = lambda job: run(self._attempt, job)
        return store, hasher

    def make_journal(self):
        self.dead, self._save_failed_at = False, -inf
        self.saved = Journal(self.folder).load()
        self.inherited = set(self.saved.rooms)
        journal = Journal(self.folder)
        append, upkeep = journal.append, journal.upkeep
        journal.append = lambda updates: self._append(append, updates)
        journal.upkeep = lambda last=False: (lambda: None) if self.dead else upkeep(last)
        return journal

    def _append(self, append, updates):
        if not self.survives("before a save"):
            return
        if self.disk_full:
            self._save_failed_at = self.clock.seconds()
            raise OSError(errno.ENOSPC, "No space left on device")
        append(updates)
        for update in updates:
            self.saved.apply(update)
        if updates and not self.survives("within a save"):
            newest = max((self.folder / FOLDER).glob("*.journal"))
            newest.write_bytes(newest.read_bytes()[: -self._chance.randint(1, 20)])
        self.survives("after a save")

    def _attempt(self, job):
        """Transactions do all their work, and then cannot commit or get no answer to it."""
        transact = self.database.transact

        def failing(function, *arguments, **options):
            def work(store):
                function(store, *arguments, **options)
                raise StoreError("the disk is full")

            return transact(work)

        def unanswered(function, *arguments, **options):
            transact(function, *arguments, **options)
            raise Unconfirmed("the connection was lost")

        faults = {"store fails": failing, "commits unanswered": unanswered}
        with Scope() as scope:
            if self.dead:
                scope.patch(self.database, "transact", failing)
            elif self.fault in faults and self._chance.random() < 0.8:
                scope.patch(self.database, "transact", faults[self.fault])
            scope.callback(self.survives, "after a commit")
            return job()

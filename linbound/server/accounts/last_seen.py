"""Records when players came and went, some seconds later, so that no login waits for the disk."""

from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from linbound.net.timers import PendingCall
from linbound.runtime.workers import Overloaded
from linbound.server.backend import Backend
from linbound.server.sessions.logins import Login, Player
from linbound.store import addresses
from linbound.store.addresses import Sighting
from linbound.store.errors import StoreError

WRITE_SECONDS = 10
_VISITS_AT_ONCE = 1000


class LastSeen:
    """Holds the times that the store does not have yet, by account and origin."""

    _log = Logger()

    def __init__(self, clock: IReactorTime, backend: Backend) -> None:
        self._clock = clock
        self._backend = backend
        self._unwritten: dict[tuple[int, bytes], float] = {}
        self._timer = PendingCall(clock)
        self._stopped = False

    def note(self, login: Login, *_: object) -> None:
        """Record when and where a player was last heard from."""
        heard = login.connection if isinstance(login, Player) else login
        silence = self._clock.seconds() - heard.heard_at
        self._keep(Sighting(login.account.id, login.origin, self._backend.wall_time() - silence))

    def flush(self) -> None:
        """Queue the times for the store, so that any transaction queued later sees them."""
        self._timer.cancel()
        unwritten, self._unwritten = self._unwritten, {}
        visits = sorted(Sighting(*place, time) for place, time in unwritten.items())
        for start in range(0, len(visits), _VISITS_AT_ONCE):
            batch = visits[start : start + _VISITS_AT_ONCE]
            self._backend.transact(addresses.advance, batch).addErrback(self._retry, batch)

    def stop(self) -> None:
        """Write what is waiting, and no more."""
        self._stopped = True
        self.flush()

    def _keep(self, visit: Sighting) -> None:
        if self._stopped:
            return
        place = visit.account_id, visit.origin
        self._unwritten[place] = max(visit.time, self._unwritten.get(place, visit.time))
        if not self._timer.active():
            self._timer.start(WRITE_SECONDS, self.flush)

    def _retry(self, failure: Failure, visits: list[Sighting]) -> None:
        if not failure.check(StoreError, Overloaded):
            self._log.failure("Could not record when players were last seen", failure)
            return
        for visit in visits:
            self._keep(visit)

"""This world's copies of the tournaments. The database has the truth, which all worlds share."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from sqlalchemy import Connection as Transaction
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from linbound.net.timers import PendingCall
from linbound.runtime.workers import Overloaded
from linbound.server.backend import Backend
from linbound.server.signal import Signal
from linbound.server.tournaments.views import TournamentView
from linbound.store.errors import StoreError, Unconfirmed
from linbound.store.tournaments import news, progress, records
from linbound.store.tournaments.news import TournamentNews
from linbound.store.tournaments.progress import Report
from linbound.wire.codes import Refusal
from linbound.wire.tournament_events import Stage

P = ParamSpec("P")
T = TypeVar("T")

POLL_SECONDS = 1
_LONGEST_REST_SECONDS = 0.2
_FINISHED_KEPT = 8


class _Job(NamedTuple):
    """All that one refresh needs. Nothing in it changes, so the database's thread may read it."""

    views: Mapping[int, TournamentView]
    reports: list[Report]
    accounts: list[int]
    started_world: str | None
    now: float


class Tournaments:
    """One refresh runs at a time, and does the work of all that were asked for meanwhile.

    A world that is alone refreshes after its own changes. One that `is_shared` also polls, so
    that no lost message can stall a tournament.
    """

    _log = Logger()

    def __init__(self, clock: IReactorTime, backend: Backend, world: str, is_shared: bool) -> None:
        self.on_news = Signal[[TournamentNews]]()
        """In a cluster, each piece of news is heard on one world only."""
        self.on_changed = Signal[[records.Tournament]]()
        self.on_reported = Signal[[list[Report]]]()
        """These have been acted on, or else lost with the database."""
        self.is_loaded = False
        self._clock = clock
        self._backend = backend
        self._world = world
        self._is_shared = is_shared
        self._views: dict[int, TournamentView] = {}
        self._reports: list[Report] = []
        self._accounts: set[int] = set()
        self._waiters: list[Deferred[None]] = []
        self._next = PendingCall(clock)
        self._rest_until = 0.0
        self._is_wanted = False
        self._is_refreshing = False
        self._complained = False

    async def view(self, number: int) -> TournamentView:
        """Return a tournament as it was at the last refresh, or refuse."""
        if view := self._views.get(number):
            return view
        view = await self._backend.transact(_read, number)
        if _is_over(view):
            self._views.setdefault(number, view)
            self._forget_oldest()
        return view

    async def key_of(self, number: int) -> str:
        if view := self._views.get(number):
            return view.tournament.header.key
        with suppress(Refusal):
            return (await self._backend.transact(records.find, number)).key
        return ""

    async def change(
        self, function: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a function of the store, and return once its effects can be seen."""
        self._backend.require_running()
        try:
            result = await self._backend.transact(function, *args, **kwargs)
        except Unconfirmed:
            self.refresh()
            raise
        if not self._backend.stopping:
            self._waiters.append(refreshed := Deferred[None]())
            self.refresh()
            await refreshed
        return result

    def report(self, report: Report) -> None:
        self._reports.append(report)
        self._refresh_soon()

    def review_account(self, account_id: int) -> None:
        """An account has been renamed, banned or deleted."""
        self._accounts.add(account_id)
        self.refresh()

    def refresh(self) -> None:
        self._is_wanted = True
        if not (self._is_refreshing or self._backend.stopping):
            self._next.cancel()
            self._is_refreshing = True
            Deferred.fromCoroutine(self._refresh())

    def stop(self) -> None:
        self._next.cancel()
        if not self._is_refreshing:
            waiters, self._waiters = self._waiters, []
            for waiter in waiters:
                waiter.callback(None)

    def _refresh_soon(self) -> None:
        self._is_wanted = True
        if not (self._is_refreshing or self._backend.stopping):
            rest = 0 if self._waiters else self._rest_until - self._clock.seconds()
            self._next.start(max(0, rest), self.refresh)

    async def _refresh(self) -> None:
        waiters, self._waiters, self._is_wanted = self._waiters, [], False
        started = None if self.is_loaded else self._world
        began, now = self._clock.seconds(), self._backend.wall_time()
        job = _Job(dict(self._views), self._reports, sorted(self._accounts), started, now)
        self._reports, self._accounts, failed = [], set(), True
        try:
            self._take_on(*await self._backend.transact(_catch_up, job))
            failed = self._complained = False
        except (StoreError, Overloaded) as error:
            self._accounts.update(job.accounts)
            self._complain(str(error) or "the database is too busy")
        except Exception:
            self._log.failure("Could not refresh the tournaments")
        self.on_reported(job.reports)
        self._is_refreshing, ended = False, self._clock.seconds()
        # Reports of a large round must leave the database to others half of the time.
        self._rest_until = ended + min(ended - began, _LONGEST_REST_SECONDS)
        if self._backend.stopping:
            waiters += self._waiters
            self._waiters = []
        elif self._waiters or (self._is_wanted and not failed):
            self._refresh_soon()
        elif failed or self._is_shared:
            self._next.start(POLL_SECONDS, self.refresh)
        for waiter in waiters:
            waiter.callback(None)

    def _take_on(
        self, views: Mapping[int, TournamentView | None], items: list[TournamentNews]
    ) -> None:
        self.is_loaded = True
        self._is_wanted |= len(items) == news.AT_ONCE
        for number, view in views.items():
            if view is None:
                self._views.pop(number, None)
            else:
                self._views[number] = view
                self.on_changed(view.tournament)
        self._forget_oldest()
        for item in items:
            self.on_news(item)

    def _forget_oldest(self) -> None:
        over = [number for number, view in self._views.items() if _is_over(view)]
        for number in over[:-_FINISHED_KEPT]:
            del self._views[number]

    def _complain(self, cause: str) -> None:
        if not (self._complained or self._backend.stopping):
            self._complained = True
            self._log.error("Cannot move tournaments on, and will keep trying: {why}", why=cause)


def _is_over(view: TournamentView) -> bool:
    return view.tournament.header.stage in (Stage.FINISHED, Stage.CANCELLED)


def _read(transaction: Transaction, number: int) -> TournamentView:
    return TournamentView.of(records.read(transaction, records.find(transaction, number)), None)


def _catch_up(
    transaction: Transaction, job: _Job
) -> tuple[dict[int, TournamentView | None], list[TournamentNews]]:
    if job.started_world is not None:
        progress.give_time(transaction, job.started_world, job.now)
    for account_id in job.accounts:
        records.touch(transaction, account_id)
    progress.apply(transaction, job.reports, job.now)
    known = {number: view.version for number, view in job.views.items()}
    changed = progress.catch_up(transaction, known, job.now)
    views = {
        number: TournamentView.of(each, job.views.get(number)) if each else None
        for number, each in changed.items()
    }
    return views, news.take(transaction)

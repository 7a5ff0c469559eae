"""Gets each match's result onto disk, however long the store is down."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection as Transaction
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from linbound.config.matches import MatchSettings
from linbound.game import Result
from linbound.net.timers import PendingCall
from linbound.server.backend import Backend
from linbound.server.signal import Signal
from linbound.store import replays, results
from linbound.store.accounts import Account
from linbound.store.results import FinishedMatch, Payout
from linbound.store.tournaments import progress as tournaments
from linbound.wire.match_events import PlayerResult, Results
from linbound.wire.replay import MatchLog, Moment

RETRY_SECONDS = 2


class _Unrecorded(NamedTuple):
    """Nothing in it changes, so the database's thread may read it."""

    match: FinishedMatch
    log: MatchLog | None
    ended_ms: int
    announce: Callable[[Results], None]


class Recorder:
    """Stores results, and retries after a failure. The store applies a match only once."""

    _log = Logger()

    def __init__(
        self,
        clock: IReactorTime,
        backend: Backend,
        settings: MatchSettings,
        keep_current: Callable[[Account], None],
    ) -> None:
        self.on_recorded = Signal[[FinishedMatch, bool]]()
        """A result is on disk. The flag says whether its replay is too."""
        self._backend = backend
        self._settings = settings
        self._keep_current = keep_current
        self._failed: list[_Unrecorded] = []
        self._retry = PendingCall(clock)
        self._complained = False

    def record(
        self,
        match: FinishedMatch,
        log: MatchLog,
        ended_ms: int,
        announce: Callable[[Results], None],
    ) -> None:
        """Store a result and its replay, and then announce what each player really gained."""
        kept = log if self._settings.replays and not log.too_long else None
        self._write(_Unrecorded(match, kept, ended_ms, announce))

    def last_call(self) -> None:
        """The server is stopping: try once more now."""
        if self._retry.active():
            self._retry.cancel()
            self._try_again()

    def _write(self, job: _Unrecorded) -> None:
        writing = self._backend.transact(self._store, job)
        writing.addCallbacks(partial(self._succeeded, job), partial(self._keep, job))
        writing.addErrback(
            lambda failure: self._log.failure("Could not announce a result", failure)
        )

    def _store(self, transaction: Transaction, job: _Unrecorded) -> list[Payout]:
        match = job.match
        payouts = results.record(transaction, match)
        if match.pairing is not None:
            tournaments.record(transaction, match.pairing, match)
        if job.log is not None and payouts:  # With every account deleted, nothing is stored.
            packed = job.log.pack(Moment(job.ended_ms, _as_paid(match.result, payouts)))
            replays.save(
                transaction, match.id, packed, match.finished_at, self._settings.max_replays
            )
        return payouts

    def _succeeded(self, job: _Unrecorded, payouts: list[Payout]) -> None:
        if self._complained:
            self._complained = False
            self._log.info("Results are being recorded again")
        for payout in payouts:
            self._keep_current(payout.account)
        job.announce(_as_paid(job.match.result, payouts))
        if payouts:
            self.on_recorded(job.match, job.log is not None)

    def _keep(self, job: _Unrecorded, failure: Failure) -> None:
        cause = failure.getErrorMessage() or "the database is too busy"
        if self._backend.stopping:
            self._log.error(
                "The result of {id} waits for the next start: {cause}", id=job.match.id, cause=cause
            )
            return
        if not self._complained:
            self._complained = True
            self._log.error("Cannot record results, and will keep trying: {cause}", cause=cause)
        self._failed.append(job)
        if not self._retry.active():
            self._retry.start(RETRY_SECONDS, self._try_again)

    def _try_again(self) -> None:
        failed, self._failed = self._failed, []
        for job in failed:
            self._write(job)


def _as_paid(result: Result, payouts: list[Payout]) -> Results:
    """Computers and deleted accounts earn nothing."""
    paid = {payout.login: (payout.gold, payout.points) for payout in payouts}
    rows = [
        PlayerResult(
            each.login,
            each.team,
            each.won,
            each.figures.get("damage", 0),
            *paid.get(each.login, (0, 0)),
        )
        for each in result.outcomes
    ]
    return Results(tuple(rows))

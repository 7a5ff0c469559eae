"""Gets each match's result onto disk, however long the store is down."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from sqlalchemy import Connection as Transaction
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from linbound.store import replays, results
from linbound.store.accounts import Account
from linbound.store.results import FinishedMatch, Payout

if TYPE_CHECKING:
    from linbound.lobby.lobby import Backend

RETRY_SECONDS = 2

Recorded = Callable[[list[Payout]], None]
MakeReplay = Callable[[list[Payout]], bytes] | None


class Recorder:
    """Retrying is safe, because the store applies a match only once."""

    _log = Logger()

    def __init__(
        self,
        clock: IReactorTime,
        backend: "Backend",
        keep_current: Callable[[Account], None],
        max_replays: int,
    ) -> None:
        self._clock = clock
        self._backend = backend
        self._keep_current = keep_current
        self._max_replays = max_replays
        self._failed: list[tuple[FinishedMatch, Recorded, MakeReplay]] = []
        self._retry: IDelayedCall | None = None
        self._complained = False
        self._last_call = False

    def record(self, match: FinishedMatch, recorded: Recorded, replay: MakeReplay = None) -> None:
        """Store a result and its replay, then call back with what each account really gained."""
        writing = self._backend.transact(self._store, match, replay)
        writing.addCallbacks(
            lambda payouts: self._succeeded(payouts, recorded),
            lambda failure: self._keep(failure, match, recorded, replay),
        ).addErrback(lambda failure: self._log.failure("Could not announce a result", failure))

    def last_call(self) -> None:
        """Try once more now, and not again."""
        self._last_call = True
        if self._retry is not None:
            self._retry.cancel()
            self._try_again()

    def _store(
        self, transaction: Transaction, match: FinishedMatch, replay: MakeReplay
    ) -> list[Payout]:
        payouts = results.record(transaction, match)
        if replay is not None and payouts:  # With every account deleted, nothing is stored.
            log = replay(payouts)
            replays.save(transaction, match.id, log, match.finished_at, self._max_replays)
        return payouts

    def _succeeded(self, payouts: list[Payout], recorded: Recorded) -> None:
        if self._complained:
            self._complained = False
            self._log.info("Results are being recorded again")
        for payout in payouts:
            self._keep_current(payout.account)
        recorded(payouts)

    def _keep(
        self, failure: Failure, match: FinishedMatch, recorded: Recorded, replay: MakeReplay
    ) -> None:
        cause = failure.getErrorMessage() or "the database is too busy"
        if self._last_call:
            self._log.error("Could not record {match}: {cause}", match=match, cause=cause)
            return
        if not self._complained:
            self._complained = True
            self._log.error("Cannot record results, and will keep trying: {cause}", cause=cause)
        self._failed.append((match, recorded, replay))
        if self._retry is None:
            self._retry = self._clock.callLater(RETRY_SECONDS, self._try_again)

    def _try_again(self) -> None:
        self._retry = None
        failed, self._failed = self._failed, []
        for attempt in failed:
            self.record(*attempt)

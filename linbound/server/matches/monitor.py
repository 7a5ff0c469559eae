"""Names the games that fail or are slow."""

from collections import Counter
from collections.abc import Callable

from twisted.logger import Logger
from twisted.python.failure import Failure

from linbound.net.limits import TokenBuckets

SLOW_SECONDS = 0.05


class GameMonitor:
    """Counts every fault and slow step, and logs a few of them for each game.

    `now` must go on during a stall, which the reactor's own time does not.
    """

    _log = Logger()

    def __init__(self, now: Callable[[], float]) -> None:
        self.now = now
        self.faults = Counter[str]()
        self.slow_steps = Counter[str]()
        self._log_lines = TokenBuckets(rate=1 / 60, burst=5)

    def step_ended(self, game: str, began: float) -> None:
        if (seconds := self.now() - began) < SLOW_SECONDS:
            return
        self.slow_steps[game] += 1
        if self._log_lines[game, "slow"].take(began):
            self._log.warn(
                "The game {game} is slow: one step held up the server for {ms} ms",
                game=game,
                ms=round(seconds * 1000),
            )

    def failed(self, game: str, match_id: str, error: BaseException) -> None:
        """Log the first cause, whose traceback ends at the game's own line."""
        self.faults[game] += 1
        while error.__cause__ is not None:
            error = error.__cause__
        if self._log_lines[game, "fault"].take(self.now()):
            failure = Failure(error, type(error), error.__traceback__)
            self._log.failure(
                "The game {game} failed in match {id}", failure, game=game, id=match_id
            )

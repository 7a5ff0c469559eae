"""Plays computers' turns without holding up the reactor."""

from collections.abc import Callable, Iterator

from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.internet.task import CooperativeTask, Cooperator

from linbound.game import Input, Plan, Play, Timer


def computer_scheduler(clock: IReactorTime) -> Cooperator:
    """Runs one slice of thought in each turn of the reactor, however many computers there are."""
    return Cooperator(
        terminationPredicateFactory=lambda: lambda: True,
        scheduler=lambda think: clock.callLater(0, think),
    )


class ComputerTurn:
    """Follows a plan: thinks up to a decision, pauses as a person would, plays, and so on."""

    def __init__(
        self,
        clock: IReactorTime,
        scheduler: Cooperator,
        plan: Plan,
        apply: Callable[[Input], None],
        watch: Callable[[Plan], Plan],
    ) -> None:
        self.plan = plan
        self._steps = watch(plan)
        self._clock = clock
        self._scheduler = scheduler
        self._apply = apply
        self._thinking: CooperativeTask[Iterator[None]] | None = scheduler.cooperate(self._think())
        self._waiting: IDelayedCall | None = None
        self._stopped = False

    def stop(self) -> None:
        """Stop following the plan. The computer's own move may be what has ended it."""
        self._stopped = True
        if self._thinking is not None:
            self._thinking.stop()
        if self._waiting is not None:
            self._waiting.cancel()
        self._thinking = self._waiting = None

    def _think(self) -> Iterator[None]:
        play: Input = Timer()  # A computer that cannot decide has run out of time.
        pause = 0.0
        for decision in self._steps:
            if decision is not None:
                play, pause = decision
                break
            yield None
        self._thinking = None
        self._waiting = self._clock.callLater(pause, self._play, play)

    def _play(self, play: Input) -> None:
        self._waiting = None
        self._apply(play)
        if not self._stopped and isinstance(play, Play):
            self._thinking = self._scheduler.cooperate(self._think())

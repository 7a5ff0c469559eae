"""Seats computer players, and plays their turns without holding up the reactor."""

from collections.abc import Callable, Iterator

from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.internet.task import CooperativeTask, Cooperator
from twisted.logger import Logger

from linbound.battle.computer import Action
from linbound.battle.computer.actions import Skip
from linbound.battle.terms import RANDOM_MOBILE
from linbound.lobby.room import Member, Room

# No login can hold a space.
_NAMES = [f"{name} (CPU)" for name in ("Bolt", "Cog", "Dynamo", "Flux", "Gizmo", "Rivet", "Widget")]


def seat_computer(room: Room, strength: str, team: str, mobile: str = RANDOM_MOBILE) -> Member:
    """Put a computer in a team that has a place. The caller tells the room."""
    taken = {member.login for member in room.members}
    name = next(name for name in _NAMES if name not in taken)
    member = Member(room, None, name, team, ready=True, mobiles=(mobile, mobile), strength=strength)
    room.members.append(member)
    return member


def shared_mind(clock: IReactorTime) -> Cooperator:
    """Runs one slice of thought in each turn of the reactor, however many computers there are."""
    return Cooperator(
        terminationPredicateFactory=lambda: lambda: True,
        scheduler=lambda think: clock.callLater(0, think),
    )


class ComputerTurn:
    """Thinks until the plan has an action, pauses as a person would, acts, and so on."""

    _log = Logger()

    def __init__(
        self,
        clock: IReactorTime,
        mind: Cooperator,
        plan: Iterator[Action | None],
        pause: Callable[[], float],
        perform: Callable[[Action], None],
    ) -> None:
        self._clock = clock
        self._mind = mind
        self._plan = plan
        self._pause = pause
        self._perform = perform
        self._thinking: CooperativeTask[Iterator[None]] | None = None
        self._waiting: IDelayedCall | None = None
        self._stopped = False

    def start(self) -> None:
        self._thinking = self._mind.cooperate(self._think())

    def stop(self) -> None:
        """The turn is over, by the computer's doing or not."""
        self._stopped = True
        if self._thinking is not None:
            self._thinking.stop()
        if self._waiting is not None:
            self._waiting.cancel()
        self._thinking = self._waiting = None

    def _think(self) -> Iterator[None]:
        action: Action = Skip()  # Unless the plan has something better.
        try:
            for step in self._plan:
                if step is not None:
                    action = step
                    break
                yield None
        except Exception:
            self._log.failure("A computer player could not plan its turn")
        self._thinking = None
        self._waiting = self._clock.callLater(self._pause(), self._act, action)

    def _act(self, action: Action) -> None:
        self._waiting = None
        self._perform(action)
        if not self._stopped:
            self.start()

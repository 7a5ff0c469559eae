"""The real server and real pilots in one process, joined by a network that is made up."""

from collections.abc import Callable
from dataclasses import dataclass
from ipaddress import IPv4Address
from random import Random

from twisted.internet.interfaces import IReactorTime

from linbound.net.drops import Drops
from linbound.net.peer import Peer
from linbound.netgame.computer import choose_action
from linbound.netgame.pilot import Pilot
from linbound.netgame.score import Scoreboard
from linbound.netgame.service import NetgameService
from linbound.netgame.settings import NetgameSettings
from linbound.netgame.sync import Sync
from linbound.service import ServiceContext

_TICK_SECONDS = 0.25
_TURNS_BETWEEN_KEYS = (1, 2.5)


@dataclass(frozen=True)
class Network:
    """Each way, a datagram takes `delay` seconds, give or take `jitter`, or is lost."""

    delay: float = 0
    jitter: float = 0
    loss: float = 0


class Simulation:
    """It runs for as long as its clock does."""

    def __init__(
        self,
        clock: IReactorTime,
        settings: NetgameSettings,
        sync: Sync,
        network: Network,
        random: Random,
    ) -> None:
        self.clock = clock
        self.random = random
        self.turn_seconds = settings.turn_ms / 1000
        self._network = network
        one_board = settings.model_copy(update={"boards": 1})
        context = ServiceContext(clock, Drops(clock), random=random)
        self.game = NetgameService(one_board, context, lambda: sync)

    def carry(self, deliver: Callable[[float], None]) -> None:
        """Call `deliver` with the time at which a datagram arrives, unless it is lost."""
        network = self._network
        if self.random.random() >= network.loss:
            delay = network.delay + self.random.uniform(-network.jitter, network.jitter)
            self.clock.callLater(max(delay, 0), lambda: deliver(self.clock.seconds()))


class Participant(Peer):
    """A pilot in a simulation, and the peer that the server knows it as."""

    carrier = "simulated"
    encrypted = False

    def __init__(self, simulation: Simulation) -> None:
        super().__init__(IPv4Address("127.0.0.1"), 0)
        self._simulation = simulation
        self.pilot = Pilot(self._to_server)
        self._tick()

    def send(self, datagram: bytes) -> None:
        self._simulation.carry(lambda now: self._receive(datagram, now))

    def _receive(self, datagram: bytes, now: float) -> None:
        self.pilot.receive(datagram, now)

    def _to_server(self, datagram: bytes) -> None:
        game = self._simulation.game
        self._simulation.carry(lambda now: game.datagram_received(self, datagram, now))

    def _tick(self) -> None:
        self.pilot.tick(self._simulation.clock.seconds())
        self._simulation.clock.callLater(_TICK_SECONDS, self._tick)


class Scorer(Participant):
    """Keeps the score too, which needs a network that loses nothing."""

    def __init__(self, simulation: Simulation) -> None:
        self.score = Scoreboard()
        self._scored_turn: int | None = None
        super().__init__(simulation)

    def _receive(self, datagram: bytes, now: float) -> None:
        super()._receive(datagram, now)
        if (state := self.pilot.state) is not None and state.timestamp != self._scored_turn:
            self._scored_turn = state.timestamp
            self.score.follow(state.board)


class Computer(Participant):
    """Presses a key now and then, at no particular point in the turn."""

    def __init__(self, simulation: Simulation) -> None:
        self._pressed_at: float | None = None
        super().__init__(simulation)
        self._think()

    def _think(self) -> None:
        clock, random, pilot = self._simulation.clock, self._simulation.random, self.pilot
        view, pose = pilot.view, pilot.pose
        if view and pose and not pilot.queued:
            self._pressed_at = clock.seconds()
            pilot.press(choose_action(view, pose, random), self._pressed_at)
        pause = self._simulation.turn_seconds * random.uniform(*_TURNS_BETWEEN_KEYS)
        clock.callLater(pause, self._think)

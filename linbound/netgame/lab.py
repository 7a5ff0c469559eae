"""Measures a synchronisation mode with computer players, in simulated time."""

from collections.abc import Set
from dataclasses import dataclass, field
from random import Random

from twisted.internet.task import Clock

from linbound.netgame.codec import DoMessage, PlayerAction, StateMessage, decode
from linbound.netgame.settings import NetgameSettings
from linbound.netgame.simulation import Computer, Network, Simulation
from linbound.netgame.sync import MAX_AGE, MODES, Sync


@dataclass
class Findings:
    """Of the actions that took effect: the seconds until their player saw so, and turns late."""

    delays: list[float] = field(default_factory=list)
    lateness: list[int] = field(default_factory=list)
    lost: int = 0
    mispredictions: int = 0
    stalls: int = 0
    replays: int = 0
    turns: int = 0


class _Observed(Sync):
    """Mixed in before a mode, it notes what that decides."""

    def __init__(self, board: bytes) -> None:
        super().__init__(board)
        # By player and intended turn: the turn it applied in, and the first STATE to show it.
        self.outcomes: dict[tuple[int, int], tuple[int, int]] = {}
        self.stalled_turns: set[int] = set()
        self.replaying_turns: set[int] = set()

    def submit(self, player: int, turn: int, action: PlayerAction) -> int | None:
        applied = super().submit(player, turn, action)  # type: ignore[safe-super]
        if applied is not None:
            self.outcomes[player, turn] = applied, max(applied, self.turn) + 1
            if applied < self.turn:
                self.replaying_turns.add(self.turn)
        return applied

    def awaited(self) -> Set[int]:
        if awaited := super().awaited():
            self.stalled_turns.add(self.turn)
        return awaited


class _Subject(Computer):
    """Times each key press, up to the STATE that shows its effect."""

    def __init__(self, simulation: Simulation, sync: _Observed, findings: Findings) -> None:
        self._sync = sync
        self._findings = findings
        self._unseen: dict[tuple[int, int], float] = {}
        super().__init__(simulation)

    def _to_server(self, datagram: bytes) -> None:
        super()._to_server(datagram)
        do = decode(datagram)
        # While a key is queued, a DO can only be the repeat of an earlier one.
        if isinstance(do, DoMessage) and self._pressed_at is not None and not self.pilot.queued:
            self._unseen[do.player, do.timestamp], self._pressed_at = self._pressed_at, None

    def _receive(self, datagram: bytes, now: float) -> None:
        if isinstance(state := decode(datagram), StateMessage):
            self._note_effects(state.timestamp, now)
        super()._receive(datagram, now)
        if not self.pilot.queued:  # The key has been sent, or died with its player.
            self._pressed_at = None

    def _note_effects(self, timestamp: int, now: float) -> None:
        for key in list(self._unseen):
            _, meant = key
            if key in self._sync.outcomes:
                applied, shown = self._sync.outcomes[key]
                if timestamp >= shown:
                    self._findings.delays.append(now - self._unseen.pop(key))
                    self._findings.lateness.append(applied - meant)
            elif timestamp > meant + MAX_AGE:
                del self._unseen[key]
                self._findings.lost += 1


def measure(
    settings: NetgameSettings,
    board: bytes,
    network: Network,
    players: int,
    seconds: float,
    seed: int,
) -> Findings:
    """Play in the mode that the settings name. The same arguments give the same findings."""
    clock, findings = Clock(), Findings()
    sync = type("ObservedMode", (_Observed, MODES[settings.sync]), {})(board)
    simulation = Simulation(clock, settings, sync, network, Random(seed))
    subjects = [_Subject(simulation, sync, findings) for _ in range(players)]
    while (next_event := clock.getDelayedCalls()[0].getTime()) <= seconds:
        clock.advance(next_event - clock.seconds())
    findings.mispredictions = sum(subject.pilot.corrections for subject in subjects)
    findings.stalls, findings.turns = len(sync.stalled_turns), sync.turn
    findings.replays = len(sync.replaying_turns)
    return findings

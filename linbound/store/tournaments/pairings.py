"""Who meets whom, and when. Entrants are known by their seeds, from 1. It does no I/O."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from linbound.wire.tournament_events import NOBODY, UNKNOWN, DecidedBy, Format, PairingState

MOST_DRAWS = 10
"""Then the better seed goes through, since some games are always drawn by good players."""


class Pairing(NamedTuple):
    """`world` has taken on the call, and `room` is its room there."""

    number: int
    round: int
    first: int = UNKNOWN
    second: int = UNKNOWN
    state: str = PairingState.WAITING
    winner: int = NOBODY
    decided_by: str = ""
    draws: int = 0
    due_at: float = 0
    world: str = ""
    room: int = 0
    match_id: str = ""
    attempt: int = 0

    @property
    def seeds(self) -> tuple[int, int]:
        return self.first, self.second

    @property
    def is_decided(self) -> bool:
        return self.state == PairingState.DECIDED

    @property
    def is_live(self) -> bool:
        return self.state in (PairingState.CALLED, PairingState.PLAYING)

    @property
    def is_drawn(self) -> bool:
        return self.winner == NOBODY and self.decided_by in (DecidedBy.PLAY, DecidedBy.REFEREE)

    @property
    def has_begun(self) -> bool:
        """Whether anything would be lost if it had other players."""
        is_automatic = self.decided_by in ("", DecidedBy.BYE, DecidedBy.REMOVAL)
        return self.state == PairingState.PLAYING or bool(self.draws) or not is_automatic

    def again(self) -> "Pairing":
        """The same players, yet to be called."""
        kept = self.number, self.round, self.first, self.second
        return Pairing(*kept, draws=self.draws, match_id=self.match_id, attempt=self.attempt + 1)

    def decided(self, winner: int, by: DecidedBy) -> "Pairing":
        return self.again()._replace(state=PairingState.DECIDED, winner=winner, decided_by=by)

    def played(self, format: str, winner: int, match_id: str) -> "Pairing":
        """After a match. A knockout's draw is played again."""
        after = self._replace(match_id=match_id)
        if winner != NOBODY or format == Format.ROUND_ROBIN:
            return after.decided(winner, DecidedBy.PLAY)
        after = after._replace(draws=self.draws + 1)
        if after.draws < MOST_DRAWS:
            return after.again()
        return after.decided(min(self.seeds), DecidedBy.SEED)


def draw_up(format: str, entrants: int) -> list[Pairing]:
    """Every pairing of a tournament for two or more, numbered from 1 in the order of the rounds."""
    meetings = _bracket(entrants) if format == Format.KNOCKOUT else _circle(entrants)
    return [Pairing(number, *meeting) for number, meeting in enumerate(meetings, 1)]


def advance(
    format: str, pairings: Sequence[Pairing], removed: Container[int], due_at: float
) -> list[Pairing]:
    """Decide what needs no match, and call all that can be played, to be ready by `due_at`.

    In a knockout, a pairing starts afresh if a corrected result has changed its players.
    """
    after: list[Pairing] = []
    if format == Format.KNOCKOUT:
        first_round = (len(pairings) + 1) // 2
        for index, pairing in enumerate(pairings):
            if index >= first_round:
                at = 2 * (index - first_round)
                pairing = _between(pairing, after[at], after[at + 1])
            after.append(_call(_walk_over(pairing, removed), due_at))
        return after
    pairings = [_walk_over(pairing, removed) for pairing in pairings]
    busy = {seed for pairing in pairings if pairing.is_live for seed in pairing.seeds}
    for pairing in pairings:
        after.append(_call(pairing, due_at) if busy.isdisjoint(pairing.seeds) else pairing)
        if not pairing.is_decided:
            busy.update(pairing.seeds)
    return after


def _bracket(entrants: int) -> Iterator[tuple[int, int, int]]:
    """The best seeds get the byes, and meet as late as they can."""
    order = [1]
    while len(order) < entrants:
        order = [each for seed in order for each in (seed, 2 * len(order) + 1 - seed)]
    for first, second in zip(order[::2], order[1::2], strict=True):
        yield 1, first, second if second <= entrants else NOBODY
    for round in range(2, len(order).bit_length()):
        yield from [(round, UNKNOWN, UNKNOWN)] * (len(order) >> round)


def _circle(entrants: int) -> Iterator[tuple[int, int, int]]:
    """Berger's tables, in which everyone is first in half of their pairings, or within one."""
    turning = entrants - 1 + entrants % 2
    for round in range(turning):
        pivot = round * (turning + 1) // 2
        if turning < entrants:  # With an odd number, the pivot has a bye instead.
            one = pivot % turning + 1
            yield (round + 1, entrants, one) if round % 2 else (round + 1, one, entrants)
        for step in range(1, (turning + 1) // 2):
            yield round + 1, (pivot + step) % turning + 1, (pivot - step) % turning + 1


def _between(pairing: Pairing, *feeders: Pairing) -> Pairing:
    first, second = (each.winner if each.is_decided else UNKNOWN for each in feeders)
    if (first, second) == pairing.seeds:
        return pairing
    return Pairing(pairing.number, pairing.round, first, second, attempt=pairing.attempt + 1)


def _walk_over(pairing: Pairing, removed: Container[int]) -> Pairing:
    if pairing.is_decided or UNKNOWN in pairing.seeds:
        return pairing
    left = [seed for seed in pairing.seeds if seed != NOBODY and seed not in removed]
    if len(left) == 2:
        return pairing
    by = DecidedBy.BYE if NOBODY in pairing.seeds else DecidedBy.REMOVAL
    return pairing.decided(left[0] if left else NOBODY, by)


def _call(pairing: Pairing, due_at: float) -> Pairing:
    if pairing.state != PairingState.WAITING or UNKNOWN in pairing.seeds:
        return pairing
    return pairing._replace(state=PairingState.CALLED, due_at=due_at)

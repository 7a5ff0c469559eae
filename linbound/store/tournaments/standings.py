"""Entrants' places, worked out from their pairings. It does no I/O."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass

from linbound.store.tournaments.pairings import Pairing
from linbound.wire.tournament_events import NOBODY, Format

WIN_POINTS = 2
DRAW_POINTS = 1


@dataclass(slots=True)
class Score:
    """A bye counts as nothing. In a knockout, one who is still in has place 0."""

    place: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def points(self) -> int:
        return WIN_POINTS * self.wins + DRAW_POINTS * self.draws


def standings(
    format: str, entrants: int, pairings: Sequence[Pairing], removed: Container[int]
) -> dict[int, Score]:
    """By seed."""
    scores = {seed: Score() for seed in range(1, entrants + 1)}
    decided = [each for each in pairings if each.is_decided]
    for pairing in decided:
        for seed in () if NOBODY in pairing.seeds else pairing.seeds:
            if pairing.is_drawn:
                scores[seed].draws += 1
            elif pairing.winner == seed:
                scores[seed].wins += 1
            else:
                scores[seed].losses += 1
    if pairings and format == Format.KNOCKOUT:
        _place_by_round(scores, decided, rounds=pairings[-1].round)
    elif pairings:
        _place_by_points(scores, decided, removed)
    return scores


def _place_by_round(scores: dict[int, Score], decided: list[Pairing], rounds: int) -> None:
    for pairing in decided:
        for seed in set(pairing.seeds) - {NOBODY}:
            if seed != pairing.winner:
                scores[seed].place = 2 ** (rounds - pairing.round) + 1
            elif pairing.round == rounds:
                scores[seed].place = 1


def _place_by_points(
    scores: dict[int, Score], decided: list[Pairing], removed: Container[int]
) -> None:
    """Ties go by the points that the tied took from each other, then by wins, then by seed."""
    points = {seed: score.points for seed, score in scores.items()}
    among_tied = Counter[int]()
    for pairing in decided:
        if points[pairing.first] == points[pairing.second]:
            among_tied[pairing.winner] += WIN_POINTS
            for seed in pairing.seeds if pairing.is_drawn else ():
                among_tied[seed] += DRAW_POINTS

    def rank(seed: int) -> tuple[int, ...]:
        return seed in removed, -points[seed], -among_tied[seed], -scores[seed].wins, seed

    for place, seed in enumerate(sorted(scores, key=rank), 1):
        scores[seed].place = place

"""Turns the places that a `Game` gives into wins, gold and points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from linbound.game.match import Outcome, Result

WIN = 50, 2
"""Gold and points. Against a computer they are halved."""
FINISH = 10, 1


@dataclass(slots=True)
class Contestant:
    """One who plays, or has played, a match of a `Game`. The game knows them only by `id`."""

    id: str
    login: str
    team: str
    strength: str = ""
    moves: int = 0
    passes: int = 0
    deserted: bool = False
    turn_began: int = 0
    """The number of the view with which their latest turn began."""


def final_places(contestants: Sequence[Contestant], given: Mapping[str, int]) -> dict[str, int]:
    """Give everyone a place: those whom the game left out come next, and deserters last."""
    last = max(given.values(), default=0) + 1
    places = {
        each.id: last + 1 if each.deserted else given.get(each.id, last) for each in contestants
    }
    vacated = min(places.values()) - 1 if any(each.deserted for each in contestants) else 0
    return {player: place - vacated for player, place in places.items()}


def result_of(contestants: Sequence[Contestant], places: Mapping[str, int]) -> Result:
    """With no places, the match goes into its players' histories and pays nothing."""
    best, worst = min(places.values(), default=0), max(places.values(), default=0)
    beaten = [each for each in contestants if places.get(each.id, 0) > best and not each.deserted]
    share = 2 if any(each.strength for each in contestants) else 1
    outcomes = []
    for each in contestants:
        place = places.get(each.id)
        won = place == 1 < worst and not each.deserted
        pays = len(places) > 1 and not each.deserted
        gold, points = (WIN if won else FINISH) if pays else (0, 0)
        outcomes.append(
            Outcome(
                each.login,
                each.team,
                won,
                each.deserted,
                gold // share,
                points // share,
                each.moves,
                each.passes,
                beaten=each in beaten,
                defeated=len(beaten) if won else 0,
                place=place,
            )
        )
    return Result(tuple(outcomes), rated=len(places) > 1)

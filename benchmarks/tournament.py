"""Seeded matches between computer players, watched as a client would watch them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from random import Random

from benchmarks.auditor import Auditor
from linbound.battle.balance import Balance
from linbound.battle.computer import choose_loadout, plan_turn
from linbound.battle.hosted import perform
from linbound.battle.maps import load_maps
from linbound.battle.match import Battle
from linbound.battle.sudden_death import SuddenDeathKind
from linbound.battle.terms import Combatant, MatchRules, RoomType
from linbound.battle.terrain import Mask
from linbound.wire.event import Event

# Players and teams. Most matches are small, as on a real server.
_SIZES = [(2, 2), (2, 2), (2, 2), (2, 2), (3, 3), (4, 2), (4, 2), (4, 4), (6, 3), (8, 2), (8, 4)]


def built_in_sides() -> list[Mask]:
    """Every side of every built-in map."""
    return [mask for each in load_maps(None)[0].values() for mask in each.sides.values()]


@dataclass
class Fixture:
    """A match that is ready to be played, and each seat's strength."""

    match: Battle
    strengths: dict[str, str]
    random: Random

    def steps(self) -> Iterator[Callable[[], list[Event]]]:
        """Do the thinking, and yield after each slice of it a call to make before the next."""
        match = self.match
        yield match.start
        while not match.over:
            yield partial(match.begin_turn, 0)
            if login := match.current:
                for action in plan_turn(match, login, self.strengths[login], self.random):
                    yield partial(perform, match, login, action, 2) if action else list

    def play(self, auditor: Auditor | None = None) -> list[Event]:
        """Play to the end, and return all the events."""
        log: list[Event] = []
        for step in self.steps():
            events = step()
            log += events
            if auditor:
                auditor.watch(events)
        if auditor:
            auditor.close()
        return log


def fixture(
    seed: int, sides: Sequence[Mask], balance: Balance, strengths: Sequence[str] = ()
) -> Fixture:
    """The match of a seed: a duel if two strengths are given, else any size among equals.

    Each team drives one kind of mobile, and seeds in a row take the pairs of mobiles in turn.
    """
    random = Random(seed)
    players, teams = (2, 2) if strengths else random.choice(_SIZES)
    strengths = strengths or [random.choice(["easy", "normal", "normal", "hard"])] * teams
    pairs = list(combinations(balance.mobiles, 2))
    mobiles = random.sample(pairs[seed % len(pairs)], 2)
    mobiles += random.sample([name for name in balance.mobiles if name not in mobiles], 2)
    entrants, seats = [], {}
    for seat in range(players):
        # As long as a login can be, so that the size of messages is put to the test.
        login, team = f"{seat:x>48}", seat % teams
        seats[login] = strengths[team]
        items = choose_loadout(strengths[team], balance, None, random)
        entrants.append(Combatant(login, "ABCD"[team], (mobiles[team], mobiles[team]), items))
    rules = MatchRules(20, 40, random.choice(list(SuddenDeathKind)), list(RoomType)[seed % 4])
    return Fixture(Battle(random.choice(sides), entrants, rules, balance, random), seats, random)


class Records:
    """Each mobile's record against the others, with a win over three teams counting thrice."""

    def __init__(self) -> None:
        self._won: Counter[str] = Counter()
        self._lost: Counter[str] = Counter()

    def add(self, match: Battle) -> None:
        """Count a finished match."""
        outcomes = {row.role: row.won for row in map(match.outcome, match.players)}
        for winner in filter(outcomes.get, outcomes):
            self._won[winner] += len(outcomes) - 1
            self._lost.update(outcomes.keys() - {winner})

    def win_rates(self) -> dict[str, float]:
        """The share of its encounters that each mobile won."""
        played = self._won + self._lost
        return {mobile: self._won[mobile] / played[mobile] for mobile in sorted(played)}

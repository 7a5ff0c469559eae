"""What there is to shoot at in a `points` match."""

from collections.abc import Iterable, Sequence
from math import dist
from random import Random

from linbound.battle.balance import Balance, TargetKind
from linbound.battle.spawns import landing_place, random_column
from linbound.battle.terrain import Point, Terrain
from linbound.wire.match_events import Target, Targets

_CLEARANCE = 90
_TRIES = 4


def burst_by(impact: Point, targets: Iterable[Target], balance: Balance) -> list[Target]:
    """The targets that a burst takes."""
    reach = balance.room_types.target_reach
    return [each for each in targets if dist(impact, (each.x, each.y)) <= each.radius + reach]


class Gallery:
    """Keeps a number of targets up, oldest first."""

    def __init__(self, terrain: Terrain, wanted: int, team_size: int, balance: Balance) -> None:
        self.up: list[Target] = []
        self.made = 0
        self._terrain = terrain
        self._wanted = wanted
        self._team_size = team_size
        self._balance = balance

    def restock(self, mobiles: Sequence[Point], random: Random) -> None:
        """Put up targets in place of those that are gone, clear of mobiles and of each other."""
        radius = self._balance.physics.mobile_radius
        for _ in range(_TRIES * (self._wanted - len(self.up))):
            kind = self._draw_kind(random)
            x = random_column(self._terrain, random)
            if not (place := landing_place(self._terrain, x, self._balance)):
                continue
            y = max(place[1] - radius - random.randint(0, kind.height), radius)
            taken = [*mobiles, *((each.x, each.y) for each in self.up)]
            crowded = any(dist((x, y), point) < _CLEARANCE for point in taken)
            if not crowded and not self._terrain.solid(x, y):
                self.made += 1
                self.up.append(Target(self.made, x, y, radius, kind.value))
            if len(self.up) == self._wanted:
                return

    def retire_oldest(self) -> None:
        """Make room, so that targets which nobody wants or can hit do not stay for good."""
        del self.up[:1]

    def describe(self) -> Targets:
        """The event that lists the targets."""
        return Targets(tuple(self.up))

    def _draw_kind(self, random: Random) -> TargetKind:
        kinds = list(self._balance.targets.values())
        if 4 * sum(each.value <= 0 for each in self.up) >= self._wanted:
            kinds = [kind for kind in kinds if kind.value > 0] or kinds
        # A large team would otherwise reach the goal before each member had had two turns.
        rarity = (self._team_size - 1) / 2
        weights = [kind.weight / max(abs(kind.value), 1) ** rarity for kind in kinds]
        return random.choices(kinds, weights)[0]

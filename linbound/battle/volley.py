"""What one shot does to the ground and to the players."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

from linbound.battle.balance import Balance, Weapon
from linbound.battle.ballistics import STEP_MS, Airspace, blast_damage
from linbound.battle.player import Player
from linbound.battle.terrain import Point, Terrain
from linbound.wire.match_events import Crater, Path, Shot, Wind

SHELL_INTERVAL_MS = 400
# Two coordinates of six characters each, this many times, fit in a message.
_POINTS_PER_PATH = 64


@dataclass
class Volley:
    """The outcome of a shot. `damage` and `changed` cover those who were alive before it."""

    shooter: Player
    origin: Point
    angle: int
    damage: dict[Player, int]
    paths: list[Path] = field(default_factory=list)
    craters: list[Crater] = field(default_factory=list)
    changed: list[Player] = field(default_factory=list)
    duration_ms: int = 0

    @property
    def killed(self) -> list[Player]:
        """Those who died of the blasts, or fell off the map."""
        return [player for player in self.changed if not player.alive]


def fire(
    shot: Shot,
    weapon: Weapon,
    shooter: Player,
    living: Sequence[Player],
    terrain: Terrain,
    wind: Wind,
    balance: Balance,
) -> Volley:
    """Fire each shell in turn, digging and hurting; then let the mobiles fall."""
    volley = Volley(shooter, shooter.position, shot.angle, dict.fromkeys(living, 0))
    others = [player.position for player in living if player is not shooter]
    airspace = Airspace(terrain, others, wind, balance)
    for shell in range(weapon.shells):
        points, hit = airspace.fly(shooter.position, shot.power, shot.angle)
        start_ms = shell * SHELL_INTERVAL_MS
        end_ms = start_ms + (len(points) - 1) * STEP_MS
        volley.paths += _paths(shell, start_ms, points)
        volley.duration_ms = max(volley.duration_ms, end_ms)
        if hit:
            terrain.carve(*points[-1], weapon.crater_radius)
            volley.craters.append(Crater(*points[-1], weapon.crater_radius, end_ms))
            for player in living:
                damage = blast_damage(points[-1], player.position, weapon, balance)
                volley.damage[player] += player.hurt(damage)
    for player in living:
        x, y = player.position
        floor = terrain.floor(x, y)
        player.move((x, floor), terrain.height)
        if floor != y or volley.damage[player]:
            volley.changed.append(player)
    return volley


def _paths(shell: int, start_ms: int, points: list[Point]) -> list[Path]:
    return [
        Path(
            shell,
            start_ms + first * STEP_MS,
            STEP_MS,
            tuple(chain.from_iterable(points[first : first + _POINTS_PER_PATH])),
        )
        for first in range(0, len(points), _POINTS_PER_PATH)
    ]

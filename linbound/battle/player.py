"""One member of a match."""

from dataclasses import dataclass

from linbound.battle.terrain import Point
from linbound.wire.match_events import Position


@dataclass(slots=True, eq=False)
class Player:
    """A player's mobile, place in the order of turns, and earnings so far."""

    login: str
    team: str
    position: Point
    life: int
    delay: int = 0
    cooldown: int = 0
    timeouts: int = 0
    deserted: bool = False
    damage_dealt: int = 0
    gold: int = 0
    points: int = 0

    @property
    def alive(self) -> bool:
        """Whether the player still takes turns."""
        return self.life > 0

    def hurt(self, damage: int) -> int:
        """Lose life, and return how much was really lost."""
        lost = min(damage, self.life)
        self.life -= lost
        return lost

    def move(self, position: Point, map_height: int) -> None:
        """Come to rest at a position; below the map, that is death."""
        self.position = position
        if position[1] >= map_height:
            self.life = 0

    def describe(self) -> Position:
        """The event that tells where the mobile is, and its life."""
        return Position(self.login, *self.position, self.life)

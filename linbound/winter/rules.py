"""The zombie's walk, and what a shot does."""

from dataclasses import dataclass
from random import Random

WIDTH = 10
LENGTH = 30
WALL = LENGTH - 1
STEPS_BETWEEN_ZOMBIES = 3

_NAMES = (b"Chilblain", b"Floe", b"Graupel", b"Hoar", b"Icicle", b"Rime", b"Sleet", b"Slush")


def on_field(x: int, y: int) -> bool:
    return 0 <= x < WIDTH and 0 <= y < LENGTH


@dataclass(frozen=True, slots=True)
class Zombie:
    name: bytes
    x: int
    y: int


class ZombieField:
    """One field, on which one zombie walks at a time."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._steps_to_wait = 0
        self._may_sidestep = False
        self.zombie: Zombie | None = self._new_zombie()

    def step(self) -> Zombie | None:
        """Return the zombie that moved or appeared, if any. One at the WALL has won, and leaves."""
        if self.zombie is not None:
            self.zombie = self._walk(self.zombie)
        else:
            self._steps_to_wait -= 1
            if not self._steps_to_wait:
                self.zombie = self._new_zombie()
        moved = self.zombie
        if moved is not None and moved.y == WALL:
            self._end()
        return moved

    def shoot(self, x: int, y: int) -> bool:
        """Whether a shot at this cell kills the zombie."""
        zombie = self.zombie
        if zombie is None or zombie.x != x or zombie.y != y:
            return False
        self._end()
        return True

    def _new_zombie(self) -> Zombie:
        return Zombie(self._random.choice(_NAMES), self._random.randrange(WIDTH), 0)

    def _walk(self, zombie: Zombie) -> Zombie:
        # A sidestep only ever follows a step forward, so at least half of any walk is forward.
        sidestep = self._may_sidestep and self._random.random() < 0.5
        self._may_sidestep = not sidestep
        if not sidestep:
            return Zombie(zombie.name, zombie.x, zombie.y + 1)
        beside = [x for x in (zombie.x - 1, zombie.x + 1) if on_field(x, zombie.y)]
        return Zombie(zombie.name, self._random.choice(beside), zombie.y)

    def _end(self) -> None:
        self.zombie, self._may_sidestep = None, False
        self._steps_to_wait = STEPS_BETWEEN_ZOMBIES

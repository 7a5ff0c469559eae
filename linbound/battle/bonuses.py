"""What worn items do for a player in battle."""

from dataclasses import astuple, dataclass


@dataclass(frozen=True, slots=True)
class Bonuses:
    """More is always better. `shield` is in life, and the others are in percent.

    `delay` and `item_delay` shorten delays, `popularity` adds to gold earned, `attack` to damage
    dealt, `energy` to life and `pit` to craters; `defense` lessens damage taken. `shield` is the
    damage absorbed between two of the player's turns.
    """

    delay: int = 0
    popularity: int = 0
    attack: int = 0
    defense: int = 0
    energy: int = 0
    shield: int = 0
    item_delay: int = 0
    pit: int = 0

    def within(self, caps: "Bonuses") -> "Bonuses":
        """These bonuses, each no further from 0 than its cap."""
        pairs = zip(astuple(self), astuple(caps), strict=True)
        return Bonuses(*(max(-cap, min(bonus, cap)) for bonus, cap in pairs))


def raised(amount: int, percent: int) -> int:
    """An amount with a percentage added, which may be negative."""
    return amount * (100 + percent) // 100

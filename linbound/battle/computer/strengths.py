"""How well each strength of computer player plays, and what it brings to a match."""

from collections.abc import Collection
from random import Random
from typing import NamedTuple

from linbound.battle.arsenal import allowed_items
from linbound.battle.balance import Balance


class Ability(NamedTuple):
    """`error` blurs the aim, from 0 to 1. `wit` is the chance of thinking of each clever move."""

    error: float
    wit: float
    marks_tried: int
    favourite_items: tuple[str, ...]


ABILITIES = {
    "easy": Ability(1.0, 0.35, 1, ()),
    "normal": Ability(0.45, 0.75, 2, ("health_pack",)),
    "hard": Ability(0.17, 1.0, 3, ("dual_plus", "health_pack", "dual")),
}


def choose_loadout(
    strength: str, balance: Balance, allowed: Collection[str] | None, random: Random
) -> tuple[str, ...]:
    """Items that `check_loadout` accepts: the strength's favourites, then any that fit."""
    choices = allowed_items(balance, allowed)
    favourites = [item for item in ABILITIES[strength].favourite_items if item in choices]
    loadout = []
    free = balance.carrying.slots
    for item in *favourites, *random.sample(choices, len(choices)):
        if balance.items[item].slots <= free:
            loadout.append(item)
            free -= balance.items[item].slots
    return tuple(loadout)

"""The three ways in which a long match is hurried along."""

from enum import StrEnum

from linbound.battle.balance import Balance, Weapon


class SuddenDeathKind(StrEnum):
    """What changes when sudden death begins."""

    BIG_BOMB = "bigbomb"
    DOUBLE = "double"
    SUPER_SHOTS = "ss"


def escalate(weapon: Weapon, kind: SuddenDeathKind | None, balance: Balance) -> Weapon:
    """A weapon as it fires under this kind of sudden death, or under none."""
    if kind is SuddenDeathKind.BIG_BOMB:
        radius = weapon.crater_radius * balance.sudden_death.bigbomb_percent // 100
        return weapon.model_copy(update={"crater_radius": radius})
    if kind is SuddenDeathKind.DOUBLE:
        return weapon.model_copy(update={"shells": 2 * weapon.shells})
    return weapon

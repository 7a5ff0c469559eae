"""What a player at a terminal may do in a turn. It does no I/O."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, Self

from linbound.battle.balance import SUPER_SHOT
from linbound.battle.ballistics import MAX_ANGLE
from linbound.wire.match_events import MobileState, WeaponInfo


class GunSetting(NamedTuple):
    power: int
    angle: int

    def turned(self, degrees: int, gun: MobileState) -> Self:
        """Turn anticlockwise, passing over the angles that the gun cannot take."""
        allowed = [
            angle
            for angle in range(MAX_ANGLE + 1)
            if gun.min_angle <= min(angle, MAX_ANGLE - angle) <= gun.max_angle
        ]
        now = min(range(len(allowed)), key=lambda index: abs(allowed[index] - self.angle))
        return self._replace(angle=allowed[max(0, min(len(allowed) - 1, now + degrees))])


class Deed(NamedTuple):
    """`what` is a weapon's number, or an item."""

    kind: Literal["fire", "walk", "use", "switch", "skip"]
    label: str
    what: str = ""


def deeds_of(state: MobileState, weapons: Iterable[WeaponInfo]) -> list[Deed]:
    """The mobile's shots, and then all else that it can do."""
    deeds = [
        Deed("fire", f"fire {weapon.name} ({weapon.damage} damage)", str(weapon.weapon))
        for weapon in weapons
        if weapon.mobile == state.mobile and not (weapon.weapon == SUPER_SHOT and state.super_wait)
    ]
    deeds.append(Deed("walk", f"stop walking ({state.walk_left} left)"))
    if not state.item_in_use:
        items = dict.fromkeys(state.items)
        deeds += [Deed("use", f"use {item.replace('_', ' ')}", item) for item in items]
    if state.can_switch:
        deeds.append(Deed("switch", f"bring on the {state.reserve}"))
    return [*deeds, Deed("skip", "skip the turn")]

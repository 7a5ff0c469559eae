"""The mobiles and items that players choose from before a match."""

from collections.abc import Collection, Sequence

from linbound.battle.balance import WEAPONS, Balance
from linbound.battle.terms import RANDOM_MOBILE
from linbound.wire.codes import Refusal, Status
from linbound.wire.event import Event
from linbound.wire.match_events import ItemInfo, MobileInfo, WeaponInfo


def allowed_items(balance: Balance, allowed: Collection[str] | None) -> list[str]:
    """The items that a room allows, in the order of the balance file. None allows all."""
    return [item for item in balance.items if allowed is None or item in allowed]


def check_mobile(mobile: str, balance: Balance) -> None:
    """Raise Refusal unless a player may choose this mobile."""
    choices = [*balance.mobiles, RANDOM_MOBILE]
    if mobile not in choices:
        raise Refusal(Status.INVALID, f"The mobile must be one of {', '.join(choices)}.")


def check_loadout(
    items: Sequence[str], balance: Balance, allowed: Collection[str] | None = None
) -> None:
    """Raise Refusal unless a player may bring these items. The same one may come many times."""
    for item in items:
        if item not in balance.items:
            raise Refusal(Status.INVALID, f"An item must be one of {', '.join(balance.items)}.")
        if allowed is not None and item not in allowed:
            raise Refusal(Status.INVALID, f"This room does not allow {item}.")
    slots, capacity = sum(balance.items[item].slots for item in items), balance.carrying.slots
    if slots > capacity:
        raise Refusal(Status.INVALID, f"Those items take {slots} slots, and you have {capacity}.")


def arsenal(balance: Balance) -> list[Event]:
    """A row for each mobile followed by one for each of its weapons, then one for each item."""
    rows: list[Event] = []
    for name in balance.mobiles:
        rows.append(_describe_mobile(name, balance))
        rows += [_describe_weapon(name, number, balance) for number in WEAPONS]
    capacity = balance.carrying.slots
    return rows + [
        ItemInfo(name, item.name, item.description, item.slots, capacity, item.delay, item.amount)
        for name, item in balance.items.items()
    ]


def _describe_mobile(name: str, balance: Balance) -> MobileInfo:
    mobile = balance.mobiles[name]
    return MobileInfo(
        name,
        mobile.description,
        mobile.life,
        mobile.walk,
        mobile.climb,
        mobile.min_angle,
        mobile.max_angle,
        mobile.wind_percent,
        balance.physics.mobile_radius,
    )


def _describe_weapon(mobile: str, number: int, balance: Balance) -> WeaponInfo:
    weapon = balance.weapon(mobile, number)
    return WeaponInfo(
        mobile,
        number,
        weapon.name,
        weapon.description,
        weapon.projectile,
        weapon.shells * weapon.fragments,
        weapon.full_damage,
        weapon.blast_radius,
        weapon.crater_radius,
        weapon.delay,
    )

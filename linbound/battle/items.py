"""What using an item does at once. Those that change the shot act in `salvo`."""

from enum import StrEnum

from linbound.battle.battlefield import Battlefield
from linbound.battle.bonuses import raised
from linbound.battle.fighter import Fighter
from linbound.wire.codes import Refusal, Status
from linbound.wire.event import Event
from linbound.wire.match_events import Healed, ItemUsed, Teleported


class ItemKind(StrEnum):
    """The items, as the protocol and the balance file name them."""

    DUAL = "dual"
    DUAL_PLUS = "dual_plus"
    TELEPORT = "teleport"
    TEAM_TELEPORT = "team_teleport"
    THUNDER = "thunder"
    BUNGE = "bunge"
    HEALTH = "health"
    HEALTH_PACK = "health_pack"


HEALING = (ItemKind.HEALTH_PACK, ItemKind.HEALTH)


def use_item(player: Fighter, item: str, mate: str, field: Battlefield) -> list[Event]:
    """Spend an item, or raise Refusal having changed nothing."""
    if player.item_in_use:
        raise Refusal(Status.INVALID, "You have already used an item in this turn.")
    if item not in player.items:
        raise Refusal(Status.INVALID, "You do not have that item.")
    figures = field.balance.items[item]
    effects: list[Event] = []
    if item in HEALING:
        effects = _heal(player, figures.amount)
    elif item == ItemKind.TEAM_TELEPORT:
        effects = _change_places(player, mate, field)
    player.items.remove(item)
    player.item_in_use = str(item)
    player.delay += raised(figures.delay, -player.bonuses.item_delay)
    return [ItemUsed(player.login, player.item_in_use), *effects]


def _heal(player: Fighter, amount: int) -> list[Event]:
    vehicle = player.vehicle
    if vehicle.life == vehicle.max_life:
        raise Refusal(Status.INVALID, "Your life is already full.")
    gain = min(amount, vehicle.max_life - vehicle.life)
    vehicle.life += gain
    return [Healed(player.login, gain), player.describe()]


def _change_places(player: Fighter, login: str, field: Battlefield) -> list[Event]:
    mates = [each for each in field.living() if each.team == player.team and each is not player]
    if not mates:
        raise Refusal(Status.INVALID, "You have no living team-mate.")
    if login and not (mates := [each for each in mates if each.login == login]):
        raise Refusal(Status.INVALID, "That is not a living team-mate.")
    mate = min(mates, key=lambda each: each.life)
    player.position, mate.position = mate.position, player.position
    return [
        *(Teleported(each.login, *each.position, 0) for each in (player, mate)),
        player.describe(),
        mate.describe(),
    ]

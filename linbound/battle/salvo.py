"""What leaves the gun, once the weapon, the item in use and sudden death are all counted."""

from typing import NamedTuple

from linbound.battle.balance import SUPER_SHOT, WEAPONS, Balance, Weapon
from linbound.battle.ballistics import MAX_ANGLE, MAX_POWER
from linbound.battle.bonuses import raised
from linbound.battle.fighter import Fighter
from linbound.battle.items import ItemKind
from linbound.battle.sudden_death import SuddenDeathKind
from linbound.wire.codes import Refusal, Status
from linbound.wire.match_events import Shot

_NOT_WITH_SUPER_SHOT = (ItemKind.DUAL, ItemKind.DUAL_PLUS, ItemKind.TELEPORT)


class Salvo(NamedTuple):
    """The weapons that fire, one after another. A beacon flies in place of them all."""

    rounds: list[Weapon]
    crater_percent: int
    thunder: bool
    beacon: bool


def check_shot(shot: Shot, player: Fighter) -> None:
    """Raise Refusal unless the player may fire this shot."""
    mobile = player.vehicle.figures
    if not 0 <= shot.power <= MAX_POWER:
        raise Refusal(Status.INVALID, f"Power goes from 0 to {MAX_POWER}.")
    if not mobile.can_aim(shot.angle):
        low, high = mobile.min_angle, mobile.max_angle
        gap = f"{high}, or from {MAX_ANGLE - high} to " if 2 * high < MAX_ANGLE else ""
        raise Refusal(Status.INVALID, f"The angle goes from {low} to {gap}{MAX_ANGLE - low}.")
    if shot.weapon not in WEAPONS:
        raise Refusal(Status.INVALID, f"The weapon must be one of {', '.join(map(str, WEAPONS))}.")
    if shot.weapon == SUPER_SHOT and player.cooldown:
        wait = "next turn" if player.cooldown == 1 else f"in {player.cooldown} turns"
        raise Refusal(Status.INVALID, f"Your super shot is ready again {wait}.")
    if shot.weapon == SUPER_SHOT and player.item_in_use in _NOT_WITH_SUPER_SHOT:
        raise Refusal(Status.INVALID, "The super shot does not go with the item in use.")


def load(
    player: Fighter, weapon: int, sudden_death: SuddenDeathKind | None, balance: Balance
) -> Salvo:
    """What a player's choice of weapon fires in this turn."""
    item, numbers = player.item_in_use, [weapon]
    if item == ItemKind.DUAL:
        numbers *= 2
    elif item == ItemKind.DUAL_PLUS:
        numbers.append(2 if weapon == 1 else 1)
    if sudden_death is SuddenDeathKind.DOUBLE:
        numbers *= 2
    big = sudden_death is SuddenDeathKind.BIG_BOMB
    crater_percent = raised(
        balance.sudden_death.bigbomb_percent if big else 100, player.bonuses.pit
    )
    if item == ItemKind.BUNGE:
        crater_percent = raised(crater_percent, balance.items[item].amount)
    rounds = [balance.weapon(player.vehicle.name, number) for number in numbers]
    return Salvo(rounds, crater_percent, item == ItemKind.THUNDER, item == ItemKind.TELEPORT)

"""A battle as it is saved. This is a stored format: add fields with defaults, and rename none.

The random generator is left out. All that it has drawn is here, so a fresh one serves as well.
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from operator import attrgetter
from random import Random
from typing import Any

from linbound.battle.balance import Balance
from linbound.battle.bonuses import Bonuses
from linbound.battle.fighter import Comeback, Fighter, Vehicle
from linbound.battle.match import Battle, OpenTurn
from linbound.battle.terms import RANDOM_MOBILE, Combatant, MatchRules
from linbound.battle.terrain import Mask
from linbound.wire.match_events import Column, Crater, Drop, Target, Wind

_COMPOUND = "position", "vehicle", "reserve", "bonuses", "comeback"
_PLAIN = [each.name for each in fields(Fighter) if each.name not in _COMPOUND]
_plain_values = attrgetter(*_PLAIN)


@dataclass(slots=True)
class SavedBattle:
    """`craters` is what `craters_as_text` returned. `turn` is whose is open, and since when."""

    fighters: list[dict[str, Any]]
    tie_order: list[str]
    craters: str
    wind: Wind
    columns: tuple[Column, ...]
    drops: list[Drop]
    drops_made: int
    targets: list[Target]
    targets_made: int
    scores: dict[str, int]
    given_up: set[str]
    turn_number: int
    turn: tuple[str, float] | None
    pause_seconds: float


def craters_as_text(craters: Iterable[Crater]) -> str:
    """Text that can be added to, so that a save need not go through the old craters again."""
    return "".join(f"{each.x},{each.y},{each.radius},{each.time_ms} " for each in craters)


def save_battle(battle: Battle, craters: str) -> SavedBattle:
    field, turn = battle.field, battle.turn
    return SavedBattle(
        list(map(_save_fighter, field.players.values())),
        [each.login for each in field.tie_order],
        craters,
        field.wind,
        field.columns,
        list(field.loot.lying.values()),
        field.loot.made,
        field.gallery.up,
        field.gallery.made,
        battle.standings.scores,
        battle.standings.given_up,
        battle.turn_number,
        turn and (turn.player.login, turn.began),
        battle.pause_seconds,
    )


def restore_battle(
    saved: SavedBattle, mask: Mask, rules: MatchRules, balance: Balance, random: Random
) -> Battle:
    """Items that the balance lacks are dropped; a missing mobile raises."""
    mobiles = RANDOM_MOBILE, RANDOM_MOBILE
    stand_ins = [Combatant(each["login"], each["team"], mobiles) for each in saved.fighters]
    battle = Battle(mask, stand_ins, rules, balance, random)
    field = battle.field
    field.players |= {each["login"]: _restore_fighter(each, balance) for each in saved.fighters}
    field.tie_order = [field.players[login] for login in saved.tie_order]
    for crater in saved.craters.split():
        field.dig(Crater(*map(int, crater.split(","))))
    field.wind, field.columns = saved.wind, saved.columns
    field.loot.lying = {each.number: each for each in saved.drops if each.item in balance.items}
    field.loot.made = saved.drops_made
    field.gallery.up, field.gallery.made = saved.targets, saved.targets_made
    battle.standings.scores, battle.standings.given_up = saved.scores, saved.given_up
    battle.turn_number, battle.pause_seconds = saved.turn_number, saved.pause_seconds
    battle.turn = saved.turn and OpenTurn(field.players[saved.turn[0]], saved.turn[1])
    battle.bulletin.news()
    return battle


def _save_fighter(fighter: Fighter) -> dict[str, Any]:
    def save_vehicle(vehicle: Vehicle | None) -> tuple[str, int, int] | None:
        return None if vehicle is None else (vehicle.name, vehicle.max_life, vehicle.life)

    return dict(
        zip(_PLAIN, _plain_values(fighter), strict=True),
        position=fighter.position,
        vehicle=save_vehicle(fighter.vehicle),
        reserve=save_vehicle(fighter.reserve),
        bonuses=fighter.bonuses,
        comeback=fighter.comeback,
    )


def _restore_fighter(saved: dict[str, Any], balance: Balance) -> Fighter:
    def restore_vehicle(name: str, max_life: int, life: int) -> Vehicle:
        if name not in balance.mobiles:
            raise LookupError(f"the balance has no mobile called {name}")
        return Vehicle(name, balance.mobiles[name], max_life, life)

    fighter = Fighter(
        **{name: saved[name] for name in _PLAIN if name in saved},
        position=tuple(saved["position"]),
        vehicle=restore_vehicle(*saved["vehicle"]),
        reserve=saved["reserve"] and restore_vehicle(*saved["reserve"]),
        bonuses=Bonuses(**saved["bonuses"]),
        comeback=saved["comeback"] and Comeback(*saved["comeback"]),
    )
    fighter.items = [each for each in fighter.items if each in balance.items]
    if fighter.item_in_use not in balance.items:
        fighter.item_in_use = ""
    return fighter

"""Writes the tables of the artillery game's mobiles, weapons and items from balance.ini."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from linbound.battle.balance import Weapon
from linbound.battle.balance_file import default_balance

TARGET = Path(__file__).parent.parent / "docs" / "arsenal.md"

_PREAMBLE = """\
# Arsenal

These are the built-in mobiles, weapons and items of [the artillery game](game.md). Distances are in
pixels. `python -m tools.generate` writes this page from
[`balance.ini`](../linbound/battle/balance.ini), which also explains each trick.
"""


def source() -> str:
    """The text of the page."""
    balance = default_balance()
    mobiles = _table(
        ["mobile", "life", "walk", "climb", "elevation", "wind felt", "description"],
        (
            [
                f"`{name}`",
                *(each.life, each.walk, each.climb),
                f"{each.min_angle}° to {each.max_angle}°",
                f"{each.wind_percent}%",
                each.description,
            ]
            for name, each in balance.mobiles.items()
        ),
    )
    weapons = _table(
        ["weapon", "name", "damage", "blast", "crater", "delay", "tricks", "description"],
        (
            [
                f"`{name}`",
                each.name,
                *(each.damage, each.blast_radius, each.crater_radius, each.delay),
                _tricks(each),
                each.description,
            ]
            for name, each in balance.weapons.items()
        ),
    )
    items = _table(
        ["item", "name", "slots", "delay", "amount", "description"],
        (
            [f"`{name}`", each.name, each.slots, each.delay, each.amount or "", each.description]
            for name, each in balance.items.items()
        ),
    )
    return "\n".join(
        [
            _PREAMBLE,
            "## Mobiles\n",
            mobiles,
            "## Weapons\n",
            "The damage is that of one projectile. The blast and the crater are radii.\n",
            weapons,
            "## Items\n",
            "The amount is the life that an item restores, or the percentage that it adds.\n",
            items,
        ]
    )


def _tricks(weapon: Weapon) -> str:
    chosen = weapon.model_dump(exclude_defaults=True)
    optional = [name for name, field in Weapon.model_fields.items() if not field.is_required()]
    return ", ".join(f"`{name}` {chosen[name]}" for name in optional if name in chosen)


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join(f"| {' | '.join(map(str, cells))} |\n" for cells in lines)

"""The items on offer: those that games bring, and a host's additions and changes."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, TypeAlias, get_args

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from linbound.config import values
from linbound.config.errors import ConfigError
from linbound.config.ini import read_ini
from linbound.config.section import Frozen
from linbound.game import RoomGame
from linbound.store.tickets import DAY
from linbound.wire.text import printable_line

Slot = Literal["head", "body", "glasses", "flag"]
SLOTS: tuple[str, ...] = get_args(Slot)
PERIODS = {"day": DAY, "week": 7 * DAY, "month": 30 * DAY, "year": 365 * DAY, "forever": None}
MAX_ITEMS = 200

_ID = re.compile("[a-z0-9_]{1,32}")


@dataclass(frozen=True, slots=True)
class Item:
    """Something to wear. `prices` has the periods for which it can be bought."""

    id: str
    name: str
    slot: str
    description: str
    effects: Mapping[str, int]
    prices: Mapping[str, int]


Catalogue: TypeAlias = Mapping[str, Item]


class _Section(Frozen):
    """An item as a file describes it."""

    name: values.ServerName
    slot: Annotated[Slot, BeforeValidator(str.lower)]
    description: Annotated[str, Field(max_length=160), AfterValidator(printable_line)] = ""
    for_sale: bool = True
    effects: dict[str, Annotated[values.Integer, Field(ge=-100, le=100)]]
    prices: dict[str, Annotated[values.Count, Field(le=10**9)]]


_LABELS = ("name", "slot", "description", "for_sale")


def load_catalogue(games: Collection[RoomGame], changes: Path | None) -> Catalogue:
    """The items by id, or ConfigError at the first mistake."""
    effects = [effect for game in games for effect in game.effect_caps]
    sections: dict[str, dict[str, str]] = {}
    items = {}
    for file in filter(None, (*(game.catalogue for game in games), changes)):
        for header, texts in read_ini(file).items():
            item_id = header.strip().lower()
            if not _ID.fullmatch(item_id):
                raise ConfigError(file, f"[{header}]", "an id is 1 to 32 of a to z, 0 to 9 and _")
            sections.setdefault(item_id, {}).update(texts)
            items[item_id] = _item(file, item_id, sections[item_id], effects)
            if len(items) > MAX_ITEMS:
                raise ConfigError(file, f"[{header}]", f"the shop holds at most {MAX_ITEMS} items")
    return items


def _item(file: Path, item_id: str, texts: Mapping[str, str], effects: list[str]) -> Item:
    def error(key: object, cause: object) -> ConfigError:
        return ConfigError(file, f"[{item_id}] {key}", cause)

    def given(keys: Iterable[str]) -> dict[str, str]:
        return {key: texts[key] for key in keys if key in texts}

    keys = (*_LABELS, *effects, *PERIODS)
    if unknown := [key for key in texts if key not in keys]:
        raise error(unknown[0], f"unknown key; expected one of {', '.join(keys)}")
    prices = {period: text for period, text in given(PERIODS).items() if text.lower() != "none"}
    try:
        section = _Section.model_validate(
            {**given(_LABELS), "effects": given(effects), "prices": prices}
        )
    except ValidationError as invalid:
        mistake = invalid.errors()[0]
        key = str(mistake["loc"][-1])
        if key not in texts:
            raise error(key, "missing; an item that is not built in needs one") from None
        cause = mistake["msg"].replace("Input", repr(texts[key]), 1)
        raise error(key, mistake.get("ctx", {}).get("error", cause)) from None
    if section.for_sale and not prices:
        raise error("day", "missing; give a price for some period, or write for_sale = no")
    offered = section.prices if section.for_sale else {}
    return Item(item_id, section.name, section.slot, section.description, section.effects, offered)

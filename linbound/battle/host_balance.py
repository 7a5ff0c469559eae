"""Lays a host's balance file over the game's own figures."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from pydantic import ValidationError

from linbound.battle.balance import Balance, Mismatch
from linbound.battle.balance_file import balance_from, built_in_sections, default_balance
from linbound.config.errors import ConfigError
from linbound.config.ini import read_ini


def load_balance(override: Path | None) -> Balance:
    """The figures to play by, or a ConfigError that names the file, the section and the key."""
    if override is None:
        return default_balance()
    sections = built_in_sections()
    changed: dict[str, dict[str, str]] = {}
    for spelt, keys in read_ini(override).items():
        section = " ".join(spelt.lower().split())
        if section not in sections:
            raise ConfigError(override, f"[{spelt}]", _unknown("section", section, sections))
        for key in keys:
            if key not in (known := _keys_of(section)):
                raise ConfigError(override, f"[{section}] {key}", _unknown("key", key, known))
        changed.setdefault(section, {}).update(keys)
        sections[section].update(keys)
    try:
        return balance_from(sections)
    except ValidationError as error:
        mistake = error.errors()[0]
    place = [str(part) for part in mistake["loc"]]
    raised = mistake.get("ctx", {}).get("error")
    suspects = raised.keys if isinstance(raised, Mismatch) else (place.pop(),)
    section = " ".join(place)
    key = next(key for key in suspects if key in changed[section])
    cause = raised or mistake["msg"].replace("Input", repr(changed[section][key]), 1)
    raise ConfigError(override, f"[{section}] {key}", cause)


def _keys_of(section: str) -> list[str]:
    table, _, entry = section.partition(" ")
    figures = getattr(default_balance(), table)
    return list(type(figures[entry] if entry else figures).model_fields)


def _unknown(what: str, name: str, known: Iterable[str]) -> str:
    [nearest] = get_close_matches(name, known, n=1, cutoff=0)
    return f"unknown {what}; the nearest is {nearest}"

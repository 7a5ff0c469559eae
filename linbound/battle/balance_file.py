"""Reads the game's figures. `linbound.battle.host_balance.load_balance` adds a host's own."""

from collections.abc import Mapping
from configparser import ConfigParser
from functools import cache
from importlib.resources import files
from typing import Any

from linbound.battle.balance import Balance

Changes = dict[str, Any]
"""Some figures, nested as a `Balance` holds them."""


def built_in_sections() -> dict[str, dict[str, str]]:
    """The text of each key in each section of balance.ini."""
    parser = ConfigParser(interpolation=None)
    parser.read_string(files("linbound.battle").joinpath("balance.ini").read_text("utf-8"))
    return {section: dict(parser[section]) for section in parser.sections()}


def balance_from(sections: Mapping[str, Mapping[str, str]]) -> Balance:
    """Check the sections of a whole balance file, or raise pydantic's ValidationError."""
    figures: dict[str, Any] = {}
    for section, keys in sections.items():
        table, _, entry = section.partition(" ")
        if entry:
            figures.setdefault(table, {})[entry] = keys
        else:
            figures[table] = keys
    return Balance.model_validate(figures)


@cache
def default_balance() -> Balance:
    """The figures that come with the package."""
    return balance_from(built_in_sections())


def changes_in(balance: Balance) -> Changes:
    """The figures that are not the package's."""
    return _difference(balance.model_dump(), default_balance().model_dump())


def balance_with(changes: Changes) -> Balance:
    """The reverse of `changes_in`. It raises ValidationError if this version cannot take them."""
    return Balance.model_validate(_overlaid(default_balance().model_dump(), changes))


def _difference(own: Changes, usual: Changes) -> Changes:
    return {
        key: _difference(value, usual[key]) if isinstance(value, dict) else value
        for key, value in own.items()
        if value != usual[key]
    }


def _overlaid(usual: Changes, changes: Changes) -> Changes:
    return {
        key: _overlaid(value, changes.get(key, {}))
        if isinstance(value, dict)
        else changes.get(key, value)
        for key, value in usual.items()
    }

"""Reads the game's figures from balance.ini."""

from configparser import ConfigParser
from functools import cache
from importlib.resources import files
from typing import Any

from linbound.battle.balance import Balance


@cache
def default_balance() -> Balance:
    """The figures that come with the package."""
    parser = ConfigParser()
    parser.read_string(files("linbound.battle").joinpath("balance.ini").read_text("utf-8"))
    figures: dict[str, Any] = {}
    for section in parser.sections():
        table, _, entry = section.partition(" ")
        if entry:
            figures.setdefault(table, {})[entry] = dict(parser[section])
        else:
            figures[table] = dict(parser[section])
    return Balance.model_validate(figures)

"""The maps and figures that new matches get, which a reload may replace."""

from collections.abc import Mapping
from typing import Protocol

from linbound.battle.balance import Balance
from linbound.battle.balance_file import Changes
from linbound.battle.maps import GameMap


class Assets(Protocol):
    """`balance_changes` is how the balance differs from the game's own."""

    maps: Mapping[str, GameMap]
    balance: Balance
    balance_changes: Changes

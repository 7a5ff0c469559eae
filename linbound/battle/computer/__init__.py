"""Computer players: what they carry, and how they play a turn."""

from linbound.battle.computer.planning import plan_turn
from linbound.battle.computer.strengths import choose_loadout

__all__ = ["choose_loadout", "plan_turn"]

"""The mind of a computer player."""

from linbound.battle.computer.actions import Action
from linbound.battle.computer.planning import plan_turn
from linbound.battle.computer.strengths import STRENGTHS, choose_loadout

__all__ = ["STRENGTHS", "Action", "choose_loadout", "plan_turn"]

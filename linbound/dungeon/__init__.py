"""Dungeon Escape: gather the gold, and get out with more of it than anyone else."""

from linbound.dungeon.rules import DungeonEscape

__all__ = ["DungeonEscape"]

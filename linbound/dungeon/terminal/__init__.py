"""Dungeon Escape in a terminal."""

"""Importing these registers their targets."""

from fuzz.target import TARGETS
from fuzz.targets import carriers, files, lobby, matrix, small_games, wire

__all__ = ["TARGETS", "carriers", "files", "lobby", "matrix", "small_games", "wire"]

"""The commands for the author of a game."""

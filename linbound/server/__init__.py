"""The LinBound server, which knows no game."""

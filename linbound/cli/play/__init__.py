"""`linbound play`: the lobby and any turn-based game, in a terminal."""

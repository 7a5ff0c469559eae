"""netgame in a terminal."""

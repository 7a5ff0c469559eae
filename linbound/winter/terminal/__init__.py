"""winter in a terminal."""

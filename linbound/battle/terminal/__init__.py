"""The artillery game in a terminal."""

"""Runs tournaments: takes entries, calls players to their rooms, and shows the standings."""

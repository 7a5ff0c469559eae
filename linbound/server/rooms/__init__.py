"""Rooms, their seats and their spectators."""

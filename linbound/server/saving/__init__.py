"""Keeps rooms and their matches through a restart."""

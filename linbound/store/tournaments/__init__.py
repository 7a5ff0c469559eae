"""Tournaments: who meets whom, and how that is stored."""

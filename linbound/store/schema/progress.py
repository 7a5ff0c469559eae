"""Ratings, statistics and what players have bought."""

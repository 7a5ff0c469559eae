"""Hosting the matches of any game, and recording their results."""

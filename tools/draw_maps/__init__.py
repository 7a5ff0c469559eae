"""Draws the built-in maps: one module for each, and the painting that they share."""

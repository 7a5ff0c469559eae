"""Simulated players, with which a host tries a server."""

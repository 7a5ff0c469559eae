"""Measures the real daemon through its sockets, on loopback. Linux only."""

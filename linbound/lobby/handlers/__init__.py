"""Every request that a client may make, one module a subject."""

from linbound.lobby.handlers import accounts, chat, connection, matches, rooms

__all__ = ["accounts", "chat", "connection", "matches", "rooms"]

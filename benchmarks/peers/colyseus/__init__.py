"""Colyseus, the Node game server, as a chat relay."""

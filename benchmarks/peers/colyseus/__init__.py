"""Colyseus, the JavaScript game server, on Node and on Bun."""

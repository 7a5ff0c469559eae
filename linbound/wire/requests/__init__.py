"""Every request that a client may make, one module a subject."""

from linbound.wire.requests import (
    accounts,
    artillery,
    games,
    moderation,
    progress,
    rooms,
    social,
    tournaments,
)

__all__ = [
    "accounts",
    "artillery",
    "games",
    "moderation",
    "progress",
    "rooms",
    "social",
    "tournaments",
]

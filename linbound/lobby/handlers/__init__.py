"""Every request that a client may make, one module a subject."""

from linbound.lobby.handlers import (
    accounts,
    chat,
    connection,
    friends,
    guilds,
    matches,
    moderation,
    operators,
    progress,
    quick_match,
    replays,
    rooms,
    shop,
    worlds,
)

__all__ = [
    "accounts",
    "chat",
    "connection",
    "friends",
    "guilds",
    "matches",
    "moderation",
    "operators",
    "progress",
    "quick_match",
    "replays",
    "rooms",
    "shop",
    "worlds",
]

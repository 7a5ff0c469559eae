"""The tables. A change here needs a migration, and a new REVISION. Times are Unix seconds."""

from linbound.store.schema import community, core, matrix, progress, replays
from linbound.store.schema.core import accounts, bans, match_players, matches, metadata, tickets

__all__ = [
    "REVISION",
    "accounts",
    "bans",
    "community",
    "core",
    "match_players",
    "matches",
    "matrix",
    "metadata",
    "progress",
    "replays",
    "tickets",
]

REVISION = "0009"

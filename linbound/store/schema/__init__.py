"""The tables. A change here needs a migration, and a new REVISION. Times are Unix seconds."""

# These add their tables to the metadata.
from linbound.store.schema import community, matrix, progress, rooms, tournaments  # noqa: F401
from linbound.store.schema.core import accounts, bans, match_players, matches, metadata, tickets

__all__ = ["REVISION", "accounts", "bans", "match_players", "matches", "metadata", "tickets"]

REVISION = "0012"

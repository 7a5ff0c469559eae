"""Ratings, statistics and what players have bought."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, ForeignKey, Integer, Table, Text

from linbound.store.schema.core import ID, account_column, matches, metadata

match_computers = Table(
    "match_computers",
    metadata,
    Column("match_id", ForeignKey(matches.c.id, ondelete="CASCADE"), primary_key=True),
    Column("seat", Integer, primary_key=True),
    Column("login", Text, nullable=False),
    Column("team", Text, nullable=False),
    Column("won", Boolean, nullable=False),
    Column("place", Integer),
    Column("figures", JSON, nullable=False),
)

statistics = Table(
    "statistics",
    metadata,
    account_column(key=True),
    Column("game", Text, primary_key=True),
    Column("role", Text, primary_key=True),
    *(Column(name, BigInteger, nullable=False) for name in ("games", "wins", "desertions")),
    Column("figures", JSON, nullable=False),
    sqlite_with_rowid=False,
)

# The leaderboards, as store/ranks.py explains.
ranks = Table(
    "ranks",
    metadata,
    Column("game", Text, primary_key=True),
    Column("board", Integer, primary_key=True),
    Column("shift", Integer, primary_key=True),
    Column("band", BigInteger, primary_key=True),
    Column("accounts", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

rivalries = Table(
    "rivalries",
    metadata,
    account_column(key=True),
    Column("game", Text, primary_key=True),
    # No foreign key, which would need an index: ids are never reused, and rows soon lapse.
    # The row for opponent 0 counts walkovers.
    Column("opponent_id", BigInteger, primary_key=True),
    Column("wins", Integer, nullable=False),
    Column("lapses_at", Double, nullable=False),
    sqlite_with_rowid=False,
)

holdings = Table(
    "holdings",
    metadata,
    account_column(key=True),
    Column("item", Text, primary_key=True),
    Column("paid", BigInteger, nullable=False),
    Column("since", Double, nullable=False),
    Column("expires_at", Double),
)

# Purchases and sales. With match_players.gold, an account's rows add up to its gold.
ledger = Table(
    "ledger",
    metadata,
    Column("id", ID, primary_key=True),
    account_column(index=True),
    Column("item", Text, nullable=False),
    # A period that was bought, or `sale`.
    Column("deal", Text, nullable=False),
    Column("gold", BigInteger, nullable=False),
    Column("created_at", Double, nullable=False),
)

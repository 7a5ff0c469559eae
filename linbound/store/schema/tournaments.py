"""Tournaments, with their entrants and pairings."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, ForeignKey, Integer, Table, Text

from linbound.store.schema.core import ID, accounts, metadata

tournaments = Table(
    "tournaments",
    metadata,
    Column("id", ID, primary_key=True),
    *(Column(name, Text, nullable=False) for name in ("name", "game", "format", "options")),
    Column("no_show_seconds", Integer, nullable=False),
    # Lets a projector follow it without a login.
    Column("key", Text, nullable=False),
    Column("stage", Text, nullable=False),
    # A seed, or 0.
    Column("winner", Integer, nullable=False),
    # Every change raises the version. `advanced` is the last whose consequences have been drawn.
    Column("version", Integer, nullable=False),
    Column("advanced", Integer, nullable=False),
    Column("created_at", Double, nullable=False),
    sqlite_autoincrement=True,
)

entrants = Table(
    "tournament_entrants",
    metadata,
    Column("id", ID, primary_key=True),
    Column(
        "tournament_id",
        ForeignKey(tournaments.c.id, ondelete="CASCADE"),
        nullable=False,
        index=True,
    ),
    # A deleted account leaves a nameless entrant, so that the others' results still add up.
    Column("account_id", ForeignKey(accounts.c.id, ondelete="SET NULL"), index=True),
    # 0 until the start, which also fixes the rating.
    Column("seed", Integer, nullable=False),
    Column("rating", Integer, nullable=False),
    Column("checked_in", Boolean, nullable=False),
    Column("removed", Boolean, nullable=False),
)

# The columns are those of `Pairing`.
pairings = Table(
    "tournament_pairings",
    metadata,
    Column("tournament_id", ForeignKey(tournaments.c.id, ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    *(
        Column(name, Integer, nullable=False)
        for name in ("round", "first", "second", "winner", "draws", "attempt")
    ),
    *(Column(name, Text, nullable=False) for name in ("state", "decided_by", "world", "match_id")),
    Column("due_at", Double, nullable=False),
    Column("room", BigInteger, nullable=False),
)

# News waits here until one world takes it, so that it is told once.
news = Table(
    "tournament_news",
    metadata,
    Column("id", ID, primary_key=True),
    Column("content", JSON, nullable=False),
)

"""Accounts, their tickets and bans, and match results."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

# SQLite numbers rows by itself only in a column declared INTEGER, which has 64 bits there.
ID = BigInteger().with_variant(Integer(), "sqlite")

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)

accounts = Table(
    "accounts",
    metadata,
    Column("id", ID, primary_key=True),
    Column("login", Text, nullable=False),
    Column("key", Text, nullable=False, unique=True),
    Column("skeleton", Text, nullable=False, unique=True),
    Column("key_skeleton", Text, nullable=False, unique=True),
    Column("password_hash", Text),
    Column("gold", BigInteger, nullable=False),
    Column("points", BigInteger, nullable=False),
    Column("wins", Integer, nullable=False),
    Column("games", Integer, nullable=False),
    Column("created_at", Double, nullable=False),
    # Never reuse the id of a deleted account.
    sqlite_autoincrement=True,
)

bans = Table(
    "bans",
    metadata,
    Column("id", ID, primary_key=True),
    Column("account_id", ForeignKey(accounts.c.id, ondelete="CASCADE"), nullable=False, index=True),
    Column("reason", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("expires_at", Double),
)

tickets = Table(
    "tickets",
    metadata,
    Column("id", ID, primary_key=True),
    Column("account_id", ForeignKey(accounts.c.id, ondelete="CASCADE"), nullable=False, index=True),
    Column("digest", LargeBinary, nullable=False),
    Column("expires_at", Double, nullable=False, index=True),
)

matches = Table(
    "matches",
    metadata,
    Column("id", Text, primary_key=True),
    Column("map", Text, nullable=False),
    Column("room_type", Text, nullable=False),
    Column("finished_at", Double, nullable=False),
)

match_players = Table(
    "match_players",
    metadata,
    Column("match_id", ForeignKey(matches.c.id, ondelete="CASCADE"), primary_key=True),
    Column(
        "account_id", ForeignKey(accounts.c.id, ondelete="CASCADE"), primary_key=True, index=True
    ),
    Column("team", Text, nullable=False),
    Column("won", Boolean, nullable=False),
    Column("damage", Integer, nullable=False),
    # What the account really gained or lost.
    Column("gold", Integer, nullable=False),
    Column("points", Integer, nullable=False),
)

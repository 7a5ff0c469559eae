"""Accounts, their tickets and bans, and matches with their results and replays."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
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
    # In order of code points, so that its index serves a search for how a name begins.
    Column(
        "key", Text().with_variant(Text(collation="C"), "postgresql"), nullable=False, unique=True
    ),
    Column("skeleton", Text, nullable=False, unique=True),
    Column("key_skeleton", Text, nullable=False, unique=True),
    Column("password_hash", Text),
    Column("gold", BigInteger, nullable=False),
    Column("points", BigInteger, nullable=False),
    Column("created_at", Double, nullable=False),
    # These are here so that a login reads no other table: a `Worn` for each item that is on,
    # and a `GameRecord` by the id of each game that has been played.
    Column("worn", JSON),
    Column("records", JSON),
    # Who has marked it as a program: `self` or `admin`.
    Column("marked_by", Text),
    Column("off_boards", Boolean, nullable=False, server_default=false()),
    # Never reuse the id of a deleted account.
    sqlite_autoincrement=True,
)


def account_column(
    name: str = "account_id", *, key: bool = False, index: bool = False
) -> Column[int]:
    """Names an account, with which the row is deleted."""
    owner = ForeignKey(accounts.c.id, ondelete="CASCADE")
    return Column(name, owner, primary_key=key, index=index, nullable=False)


bans = Table(
    "bans",
    metadata,
    Column("id", ID, primary_key=True),
    account_column(index=True),
    Column("reason", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("expires_at", Double),
)

tickets = Table(
    "tickets",
    metadata,
    Column("id", ID, primary_key=True),
    account_column(index=True),
    Column("digest", LargeBinary, nullable=False),
    Column("expires_at", Double, nullable=False, index=True),
)

password_links = Table(
    "password_links",
    metadata,
    account_column(key=True),
    Column("digest", LargeBinary, nullable=False, unique=True),
    Column("expires_at", Double, nullable=False),
)

# The name that an account has lately given up, which still finds it and which nobody else can take.
former_names = Table(
    "former_names",
    metadata,
    account_column(key=True),
    Column("login", Text, nullable=False),
    Column("key", Text, nullable=False, index=True),
    Column("skeleton", Text, nullable=False, index=True),
    Column("key_skeleton", Text, nullable=False, index=True),
    Column("expires_at", Double, nullable=False),
)

matches = Table(
    "matches",
    metadata,
    Column("id", Text, primary_key=True),
    Column("game", Text, nullable=False),
    Column("map", Text, nullable=False),
    Column("mode", Text, nullable=False),
    Column("finished_at", Double, nullable=False),
    # Played in a room with a password.
    Column("private", Boolean, nullable=False, server_default=false()),
)

match_players = Table(
    "match_players",
    metadata,
    Column("match_id", ForeignKey(matches.c.id, ondelete="CASCADE"), primary_key=True),
    account_column(key=True),
    Column("team", Text, nullable=False),
    Column("won", Boolean, nullable=False),
    Column("place", Integer),
    Column("figures", JSON, nullable=False),
    # What the account really gained or lost.
    Column("gold", Integer, nullable=False),
    Column("points", Integer, nullable=False),
    # Null in a match that was not rated.
    Column("rating", Integer),
    # 0 in a match that was not really played, and under 100 after repeated wins.
    Column("paid_percent", Integer, nullable=False, server_default="100"),
    # Which of the account's matches of the game this was, from 1.
    Column("game", Text, nullable=False),
    Column("number", Integer, nullable=False, server_default="0"),
    Column("role", Text, nullable=False, server_default=""),
    Column("deserted", Boolean, nullable=False, server_default=false()),
    Index(None, "account_id", "game", "number"),
)

replays = Table(
    "replays",
    metadata,
    Column("id", ID, primary_key=True),
    Column("match_id", ForeignKey(matches.c.id, ondelete="CASCADE"), nullable=False, unique=True),
    Column("stored_at", Double, nullable=False, index=True),
    Column("log", LargeBinary, nullable=False),
)

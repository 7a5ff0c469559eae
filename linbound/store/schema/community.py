"""Friends, guilds and moderation."""

from sqlalchemy import Boolean, Column, Double, ForeignKey, Integer, LargeBinary, Table, Text

from linbound.store.schema.core import ID, account_column, accounts, metadata

# What `other_id` is to `account_id`. A friendship or a request has a row for each side.
contacts = Table(
    "contacts",
    metadata,
    account_column(key=True),
    account_column("other_id", key=True, index=True),
    Column("relation", Text, nullable=False),
)

guilds = Table(
    "guilds",
    metadata,
    Column("id", ID, primary_key=True),
    Column("name", Text, nullable=False),
    Column("key", Text, nullable=False, unique=True),
    Column("skeleton", Text, nullable=False, unique=True),
    Column("key_skeleton", Text, nullable=False, unique=True),
    sqlite_autoincrement=True,
)

guild_members = Table(
    "guild_members",
    metadata,
    account_column(key=True),
    Column("guild_id", ForeignKey(guilds.c.id, ondelete="CASCADE"), nullable=False, index=True),
    # With nobody appointed, the longest-standing member leads.
    Column("appointed", Boolean, nullable=False),
    Column("joined_at", Double, nullable=False),
)

guild_invitations = Table(
    "guild_invitations",
    metadata,
    account_column(key=True),
    Column("guild_id", ForeignKey(guilds.c.id, ondelete="CASCADE"), primary_key=True, index=True),
    account_column("inviter_id", index=True),
    Column("expires_at", Double, nullable=False),
)

# Only accounts above a player's rank, which is 0.
staff = Table("staff", metadata, account_column(key=True), Column("rank", Integer, nullable=False))

mutes = Table(
    "mutes",
    metadata,
    account_column(key=True),
    Column("reason", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("expires_at", Double),
)

# Addresses here and in `sightings` are keys, as `store.addresses` makes them.
address_sanctions = Table(
    "address_sanctions",
    metadata,
    Column("id", ID, primary_key=True),
    Column("measure", Text, nullable=False),
    Column("block", Text, nullable=False),
    Column("low", LargeBinary, nullable=False, index=True),
    Column("high", LargeBinary, nullable=False),
    Column("reason", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("expires_at", Double),
)

sightings = Table(
    "sightings",
    metadata,
    account_column(key=True),
    Column("address", LargeBinary, primary_key=True, index=True),
    Column("seen_at", Double, nullable=False),
)

# Apart from `sightings`, because it outlasts them.
last_seen = Table(
    "last_seen", metadata, account_column(key=True), Column("seen_at", Double, nullable=False)
)

# Names are as they were at the time. The ids are not foreign keys, since an entry outlasts the
# accounts that it names.
audit_log = Table(
    "audit_log",
    metadata,
    Column("id", ID, primary_key=True),
    Column("created_at", Double, nullable=False),
    Column("actor", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("target", Text, nullable=False),
    Column("expires_at", Double),
    Column("detail", Text, nullable=False),
    Column("actor_id", ID),
    Column("target_id", ID),
)

reports = Table(
    "reports",
    metadata,
    Column("id", ID, primary_key=True),
    account_column(index=True),
    Column("reporter_id", ForeignKey(accounts.c.id, ondelete="SET NULL"), index=True),
    Column("reason", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("closed_at", Double, index=True),
    sqlite_autoincrement=True,
)

report_lines = Table(
    "report_lines",
    metadata,
    Column("report_id", ForeignKey(reports.c.id, ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("said_at", Double, nullable=False),
    Column("scope", Text, nullable=False),
    Column("text", Text, nullable=False),
)

invitation_codes = Table(
    "invitation_codes",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    Column("maker", Text, nullable=False),
    Column("expires_at", Double, nullable=False),
    Column("maker_id", ID),
    Column("uses", Integer, nullable=False, server_default="1"),
    Column("used", Integer, nullable=False, server_default="0"),
)

announcements = Table(
    "announcements",
    metadata,
    Column("id", ID, primary_key=True),
    Column("text", Text, nullable=False),
    Column("maker", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("expires_at", Double, nullable=False),
    sqlite_autoincrement=True,
)

# The id of the newest announcement that has reached an account.
announcements_seen = Table(
    "announcements_seen", metadata, account_column(key=True), Column("newest", ID, nullable=False)
)

waiting_whispers = Table(
    "waiting_whispers",
    metadata,
    Column("id", ID, primary_key=True),
    account_column(index=True),
    account_column("author_id", index=True),
    Column("text", Text, nullable=False),
    Column("said_at", Double, nullable=False),
    sqlite_autoincrement=True,
)

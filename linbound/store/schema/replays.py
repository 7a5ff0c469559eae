"""The logs of finished matches."""

from sqlalchemy import Column, Double, ForeignKey, LargeBinary, Table

from linbound.store.schema.core import ID, matches, metadata

replays = Table(
    "replays",
    metadata,
    Column("id", ID, primary_key=True),
    Column("match_id", ForeignKey(matches.c.id, ondelete="CASCADE"), nullable=False, unique=True),
    Column("stored_at", Double, nullable=False, index=True),
    Column("log", LargeBinary, nullable=False),
)

"""Games in Matrix rooms. Each row belongs to one bot account, and each record is JSON."""

from sqlalchemy import Column, Double, Table, Text

from linbound.store.schema.core import metadata

positions = Table(
    "matrix_positions",
    metadata,
    Column("bot", Text, primary_key=True),
    Column("position", Text, nullable=False),
)

rooms = Table(
    "matrix_rooms",
    metadata,
    Column("bot", Text, primary_key=True),
    Column("room_id", Text, primary_key=True),
    Column("record", Text, nullable=False),
)

games = Table(
    "matrix_games",
    metadata,
    Column("bot", Text, primary_key=True),
    Column("room_id", Text, primary_key=True),
    Column("record", Text, nullable=False),
    # The same as the record's stamp once the room has been shown that state.
    Column("published", Text, nullable=False),
)

handled = Table(
    "matrix_handled",
    metadata,
    Column("bot", Text, primary_key=True),
    Column("event_id", Text, primary_key=True),
    Column("handled_at", Double, nullable=False, index=True),
)

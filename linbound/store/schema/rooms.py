"""The saved rooms of a cluster's worlds. A world that is alone keeps its own in a journal."""

from sqlalchemy import BigInteger, Column, ForeignKey, LargeBinary, Table, Text

from linbound.store.schema.core import metadata

saved_rooms = Table(
    "saved_rooms",
    metadata,
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("world", Text, nullable=False, index=True),
    # One start of that world. No other may write the row without first taking it over.
    Column("run", Text, nullable=False),
    # The ids, with commas, of those whose arrival the room waits for.
    Column("players", Text, nullable=False),
    Column("state", LargeBinary, nullable=False),
)

saved_logs = Table(
    "saved_logs",
    metadata,
    Column(
        "number", BigInteger, ForeignKey("saved_rooms.number", ondelete="CASCADE"), primary_key=True
    ),
    Column("start", BigInteger, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

counters = Table(
    "counters",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", BigInteger, nullable=False),
)

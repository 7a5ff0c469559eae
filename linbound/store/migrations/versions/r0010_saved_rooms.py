"""The saved rooms of a cluster."""

from sqlalchemy import BigInteger, ForeignKey, LargeBinary, Text

from linbound.store.migrations.tables import create, required

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    create(
        "saved_rooms",
        {"number": required(BigInteger, autoincrement=False)},
        world=required(Text, index=True),
        run=Text,
        players=Text,
        state=LargeBinary,
    )
    room = required(BigInteger, ForeignKey("saved_rooms.number", ondelete="CASCADE"))
    create("saved_logs", {"number": room, "start": BigInteger}, data=LargeBinary)
    create("counters", {"name": Text}, value=BigInteger)

"""Games in Matrix rooms."""

from sqlalchemy import Double, Text

from linbound.store.migrations.tables import create, required

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    create("matrix_positions", {"bot": Text}, position=Text)
    create("matrix_rooms", {"bot": Text, "room_id": Text}, record=Text)
    create("matrix_games", {"bot": Text, "room_id": Text}, record=Text, published=Text)
    create(
        "matrix_handled", {"bot": Text, "event_id": Text}, handled_at=required(Double, index=True)
    )

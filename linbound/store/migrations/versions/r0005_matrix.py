"""Games in Matrix rooms."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "matrix_positions",
        sa.Column("bot", sa.Text),
        sa.Column("position", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("bot", name="pk_matrix_positions"),
    )
    op.create_table(
        "matrix_rooms",
        sa.Column("bot", sa.Text),
        sa.Column("room_id", sa.Text),
        sa.Column("record", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("bot", "room_id", name="pk_matrix_rooms"),
    )
    op.create_table(
        "matrix_games",
        sa.Column("bot", sa.Text),
        sa.Column("room_id", sa.Text),
        sa.Column("record", sa.Text, nullable=False),
        sa.Column("published", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("bot", "room_id", name="pk_matrix_games"),
    )
    op.create_table(
        "matrix_handled",
        sa.Column("bot", sa.Text),
        sa.Column("event_id", sa.Text),
        sa.Column("handled_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("bot", "event_id", name="pk_matrix_handled"),
    )
    op.create_index("ix_matrix_handled_handled_at", "matrix_handled", ["handled_at"])

"""The logs of finished matches."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "replays",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite")),
        sa.Column("match_id", sa.Text, nullable=False),
        sa.Column("stored_at", sa.Double, nullable=False),
        sa.Column("log", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_replays"),
        sa.UniqueConstraint("match_id", name="uq_replays_match_id"),
        sa.ForeignKeyConstraint(
            ["match_id"], ["matches.id"], name="fk_replays_match_id", ondelete="CASCADE"
        ),
    )
    op.create_index("ix_replays_stored_at", "replays", ["stored_at"])

"""Whether a match was played in a room with a password."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column(
        "matches", sa.Column("private", sa.Boolean, nullable=False, server_default=sa.false())
    )
    # Nothing says whether these rooms had a password, so any with a replay is taken to have.
    op.execute("UPDATE matches SET private = true WHERE id IN (SELECT match_id FROM replays)")

"""The logs of finished matches."""

from sqlalchemy import Double, LargeBinary, Text

from linbound.store.migrations.tables import ID, create, reference, required

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    create(
        "replays",
        {"id": ID},
        match_id=reference("matches", Text, unique=True),
        stored_at=required(Double, index=True),
        log=LargeBinary,
    )

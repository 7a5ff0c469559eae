"""Messages that wait, codes for several people, password links, renaming and programs."""

import sqlalchemy as sa
from alembic import op

from linbound.store.migrations.tables import ID, create, reference, required

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        op.alter_column("accounts", "key", type_=sa.Text(collation="C"))
    op.add_column("accounts", sa.Column("marked_by", sa.Text))
    op.add_column("accounts", required("off_boards", sa.Boolean, server_default=sa.false()))
    op.add_column("invitation_codes", required("uses", sa.Integer, server_default="1"))
    op.add_column("invitation_codes", required("used", sa.Integer, server_default="0"))
    create(
        "password_links",
        {"account_id": reference()},
        digest=required(sa.LargeBinary, unique=True),
        expires_at=sa.Double,
    )
    create(
        "former_names",
        {"account_id": reference()},
        login=sa.Text,
        key=required(sa.Text, index=True),
        skeleton=required(sa.Text, index=True),
        key_skeleton=required(sa.Text, index=True),
        expires_at=sa.Double,
    )
    create(
        "announcements",
        {"id": ID},
        text=sa.Text,
        maker=sa.Text,
        created_at=sa.Double,
        expires_at=sa.Double,
        sqlite_autoincrement=True,
    )
    create("announcements_seen", {"account_id": reference()}, newest=ID)
    create(
        "waiting_whispers",
        {"id": ID},
        account_id=reference(index=True),
        author_id=reference(index=True),
        text=sa.Text,
        said_at=sa.Double,
        sqlite_autoincrement=True,
    )

"""Accounts, bans, tickets and match results."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _account_id(table: str) -> sa.Column[int]:
    owner = sa.ForeignKey("accounts.id", name=f"fk_{table}_account_id", ondelete="CASCADE")
    return sa.Column("account_id", _ID, owner, nullable=False, index=True)


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("id", _ID),
        sa.Column("login", sa.Text, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("skeleton", sa.Text, nullable=False),
        sa.Column("key_skeleton", sa.Text, nullable=False),
        sa.Column("password_hash", sa.Text),
        sa.Column("gold", sa.BigInteger, nullable=False),
        sa.Column("points", sa.BigInteger, nullable=False),
        sa.Column("wins", sa.Integer, nullable=False),
        sa.Column("games", sa.Integer, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_accounts"),
        sa.UniqueConstraint("key", name="uq_accounts_key"),
        sa.UniqueConstraint("skeleton", name="uq_accounts_skeleton"),
        sa.UniqueConstraint("key_skeleton", name="uq_accounts_key_skeleton"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "bans",
        sa.Column("id", _ID),
        _account_id("bans"),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("expires_at", sa.Double),
        sa.PrimaryKeyConstraint("id", name="pk_bans"),
    )
    op.create_table(
        "tickets",
        sa.Column("id", _ID),
        _account_id("tickets"),
        sa.Column("digest", sa.LargeBinary, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False, index=True),
        sa.PrimaryKeyConstraint("id", name="pk_tickets"),
    )
    op.create_table(
        "matches",
        sa.Column("id", sa.Text),
        sa.Column("map", sa.Text, nullable=False),
        sa.Column("room_type", sa.Text, nullable=False),
        sa.Column("finished_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_matches"),
    )
    op.create_table(
        "match_players",
        sa.Column(
            "match_id",
            sa.Text,
            sa.ForeignKey("matches.id", name="fk_match_players_match_id", ondelete="CASCADE"),
        ),
        _account_id("match_players"),
        sa.Column("team", sa.Text, nullable=False),
        sa.Column("won", sa.Boolean, nullable=False),
        sa.Column("damage", sa.Integer, nullable=False),
        sa.Column("gold", sa.Integer, nullable=False),
        sa.Column("points", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("match_id", "account_id", name="pk_match_players"),
    )

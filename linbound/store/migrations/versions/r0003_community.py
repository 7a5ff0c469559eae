"""Friends, guilds and moderation."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _column(name: str, kind: Any, index: bool = False) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, index=index)


def _reference(table: str, name: str, to: str = "accounts", index: bool = False) -> sa.Column[int]:
    owner = sa.ForeignKey(f"{to}.id", name=f"fk_{table}_{name}", ondelete="CASCADE")
    return sa.Column(name, _ID, owner, nullable=False, index=index)


def _create(table: str, key: list[str], *parts: Any, **options: Any) -> None:
    op.create_table(table, *parts, sa.PrimaryKeyConstraint(*key, name=f"pk_{table}"), **options)


def _terms() -> list[sa.Column[Any]]:
    return [
        _column("reason", sa.Text),
        _column("created_at", sa.Double),
        sa.Column("expires_at", sa.Double),
    ]


def upgrade() -> None:
    _create(
        "contacts",
        ["account_id", "other_id"],
        _reference("contacts", "account_id"),
        _reference("contacts", "other_id", index=True),
        _column("relation", sa.Text),
    )
    unique = "key", "skeleton", "key_skeleton"
    _create(
        "guilds",
        ["id"],
        _column("id", _ID),
        *(_column(name, sa.Text) for name in ("name", *unique)),
        *(sa.UniqueConstraint(name, name=f"uq_guilds_{name}") for name in unique),
        sqlite_autoincrement=True,
    )
    _create(
        "guild_members",
        ["account_id"],
        _reference("guild_members", "account_id"),
        _reference("guild_members", "guild_id", "guilds", index=True),
        _column("appointed", sa.Boolean),
        _column("joined_at", sa.Double),
    )
    _create(
        "guild_invitations",
        ["account_id", "guild_id"],
        _reference("guild_invitations", "account_id"),
        _reference("guild_invitations", "guild_id", "guilds", index=True),
        _reference("guild_invitations", "inviter_id", index=True),
        _column("expires_at", sa.Double),
    )
    _create("staff", ["account_id"], _reference("staff", "account_id"), _column("rank", sa.Integer))
    _create("mutes", ["account_id"], _reference("mutes", "account_id"), *_terms())
    _create(
        "address_sanctions",
        ["id"],
        _column("id", _ID),
        _column("measure", sa.Text),
        _column("block", sa.Text),
        _column("low", sa.LargeBinary, index=True),
        _column("high", sa.LargeBinary),
        *_terms(),
    )
    _create(
        "sightings",
        ["account_id", "address"],
        _reference("sightings", "account_id"),
        _column("address", sa.LargeBinary, index=True),
        _column("seen_at", sa.Double),
    )
    _create(
        "last_seen",
        ["account_id"],
        _reference("last_seen", "account_id"),
        _column("seen_at", sa.Double),
    )
    _create(
        "audit_log",
        ["id"],
        _column("id", _ID),
        _column("created_at", sa.Double),
        *(_column(name, sa.Text) for name in ("actor", "action", "target")),
        sa.Column("expires_at", sa.Double),
        _column("detail", sa.Text),
    )
    _create(
        "reports",
        ["id"],
        _column("id", _ID),
        _reference("reports", "account_id", index=True),
        _reference("reports", "reporter_id", index=True),
        _column("reason", sa.Text),
        _column("created_at", sa.Double),
        sa.Column("closed_at", sa.Double, index=True),
        sqlite_autoincrement=True,
    )
    _create(
        "report_lines",
        ["report_id", "position"],
        _reference("report_lines", "report_id", "reports"),
        _column("position", sa.Integer),
        _column("said_at", sa.Double),
        _column("scope", sa.Text),
        _column("text", sa.Text),
    )
    _create(
        "invitation_codes",
        ["digest"],
        _column("digest", sa.LargeBinary),
        _column("maker", sa.Text),
        _column("expires_at", sa.Double),
    )

"""Tournaments."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, ForeignKey, Integer, Text

from linbound.store.migrations.tables import ID, create, reference

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    create(
        "tournaments",
        {"id": ID},
        **dict.fromkeys(["name", "game", "format", "options", "key", "stage"], Text),
        **dict.fromkeys(["no_show_seconds", "winner", "version", "advanced"], Integer),
        created_at=Double,
        sqlite_autoincrement=True,
    )
    create(
        "tournament_entrants",
        {"id": ID},
        tournament_id=reference("tournaments", index=True),
        account_id=Column(ID, ForeignKey("accounts.id", ondelete="SET NULL"), index=True),
        seed=Integer,
        rating=Integer,
        checked_in=Boolean,
        removed=Boolean,
    )
    create(
        "tournament_pairings",
        {"tournament_id": reference("tournaments"), "number": Integer},
        **dict.fromkeys(["round", "first", "second", "winner", "draws", "attempt"], Integer),
        **dict.fromkeys(["state", "decided_by", "world", "match_id"], Text),
        due_at=Double,
        room=BigInteger,
    )
    create("tournament_news", {"id": ID}, content=JSON)

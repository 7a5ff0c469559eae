"""Accounts, bans, tickets and match results."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Integer, LargeBinary, Text

from linbound.store.migrations.tables import ID, create, reference, required

revision = "0001"
down_revision = None


def upgrade() -> None:
    create(
        "accounts",
        {"id": ID},
        login=Text,
        **{name: required(Text, unique=True) for name in ("key", "skeleton", "key_skeleton")},
        password_hash=Column(Text),
        gold=BigInteger,
        points=BigInteger,
        wins=Integer,
        games=Integer,
        created_at=Double,
        sqlite_autoincrement=True,
    )
    create(
        "bans",
        {"id": ID},
        account_id=reference(index=True),
        reason=Text,
        created_at=Double,
        expires_at=Column(Double),
    )
    create(
        "tickets",
        {"id": ID},
        account_id=reference(index=True),
        digest=LargeBinary,
        expires_at=required(Double, index=True),
    )
    create("matches", {"id": Text}, map=Text, room_type=Text, finished_at=Double)
    key = {"match_id": reference("matches", Text), "account_id": reference(index=True)}
    create(
        "match_players", key, team=Text, won=Boolean, damage=Integer, gold=Integer, points=Integer
    )

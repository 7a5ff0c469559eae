"""Ratings, statistics and what players have bought."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Integer, Text, false

from linbound.store.migrations.tables import ID, create, reference, required

revision = "0002"
down_revision = "0001"

_TALLIES = ("games", "wins", "desertions", "damage", "kills", "deaths", "shots", "hits")


def upgrade() -> None:
    _add_columns()
    _add_tables()
    _count_earlier_matches()


def _add_columns() -> None:
    for name, kind in ("mu", Double), ("sigma", Double), ("worn", JSON):
        op.add_column("accounts", Column(name, kind))
    for column in (
        required("number", Integer, server_default="0"),
        required("mobile", Text, server_default=""),
        required("kills", Integer, server_default="0"),
        required("deserted", Boolean, server_default=false()),
        required("paid_percent", Integer, server_default="100"),
        Column("rating", Integer),
    ):
        op.add_column("match_players", column)
    op.drop_index("ix_match_players_account_id", "match_players")
    op.create_index("ix_match_players_account_id", "match_players", ["account_id", "number"])


def _add_tables() -> None:
    key = {"match_id": reference("matches", Text), "seat": Integer}
    create("match_computers", key, login=Text, team=Text, won=Boolean, damage=Integer)
    key = {"account_id": reference(), "mobile": Text}
    create("statistics", key, **dict.fromkeys(_TALLIES, BigInteger), sqlite_with_rowid=False)
    key = {"board": Integer, "shift": Integer, "band": BigInteger}
    create("ranks", key, accounts=BigInteger, sqlite_with_rowid=False)
    key = {"account_id": reference(), "opponent_id": BigInteger}
    create("rivalries", key, wins=Integer, lapses_at=Double, sqlite_with_rowid=False)
    key = {"account_id": reference(), "item": Text}
    create("holdings", key, paid=BigInteger, since=Double, expires_at=Column(Double))
    create(
        "ledger",
        {"id": ID},
        account_id=reference(index=True),
        item=Text,
        deal=Text,
        gold=BigInteger,
        created_at=Double,
    )


def _count_earlier_matches() -> None:
    op.execute(
        """
        UPDATE match_players SET number = played.number
        FROM (
            SELECT match_id, account_id,
                row_number() OVER (PARTITION BY account_id ORDER BY finished_at, id) AS number
            FROM match_players JOIN matches ON id = match_id
        ) AS played
        WHERE played.match_id = match_players.match_id
            AND played.account_id = match_players.account_id
        """
    )
    op.execute(
        f"""
        INSERT INTO statistics (account_id, mobile, {", ".join(_TALLIES)})
        SELECT account_id, '', count(*), count(CASE WHEN won THEN 1 END), 0, sum(damage), 0, 0, 0, 0
        FROM match_players GROUP BY account_id
        """
    )
    # Nobody has a rating yet, so only the board of points has entries.
    for shift in 52, 46, 40, 12, 0:
        band = f"(({2**23 - 1} - points) * {2**40} + id) >> {shift}"
        op.execute(
            f"""
            INSERT INTO ranks (board, shift, band, accounts)
            SELECT 1, {shift}, {band}, count(*) FROM accounts WHERE games > 0 GROUP BY {band}
            """
        )

"""Ratings, statistics and what players have bought."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_TALLIES = ("games", "wins", "desertions", "damage", "kills", "deaths", "shots", "hits")


def _account_id(table: str, index: bool = False) -> sa.Column[int]:
    owner = sa.ForeignKey("accounts.id", name=f"fk_{table}_account_id", ondelete="CASCADE")
    return sa.Column("account_id", _ID, owner, nullable=False, index=index)


def upgrade() -> None:
    _add_columns()
    _add_progress_tables()
    _add_shop_tables()
    _count_earlier_matches()


def _add_columns() -> None:
    op.add_column("accounts", sa.Column("mu", sa.Double))
    op.add_column("accounts", sa.Column("sigma", sa.Double))
    op.add_column("accounts", sa.Column("worn", sa.JSON))
    for column in (
        sa.Column("number", sa.Integer, nullable=False, server_default="0"),
        sa.Column("mobile", sa.Text, nullable=False, server_default=""),
        sa.Column("kills", sa.Integer, nullable=False, server_default="0"),
        sa.Column("deserted", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("paid_percent", sa.Integer, nullable=False, server_default="100"),
        sa.Column("rating", sa.Integer),
    ):
        op.add_column("match_players", column)
    op.drop_index("ix_match_players_account_id", "match_players")
    op.create_index("ix_match_players_account_id", "match_players", ["account_id", "number"])


def _add_progress_tables() -> None:
    op.create_table(
        "match_computers",
        sa.Column(
            "match_id",
            sa.Text,
            sa.ForeignKey("matches.id", name="fk_match_computers_match_id", ondelete="CASCADE"),
        ),
        sa.Column("seat", sa.Integer),
        sa.Column("login", sa.Text, nullable=False),
        sa.Column("team", sa.Text, nullable=False),
        sa.Column("won", sa.Boolean, nullable=False),
        sa.Column("damage", sa.Integer, nullable=False),
        sa.PrimaryKeyConstraint("match_id", "seat", name="pk_match_computers"),
    )
    op.create_table(
        "statistics",
        _account_id("statistics"),
        sa.Column("mobile", sa.Text),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in _TALLIES),
        sa.PrimaryKeyConstraint("account_id", "mobile", name="pk_statistics"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "ranks",
        sa.Column("board", sa.Integer),
        sa.Column("shift", sa.Integer),
        sa.Column("band", sa.BigInteger),
        sa.Column("accounts", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("board", "shift", "band", name="pk_ranks"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "rivalries",
        _account_id("rivalries"),
        sa.Column("opponent_id", sa.BigInteger),
        sa.Column("wins", sa.Integer, nullable=False),
        sa.Column("lapses_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("account_id", "opponent_id", name="pk_rivalries"),
        sqlite_with_rowid=False,
    )


def _add_shop_tables() -> None:
    op.create_table(
        "holdings",
        _account_id("holdings"),
        sa.Column("item", sa.Text),
        sa.Column("paid", sa.BigInteger, nullable=False),
        sa.Column("since", sa.Double, nullable=False),
        sa.Column("expires_at", sa.Double),
        sa.PrimaryKeyConstraint("account_id", "item", name="pk_holdings"),
    )
    op.create_table(
        "ledger",
        sa.Column("id", _ID),
        _account_id("ledger", index=True),
        sa.Column("item", sa.Text, nullable=False),
        sa.Column("deal", sa.Text, nullable=False),
        sa.Column("gold", sa.BigInteger, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_ledger"),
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

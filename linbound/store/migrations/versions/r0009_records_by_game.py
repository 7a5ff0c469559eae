"""Ratings, careers, history and leaderboards for each game. All so far are those of `linbound`."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from linbound.store.migrations.tables import column, create, reference

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    _gather_records()
    for table in "matches", "match_players":
        op.add_column(table, sa.Column("game", sa.Text, nullable=False, server_default="linbound"))
    op.alter_column("matches", "room_type", new_column_name="mode")
    op.alter_column("match_players", "mobile", new_column_name="role")
    op.drop_index("ix_match_players_account_id", "match_players")
    op.create_index(
        "ix_match_players_account_id", "match_players", ["account_id", "game", "number"]
    )
    for table, names in ("match_players", ["damage", "kills"]), ("match_computers", ["damage"]):
        op.add_column(table, sa.Column("place", sa.Integer))
        op.add_column(table, sa.Column("figures", sa.JSON, nullable=False, server_default="{}"))
        op.execute(f"UPDATE {table} SET figures = {_as_json(*names)}")
        for name in names:
            op.drop_column(table, name)
    _rebuild(
        "statistics",
        ["account_id", "game", "role"],
        "account_id, 'linbound', mobile, games, wins, desertions, "
        + _as_json("damage", "kills", "deaths", "shots", "hits"),
        reference("statistics", "account_id"),
        column("game", sa.Text),
        column("role", sa.Text),
        *(column(name, sa.BigInteger) for name in ("games", "wins", "desertions")),
        column("figures", sa.JSON),
    )
    _rebuild(
        "ranks",
        ["game", "board", "shift", "band"],
        "'linbound', board, shift, band, accounts",
        column("game", sa.Text),
        column("board", sa.Integer),
        column("shift", sa.Integer),
        column("band", sa.BigInteger),
        column("accounts", sa.BigInteger),
    )
    _rebuild(
        "rivalries",
        ["account_id", "game", "opponent_id"],
        "account_id, 'linbound', opponent_id, wins, lapses_at",
        reference("rivalries", "account_id"),
        column("game", sa.Text),
        column("opponent_id", sa.BigInteger),
        column("wins", sa.Integer),
        column("lapses_at", sa.Double),
    )


def _gather_records() -> None:
    """This goes through Python, because SQLite's JSON would round the ratings."""
    op.add_column("accounts", sa.Column("records", sa.JSON))
    connection = op.get_bind()
    accounts = sa.table("accounts", sa.column("id"), sa.column("records", sa.JSON))
    update = accounts.update().where(accounts.c.id == sa.bindparam("account"))
    old = "SELECT id, games, wins, points - 1000, mu, sigma FROM accounts WHERE games > 0"
    for rows in connection.exec_driver_sql(old).freeze()().partitions(1000):
        records = [
            {
                "account": id_,
                "records": {"linbound": [*counts, None if mu is None else [mu, sigma]]},
            }
            for id_, *counts, mu, sigma in rows
        ]
        connection.execute(update, records)
    for name in "games", "wins", "mu", "sigma":
        op.drop_column("accounts", name)


def _as_json(*names: str) -> str:
    function = "json_object" if op.get_bind().dialect.name == "sqlite" else "json_build_object"
    return function + "(" + ", ".join(f"'{name}', {name}" for name in names) + ")"


def _rebuild(table: str, key: list[str], values: str, *columns: sa.Column[Any]) -> None:
    """SQLite cannot change a primary key in place."""
    op.execute(f"CREATE TEMP TABLE kept AS SELECT * FROM {table}")
    op.drop_table(table)
    create(table, key, *columns, sqlite_with_rowid=False)
    op.execute(f"INSERT INTO {table} SELECT {values} FROM kept")
    op.execute("DROP TABLE kept")

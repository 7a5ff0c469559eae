"""Ratings, careers, history and leaderboards for each game. All so far are those of `linbound`."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from linbound.store.migrations.tables import create, reference, required

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    _gather_records()
    for table in "matches", "match_players":
        op.add_column(table, required("game", sa.Text, server_default="linbound"))
    op.alter_column("matches", "room_type", new_column_name="mode")
    op.alter_column("match_players", "mobile", new_column_name="role")
    op.drop_index("ix_match_players_account_id", "match_players")
    op.create_index(None, "match_players", ["account_id", "game", "number"])
    for table, names in ("match_players", ["damage", "kills"]), ("match_computers", ["damage"]):
        op.add_column(table, sa.Column("place", sa.Integer))
        op.add_column(table, required("figures", sa.JSON, server_default="{}"))
        op.execute(f"UPDATE {table} SET figures = {_as_json(*names)}")
        for name in names:
            op.drop_column(table, name)
    _add_game_to_keys()


def _add_game_to_keys() -> None:
    counts = dict.fromkeys(("games", "wins", "desertions"), sa.BigInteger)
    figures = _as_json("damage", "kills", "deaths", "shots", "hits")
    key = {"account_id": reference(), "game": sa.Text, "role": sa.Text}
    values = f"account_id, 'linbound', mobile, games, wins, desertions, {figures}"
    _rebuild("statistics", values, key, **counts, figures=sa.JSON)
    key = {"game": sa.Text, "board": sa.Integer, "shift": sa.Integer, "band": sa.BigInteger}
    _rebuild("ranks", "'linbound', board, shift, band, accounts", key, accounts=sa.BigInteger)
    key = {"account_id": reference(), "game": sa.Text, "opponent_id": sa.BigInteger}
    values = "account_id, 'linbound', opponent_id, wins, lapses_at"
    _rebuild("rivalries", values, key, wins=sa.Integer, lapses_at=sa.Double)


def _gather_records() -> None:
    """This goes through Python, because SQLite's JSON would round the ratings."""
    op.add_column("accounts", sa.Column("records", sa.JSON))
    connection = op.get_bind()
    accounts = sa.table("accounts", sa.column("id"), sa.column("records", sa.JSON))
    update = accounts.update().where(accounts.c.id == sa.bindparam("account"))
    old = sa.text("SELECT id, games, wins, points, mu, sigma FROM accounts WHERE games > 0")
    for rows in connection.execute(old).freeze()().partitions(1000):
        changes = []
        for id_, games, wins, points, mu, sigma in rows:
            record = games, wins, points - 1000, None if mu is None else (mu, sigma)
            changes.append({"account": id_, "records": {"linbound": record}})
        connection.execute(update, changes)
    for name in "games", "wins", "mu", "sigma":
        op.drop_column("accounts", name)


def _as_json(*names: str) -> str:
    function = "json_object" if op.get_bind().dialect.name == "sqlite" else "json_build_object"
    return function + "(" + ", ".join(f"'{name}', {name}" for name in names) + ")"


def _rebuild(table: str, values: str, key: dict[str, Any], **columns: Any) -> None:
    """SQLite cannot change a primary key in place."""
    op.execute(f"CREATE TEMP TABLE kept AS SELECT * FROM {table}")
    op.drop_table(table)
    create(table, key, **columns, sqlite_with_rowid=False)
    op.execute(f"INSERT INTO {table} SELECT {values} FROM kept")
    op.execute("DROP TABLE kept")

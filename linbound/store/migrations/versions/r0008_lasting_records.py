"""Reports outlast those who filed them, and the audit log knows accounts by id."""

import sqlalchemy as sa
from alembic import op

from linbound.store.migrations.tables import ID

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        _rebuild_reports()
    else:
        _free_reports_of_reporters()
    # An entry that is older than an account is about an earlier holder of its name.
    since = "audit_log.created_at >= accounts.created_at"
    _add_id("audit_log", "actor", since)
    _add_id("audit_log", "target", f"{since} AND audit_log.action NOT LIKE '% address'")
    _add_id("invitation_codes", "maker", "accounts.id IN (SELECT account_id FROM staff)")


def _free_reports_of_reporters() -> None:
    key = "fk_reports_reporter_id"
    with op.batch_alter_table("reports", table_kwargs={"sqlite_autoincrement": True}) as reports:
        reports.alter_column("reporter_id", existing_type=ID, nullable=True)
        reports.drop_constraint(key, type_="foreignkey")
        reports.create_foreign_key(key, "accounts", ["reporter_id"], ["id"], ondelete="SET NULL")


def _rebuild_reports() -> None:
    """SQLite must replace the table, and dropping it deletes its lines and its last number."""
    op.execute("CREATE TEMP TABLE kept_lines AS SELECT * FROM report_lines")
    op.execute("CREATE TEMP TABLE kept_ids AS SELECT * FROM sqlite_sequence WHERE name = 'reports'")
    op.execute("DELETE FROM report_lines")
    _free_reports_of_reporters()
    op.execute("INSERT INTO report_lines SELECT * FROM kept_lines")
    op.execute("DELETE FROM sqlite_sequence WHERE name = 'reports'")
    op.execute("INSERT INTO sqlite_sequence SELECT * FROM kept_ids")
    op.execute("DROP TABLE kept_lines")
    op.execute("DROP TABLE kept_ids")


def _add_id(table: str, name: str, condition: str) -> None:
    """Put an account's id beside a column of logins."""
    op.add_column(table, sa.Column(f"{name}_id", ID))
    op.execute(
        f"UPDATE {table} SET {name}_id = accounts.id FROM accounts"
        f" WHERE accounts.login = {table}.{name} AND {condition}"
    )

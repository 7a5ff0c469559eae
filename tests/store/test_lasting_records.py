"""Reports and the audit log of the first release, once they are migrated."""

import json

from alembic import command
from sqlalchemy import create_engine, text

from linbound.store import deletion, export, invitation_codes, migrations, reports
from linbound.store.authority import HOST, Subject
from tests.store.support import NOW, StoreTestCase
from tests.support.postgres import postgres

_ACCOUNT = "accounts (login, key, skeleton, key_skeleton, gold, points, wins, games, created_at)"
_AUDIT = "audit_log (created_at, actor, action, target, detail)"
_REPORT = "reports (account_id, reporter_id, reason, created_at)"
ROWS = [
    *(
        f"{_ACCOUNT} VALUES ('{login}', '{login}', '{login}', '{login}', 0, 1000, 0, 0, 10)"
        for login in ("ann", "bob", "mod", "10.0.0.1")
    ),
    "staff VALUES (3, 1)",
    f"{_REPORT} VALUES (2, 1, 'rude', 20), (1, 2, 'purged since', 20)",
    "report_lines VALUES (1, 0, 19, 'ROOM', 'insult')",
    f"{_AUDIT} VALUES (5, 'mod', 'ban', 'bob', 'earlier holders'), (20, 'mod', 'mute', 'bob', ''),"
    " (20, '#host', 'ban address', '10.0.0.1', '')",
]


class MigratedTests(StoreTestCase):
    def new_url(self):
        return f"sqlite:///{self.folder}/old"

    def open(self):
        url, config = self.new_url(), migrations._config()
        engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
        self.addCleanup(engine.dispose)
        with engine.begin() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "0005")
            for rows in ROWS:
                connection.execute(text(f"INSERT INTO {rows}"))
            connection.execute(text("DELETE FROM reports WHERE id = 2"))
            connection.execute(
                text("INSERT INTO invitation_codes VALUES (:digest, 'mod', 2e9)"),
                {"digest": invitation_codes._digest("CODE")},
            )
        return super().open(url)

    def actions(self, login):
        document = json.loads(self.db.transact(export.export, HOST, login, NOW))
        return [each["action"] for each in document["audit_log"]]

    def test_reports(self):
        """A report keeps its chat and outlasts its reporter, and no number is used twice."""
        self.db.transact(deletion.delete_account, HOST, "ann", NOW)
        report, [line] = self.db.transact(reports.read, HOST, 1)
        self.assertEqual((report.reporter, report.login, line.text), ("#deleted", "bob", "insult"))
        bob = self.db.transact(reports.vet, 3, "bob")
        self.assertEqual(self.db.transact(reports.file, 3, bob, "again", [], NOW)[0], 3)

    def test_audit_log(self):
        """An entry or a code goes to the account that had its name at the time."""
        self.db.transact(invitation_codes.use, "CODE", Subject("ann", 1), NOW)
        self.assertEqual(
            [self.actions(login) for login in ("bob", "mod", "10.0.0.1")],
            [["mute", "export"], ["mute", "admit", "export"], ["export"]],
        )


class PostgresMigratedTests(MigratedTests):
    def new_url(self):
        return postgres().new_database()

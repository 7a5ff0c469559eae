import sqlite3
from contextlib import closing
from pathlib import Path

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from linbound.store import backups, careers, restoring, schema, tickets
from linbound.store.database import FILE_NAME, Database, StoreError
from linbound.store.identity.passwords import verify_password
from linbound.store.ranks import Board
from linbound.wire.codes import DEFAULT_GAME
from tests.store.support import NOW, StoreTestCase, beat

FIRST_SCHEMA = Path(__file__).with_name("schema_0001.sql")
MOVED = {
    "games": "coalesce(json_extract(records, '$.linbound[0]'), 0)",
    "wins": "coalesce(json_extract(records, '$.linbound[1]'), 0)",
    "room_type": "mode",
    "damage": "json_extract(figures, '$.damage')",
}


class FirstSchemaTests(StoreTestCase):
    """When a migration carries data over, add what it must have done here."""

    def setUp(self):
        self.folder = Path(self.mktemp()).resolve()
        self.folder.mkdir(parents=True)
        self.file = self.folder / FILE_NAME
        with closing(sqlite3.connect(self.file)) as connection:
            connection.executescript(FIRST_SCHEMA.read_text(encoding="utf-8"))
            tables = ("accounts", "bans", "tickets", "matches", "match_players", "alembic_version")
            self.columns = {
                table: [row[1] for row in connection.execute(f"PRAGMA table_info({table})")]
                for table in tables
            }
        self.first = self.contents()

    def contents(self, moved=()):
        """Every row, in the columns of the first schema."""
        with closing(sqlite3.connect(self.file)) as connection:
            found = {}
            for table, columns in self.columns.items():
                values = ", ".join(dict(moved).get(name, name) for name in columns)
                found[table] = set(connection.execute(f"SELECT {values} FROM {table}"))
            return found

    def test_whole(self):
        """Every value survives every migration, and the tables end up as declared."""
        database = self.open()
        self.assertTrue(all(self.first.values()))
        self.assertEqual(
            self.contents(MOVED), self.first | {"alembic_version": {(schema.REVISION,)}}
        )
        differences = database.transact(
            lambda connection: compare_metadata(
                MigrationContext.configure(connection), schema.metadata
            )
        )
        self.assertEqual(differences, [])

    def test_usable(self):
        """Passwords, tickets and bans still count, and a deleted account's id is not reused."""
        self.db = self.open()
        self.assertTrue(verify_password(self.find("zoë").password_hash, "battery staple"))
        guest = self.find("wanderer")
        self.assertTrue(self.db.transact(tickets.redeem, guest.id, "the wanderer's ticket", NOW))
        self.assertEqual(
            (self.find("spammer").ban.reason, self.find("zoë").ban), ("advertising", None)
        )
        self.assertEqual(self.create("newcomer").id, 6)

    def test_careers(self):
        """Old matches are in the history, statistics and leaderboard, and new ones add to them."""
        self.db = self.open()
        beat(self.db, self.find("ann"), self.find("zoë"))
        ann = self.find("ann")
        history = self.db.transact(careers.history, ann, DEFAULT_GAME, 0, 10)
        self.assertEqual([played.gold for played, _ in history], [100, 200, 30, 200])
        [totals] = self.db.transact(careers.totals, ann, DEFAULT_GAME)
        self.assertEqual((totals.games, totals.wins, totals.figures["damage"]), (4, 3, 2840))
        leaders = self.db.transact(careers.leaders, DEFAULT_GAME, Board.POINTS, 0, 10, NOW)
        self.assertEqual([each.login for _, each in leaders], ["Ann", "Zoë", "wanderer"])

    def test_backup_first(self):
        """The database is backed up once, before it is migrated, and that backup restores it."""
        database = self.open()
        database.close()
        with closing(self.open()) as again:
            self.assertIsNone(again.backup_before_upgrade)
        [backup] = backups.of_kind(self.folder, "schema-0001")
        self.assertEqual(database.backup_before_upgrade, backup)
        with backup.open("rb") as file:
            restoring.restore(file, self.file, self.folder, NOW)
        self.assertEqual(self.contents(), self.first)

    def test_no_backup_no_migration(self):
        """If the backup fails, the database is left as it was."""
        (self.folder / backups.FOLDER).touch()
        self.assertIn("Cannot back up", str(self.assertRaises(StoreError, self.open)))
        self.assertEqual(self.contents(), self.first)

    def test_commands_do_not_migrate(self):
        """A command refuses an older database, and leaves it as it was."""
        error = self.assertRaises(StoreError, Database.open_current, None, self.folder)
        self.assertIn("older than this program", str(error))
        self.assertEqual(self.contents(), self.first)

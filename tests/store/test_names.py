"""The migration that folds names, on both databases."""

from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import update

from linbound.store import accounts, schema
from linbound.store.identity.names import name_key, prepare_name
from linbound.store.migrations.versions import r0007_folded_names
from tests.store.support import NOW, OnPostgres, StoreTestCase


def migrate(connection):
    with Operations.context(MigrationContext.configure(connection)):
        r0007_folded_names.upgrade()


class FoldingTests(StoreTestCase):
    def create_as_before(self, *logins):
        """Add guests whose keys are not folded, and then migrate."""
        for number, login in enumerate(logins):
            name, row = prepare_name(login), self.create(f"guest{number}", None)
            self.execute(
                update(schema.accounts)
                .where(schema.accounts.c.id == row.id)
                .values(
                    login=login,
                    key=name_key(login),
                    skeleton=name.skeleton,
                    key_skeleton=name.key_skeleton,
                )
            )
        self.db.transact(migrate)

    def found(self, *typed):
        return [self.find(name_key(each)).login for each in typed]

    def test_each_keeps_its_spelling(self):
        """Another spelling finds the one whose key was folded already, or else the oldest."""
        logins = ["İris", "İrİs", "Maße", "Masse"]
        self.create_as_before(*logins)
        self.assertEqual(self.found(*logins), logins)
        self.assertEqual(self.found("iris", "ırıs", "MASSE"), ["İris", "İris", "Masse"])

    def test_signing_up(self):
        """A guest can keep the name that it shares with another."""
        self.create_as_before("İris", "iris")
        guest, name = self.find(name_key("İris")), prepare_name("İRIS")
        self.db.transact(accounts.require_free, name, guest.id)
        self.db.transact(accounts.promote_guest, guest.id, name, "hash", NOW)
        self.assertEqual(self.found("İris", "iris"), ["İRIS", "iris"])


class PostgresFoldingTests(OnPostgres, FoldingTests):
    pass

from linbound.store import accounts, schema
from linbound.store.accounts import Account, NotAGuest, Sanction
from linbound.store.identity.names import prepare_name
from linbound.store.names import NameTaken
from tests.store.support import NOW, OnPostgres, StoreTestCase


class AccountTests(StoreTestCase):
    def promote(self, account, login):
        return self.db.transact(accounts.promote_guest, account.id, prepare_name(login), "new", NOW)

    def test_create(self):
        """A new account has no gold and 1,000 points, and is found by its key alone."""
        account = self.create("O'Neil")
        self.assertEqual(account, Account(1, "O'Neil", "o'neil", "hash", 0, 1000, None))
        self.assertEqual(self.find("o'neil"), account)
        self.assertIsNone(self.find("o%"))

    def test_repr(self):
        """An account's repr leaves the hash out."""
        self.assertNotIn("s3cret", repr(self.create("ann", "s3cret")))

    def test_taken(self):
        """A name is taken in any case, and so are its look-alikes."""
        self.create("Bill")
        for login in "Bill", "BILL", "BiII", "BіLL":
            self.assertRaises(NameTaken, self.create, login)
        self.assertEqual(self.count(schema.accounts), 1)

    def test_ids_not_reused(self):
        """A deleted account's id is never given out again."""
        first = self.create("ann")
        self.execute(schema.accounts.delete())
        self.assertGreater(self.create("bob").id, first.id)

    def test_promote(self):
        """A guest can become a full account under its own name."""
        guest = self.create("ann", None)
        account = self.promote(guest, "Ann")
        self.assertEqual((account.id, account.login, account.password_hash), (1, "Ann", "new"))
        self.assertEqual(self.find("ann"), account)

    def test_rename(self):
        """A guest that takes another name frees the old one."""
        guest = self.create("ann", None)
        self.promote(guest, "bob")
        self.assertEqual(self.find("bob").id, guest.id)
        self.assertNotEqual(self.create("ann").id, guest.id)

    def test_promote_taken(self):
        """A guest that asks for a taken name stays as it was."""
        self.create("bob")
        guest = self.create("ann", None)
        self.assertRaises(NameTaken, self.promote, guest, "B0B")
        self.assertEqual(self.find("ann"), guest)

    def test_promote_full_account(self):
        """Promotion cannot replace a password."""
        account = self.create("ann")
        self.assertRaises(NotAGuest, self.promote, account, "ann")
        self.assertEqual(self.find("ann"), account)

    def test_change_password(self):
        """Only that account's hash changes."""
        ann, bob = self.create("ann"), self.create("bob")
        self.db.transact(accounts.change_password, ann.id, "new")
        self.assertEqual((self.find("ann").password_hash, self.find("bob")), ("new", bob))

    def test_ban_expires(self):
        """A ban shows on its own account until it expires."""
        ann, _ = self.create("ann"), self.create("bob")
        self.db.transact(accounts.ban, ann.id, "spam", NOW + 60, NOW)
        self.assertEqual(self.find("ann", NOW + 59).ban, Sanction("spam", NOW + 60))
        self.assertIsNone(self.find("ann", NOW + 60).ban)
        self.assertIsNone(self.find("bob").ban)

    def test_longest_ban(self):
        """A later, shorter ban does not hide one that never ends."""
        ann = self.create("ann")
        self.db.transact(accounts.ban, ann.id, "cheating", None, NOW)
        self.db.transact(accounts.ban, ann.id, "spam", NOW + 60, NOW)
        self.assertEqual(self.find("ann").ban, Sanction("cheating", None))


class PostgresAccountTests(OnPostgres, AccountTests):
    pass

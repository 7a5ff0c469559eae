from linbound.store import accounts, schema, tickets
from linbound.store.identity.names import prepare_name
from linbound.store.tickets import DAY
from tests.store.support import NOW, OnPostgres, StoreTestCase


class TicketTestCase(StoreTestCase):
    def setUp(self):
        super().setUp()
        self.ann = self.create("ann")
        self.guest = self.create("guest", None)

    def issue(self, account):
        return self.db.transact(tickets.issue, account.id, NOW)

    def redeem(self, account, ticket, days=0):
        return self.db.transact(tickets.redeem, account.id, ticket, NOW + days * DAY)


class TicketTests(TicketTestCase):
    def test_own_account_only(self):
        """A ticket opens its own account, and nothing else does."""
        ticket = self.issue(self.ann)
        self.assertTrue(self.redeem(self.ann, ticket))
        self.assertFalse(self.redeem(self.guest, ticket))
        for wrong in "", ticket[:-1], "é\x00":
            self.assertFalse(self.redeem(self.ann, wrong))

    def test_lifetimes(self):
        """An unused ticket lasts 30 days, or a year for a guest."""
        for account, days in (self.ann, 30), (self.guest, 365):
            ticket = self.issue(account)
            self.assertFalse(self.redeem(account, ticket, days))
            self.assertTrue(self.redeem(account, ticket, days - 0.01))

    def test_extended(self):
        """Use starts a ticket's lifetime again."""
        ticket = self.issue(self.ann)
        self.redeem(self.ann, ticket, 20)
        self.assertFalse(self.redeem(self.ann, ticket, 50))
        self.assertTrue(self.redeem(self.ann, ticket, 49))

    def test_newest_kept(self):
        """Only an account's newest 16 tickets work; other accounts keep theirs."""
        other = self.issue(self.guest)
        issued = [self.issue(self.ann) for _ in range(18)]
        self.assertEqual([ticket for ticket in issued if self.redeem(self.ann, ticket)], issued[2:])
        self.assertTrue(self.redeem(self.guest, other))

    def test_password_change(self):
        """A new password revokes that account's tickets."""
        ticket, other = self.issue(self.ann), self.issue(self.guest)
        self.db.transact(accounts.change_password, self.ann.id, "new")
        self.assertFalse(self.redeem(self.ann, ticket))
        self.assertTrue(self.redeem(self.guest, other))

    def test_promotion(self):
        """A promoted guest's ticket works no more."""
        ticket = self.issue(self.guest)
        self.db.transact(accounts.promote_guest, self.guest.id, prepare_name("bob"), "hash", NOW)
        self.assertFalse(self.redeem(self.guest, ticket))

    def test_purge(self):
        """Purging deletes expired tickets and keeps the rest."""
        self.issue(self.ann)
        live = self.issue(self.guest)
        self.db.transact(tickets.purge_expired, NOW + 30 * DAY)
        self.assertEqual(self.count(schema.tickets), 1)
        self.assertTrue(self.redeem(self.guest, live, 30))


class FileTests(TicketTestCase):
    def test_hashed(self):
        """No file holds the ticket."""
        ticket = self.issue(self.ann)
        self.db.close()
        stored = b"".join(path.read_bytes() for path in self.folder.iterdir())
        self.assertIn(b"guest", stored)
        self.assertNotIn(ticket.encode(), stored)

    def test_extended_daily(self):
        """Use within a day of the last extension writes nothing."""
        ticket = self.issue(self.ann)
        log = self.folder / "linbound.sqlite3-wal"
        before = log.read_bytes()
        self.assertTrue(self.redeem(self.ann, ticket, 0.99))
        self.assertEqual(log.read_bytes(), before)


class PostgresTicketTests(OnPostgres, TicketTests):
    pass

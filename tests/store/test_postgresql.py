"""What differs on PostgreSQL, and what happens when it fails."""

import traceback
from types import SimpleNamespace

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import insert, text

from linbound.store import (
    accounts,
    authority,
    careers,
    contacts,
    deletion,
    postgresql,
    replays,
    results,
    schema,
)
from linbound.store.errors import StoreError, Unconfirmed
from linbound.store.ranks import Board
from linbound.wire.codes import DEFAULT_GAME
from tests.store.relay import Relay
from tests.store.support import NOW, OnPostgres, StoreTestCase, beat, finished, outcome
from tests.support.postgres import postgres


class OpeningTests(OnPostgres, StoreTestCase):
    def refusal(self, url):
        return str(self.assertRaises(StoreError, self.open, url))

    def test_schema(self):
        """The migrations build the tables that the schema declares."""
        differences = self.db.transact(
            lambda connection: compare_metadata(
                MigrationContext.configure(connection), schema.metadata
            )
        )
        self.assertEqual(differences, [])

    def test_spellings(self):
        """Both of libpq's schemes work, and so do its options."""
        ann = self.create("ann")
        self.db = self.open(self.url.replace("postgresql:", "postgres:") + "?connect_timeout=9")
        self.assertEqual(self.find("ann"), ann)

    def test_refused(self):
        """A failure to connect is one line, with the cause and without the password."""
        for url, cause in {
            self.url.replace("@", "wrong@"): "password authentication failed",
            self.url + "_missing": "does not exist",
            self.url + "?nonsense=1": "nonsense",
        }.items():
            message = self.refusal(url)
            self.assertRegex(message, rf"\ACannot open the database .*{cause}.*\Z")
            self.assertNotIn(postgres().password, message)

    def test_encoding(self):
        """A database that could not hold every name is refused."""
        url = postgres().new_database("TEMPLATE template0 ENCODING LATIN1 LOCALE_PROVIDER libc")
        self.assertIn("must be UTF8", self.refusal(url))


class DifferenceTests(OnPostgres, StoreTestCase):
    def test_nul(self):
        """Text with a NUL can be stored and searched for."""
        self.db.transact(authority.announce, authority.HOST, "a\0b", NOW)
        [entry] = self.db.transact(authority.audit, authority.HOST, 0)
        self.assertEqual(entry.detail, "a\N{REPLACEMENT CHARACTER}b")
        self.assertIsNone(self.db.transact(replays.find, "\0"))

    def test_order(self):
        """Names sort as on SQLite, whatever the server's language."""
        ann, logins = self.create("ann"), ["b1", "b_c", "zed", "émile"]
        for login in logins:
            self.create(login)
            self.db.transact(contacts.befriend, ann.id, login)
        listed = self.db.transact(contacts.list_for, ann.id)
        self.assertEqual([each.login for each in listed], logins)

    def test_far_page(self):
        """An offset may exceed 32 bits."""
        ann = beat(self.db, self.create("ann"), self.create("bob"))[0].account
        self.assertEqual(self.db.transact(authority.audit, authority.HOST, 0), [])
        self.assertEqual(self.db.transact(authority.audit, authority.HOST, 2**32), [])
        self.assertEqual(self.db.transact(careers.history, ann, DEFAULT_GAME, 2**36, 20), [])
        self.assertEqual(
            self.db.transact(careers.leaders, DEFAULT_GAME, Board.POINTS, 2**36, 20, NOW), []
        )

    def test_row_hidden(self):
        """PostgreSQL quotes a row that it refuses, but that reaches no traceback."""
        row = insert(schema.accounts).values(password_hash="s3cret")
        error = self.assertRaises(StoreError, self.execute, row)
        self.assertNotIn("s3cret", "".join(traceback.format_exception(error)))


class FailureTests(OnPostgres, StoreTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob = self.create("ann"), self.create("bob")

    def through_relay(self):
        relay = Relay(self, self.url)
        self.db = self.open(relay.url)
        return relay

    def test_restart(self):
        """Work fails while the server is away. Afterwards none does, but a held lock is gone."""
        idle, lock = self.open(), self.db.hold_lock("bot")
        postgres().stop()
        try:
            self.assertRaises(StoreError, self.find, "ann")
            self.assertRaises(StoreError, self.db.hold_lock, "bot")
        finally:
            postgres().start()
        self.assertFalse(lock.is_held())
        lock.release()
        for database in self.db, idle:
            self.assertEqual(database.transact(accounts.find, "ann", NOW), self.ann)
        idle.hold_lock("bot").release()

    def test_lost_answer(self):
        """A commit whose answer is lost is found to be stored, and is not repeated."""
        relay = self.through_relay()
        relay.lose_a_commit = True
        self.assertEqual(self.create("cy"), self.find("cy"))
        self.assertFalse(relay.lose_a_commit)

    def test_lost_answer_to_a_read(self):
        """Work that changed nothing needs no answer."""
        relay = self.through_relay()
        relay.lose_a_commit = relay.even_of_a_read = True
        self.assertEqual((self.find("ann"), relay.lose_a_commit), (self.ann, False))

    def test_lost_commit(self):
        """A commit that never arrives is done again, though the server still waits for it."""
        relay = self.through_relay()
        relay.hold_a_commit = True
        self.assertEqual(self.create("cy"), self.find("cy"))
        self.assertFalse(relay.hold_a_commit)

    def unconfirmed(self, *call):
        relay = self.through_relay()
        relay.lose_a_commit = relay.then_go_down = True
        self.patch(postgresql, "INQUIRY_SECONDS", 0)
        self.assertRaises(Unconfirmed, self.db.transact, *call)
        relay.is_down = False

    def test_unconfirmed_result(self):
        """A result whose commit could not be asked after pays once when it is recorded again."""
        players = outcome(self.ann, "A", True), outcome(self.bob, "B", False)
        match = finished("m", *players)
        self.unconfirmed(results.record, match)
        paid = self.find("ann")
        self.assertEqual((paid.gold, paid.games), (100, 1))
        won, _ = self.db.transact(results.record, match)
        self.assertEqual((won.gold, won.account, self.find("ann")), (100, paid, paid))

    def test_unconfirmed_deletion(self):
        """A deletion that was in doubt holds when an older copy of the database is put back."""
        everyone = self.db.transact(lambda each: each.execute(schema.accounts.select()).all())
        self.unconfirmed(deletion.delete_account, authority.HOST, "ann", NOW)
        self.execute(insert(schema.accounts).values(min(everyone)._asdict()))
        self.db = self.open()
        self.assertEqual((self.find("ann"), self.find("bob")), (None, self.bob))

    def test_crash(self):
        """A server that has crashed may have given the id to another, so it is not believed."""
        relay = self.through_relay()
        relay.lose_a_commit = True

        def forget_statistics(connection):  # As a crash does.
            connection.execute(schema.accounts.delete())
            connection.execute(text("SELECT pg_stat_reset_shared('bgwriter')"))

        self.assertRaises(Unconfirmed, self.db.transact, forget_statistics)

    def test_locked(self):
        """Once one transaction has waited in vain for a lock, those behind it do not wait."""
        self.patch(postgresql, "STATEMENT_SECONDS", 0.2)
        other, self.db = self.db, self.open()

        def hold(connection):
            connection.execute(text("LOCK TABLE accounts"))
            return self.db.together([lambda: self.find("ann")] * 3)

        causes = [str(error).split()[-2] for error in other.transact(hold)]
        self.assertEqual(causes, ["statement", "lock", "lock"])
        self.assertEqual(self.find("ann"), self.ann)

    def test_frozen(self):
        """A silent server is given up on, the work behind fails untried, and later work is done."""
        relay, clock = self.through_relay(), SimpleNamespace(now=0)
        self.patch(postgresql, "monotonic", lambda: clock.now)

        def freeze(connection):
            relay.flowing.clear()
            clock.now += postgresql.SILENCE_SECONDS
            hurry = self.patch(postgresql, "SILENCE_SECONDS", 0)
            try:
                connection.execute(schema.accounts.delete())
            finally:
                hurry.restore()
                relay.flowing.set()

        for function in freeze, self.fail:
            error = self.assertRaises(StoreError, self.db.transact, function)
            self.assertEqual(str(error), "the database server does not answer")
        clock.now += 1
        self.assertEqual(self.find("ann"), self.ann)

    def test_frozen_at_first(self):
        """Connecting has a time limit too."""
        relay = Relay(self, self.url)
        relay.flowing.clear()
        self.patch(postgresql, "CONNECT_SECONDS", 2)  # The least that the driver allows.
        self.assertIn("timeout", str(self.assertRaises(StoreError, self.open, relay.url)))

    def test_slow_statement(self):
        """The server cancels a statement that takes too long, except in unhurried work."""
        self.patch(postgresql, "STATEMENT_SECONDS", 0.2)
        self.db, slow = self.open(), text("SELECT pg_sleep(0.3)")

        def unhurried(connection):
            with postgresql.unhurried(connection):
                connection.execute(slow)

        self.db.transact(unhurried)
        self.assertIn("statement timeout", str(self.assertRaises(StoreError, self.execute, slow)))


class HeldLockTests(OnPostgres, StoreTestCase):
    def test_one_holder(self):
        """A lock has one holder at a time, and keeps nobody from a lock of another name."""
        other, lock = self.open(), self.db.hold_lock("bot")
        self.assertEqual((other.hold_lock("bot"), self.db.hold_lock("bot")), (None, None))
        other.hold_lock("chores").release()
        self.assertTrue(lock.is_held())
        lock.release()
        self.assertFalse(lock.is_held())
        other.hold_lock("bot").release()

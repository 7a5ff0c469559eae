"""Several daemons on one PostgreSQL database, each played by a thread with its own connections."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from ipaddress import ip_network
from random import Random
from threading import Barrier

from sqlalchemy import text

from linbound.server.accounts import credentials
from linbound.server.shop import trades
from linbound.server.shop.catalogue import Item
from linbound.store import (
    accounts,
    addresses,
    careers,
    contacts,
    guilds,
    invitation_codes,
    migrations,
    people,
    ranks,
    replays,
    results,
    sanctions,
    schema,
    tickets,
    tidying,
)
from linbound.store.accounts import Sanction
from linbound.store.authority import HOST, Subject
from linbound.store.identity.names import prepare_name
from linbound.store.names import NameTaken
from linbound.store.ranks import Board
from linbound.wire.codes import DEFAULT_GAME, Refusal
from linbound.wire.community_events import Measure, Relation
from tests.store.support import NOW, OnPostgres, beat, finished, outcome, play
from tests.store.test_ranks import BoardTestCase
from tests.support.postgres import postgres

DAEMONS = 4
HOME = bytes([192, 0, 2, 1])
_WAITING = text("SELECT count(*) FROM pg_locks WHERE NOT granted")


class RaceTestCase(OnPostgres, BoardTestCase):
    def setUp(self):
        super().setUp()
        self.daemons = [self.open() for _ in range(DAEMONS)]
        self.threads = self.enterContext(ThreadPoolExecutor(DAEMONS))
        self.ann, self.bob = self.create("ann"), self.create("bob")

    def overlap(self, first, second):
        """Keep one transaction open until another waits for it or ends. Returns the second's."""

        def hold(connection):
            first[0](connection, *first[1:])
            behind = self.threads.submit(self.daemons[0].transact, *second)
            while not behind.done() and not connection.scalar(_WAITING):
                pass
            return behind

        return self.db.transact(hold).result(timeout=30)

    def assert_second_refused(self, first, second):
        self.assertRaises(Refusal, self.overlap, first, second)


class LimitTests(RaceTestCase):
    def test_overspending(self):
        """Gold that is enough for one item does not buy two."""
        hat = Item("hat", "Hat", "head", "", {}, {"day": 100})
        play(self.db, outcome(self.ann, "A", True, gold=150))
        self.assert_second_refused(
            (trades.buy, self.ann.id, hat, "day", NOW),
            (trades.buy, self.ann.id, replace(hat, id="other"), "day", NOW),
        )
        self.assertEqual((self.find("ann").gold, self.count(schema.progress.ledger)), (50, 1))

    def test_result_once(self):
        """A result that is recorded again before its first commit has ended pays once."""
        players = outcome(self.ann, "A", True), outcome(self.bob, "B", False)
        recording = results.record, finished("m", *players)
        won, _ = self.overlap(recording, recording)
        self.assertEqual((won.gold, won.account.gold, self.find("ann").gold), (100, 100, 100))

    def test_name(self):
        """Of two registrations of names that look alike, one wins."""
        first, second = ((accounts.create, prepare_name(n), "hash", NOW) for n in ("cy", "CY"))
        self.assertRaises(NameTaken, self.overlap, first, second)

    def test_tickets_kept(self):
        """An account never has more than its share of tickets."""
        kept = tickets.KEPT_PER_ACCOUNT
        issuing = tickets.issue, self.ann.id, NOW
        for _ in range(kept):
            self.db.transact(*issuing)
        self.overlap(issuing, issuing)
        self.assertEqual(self.count(schema.tickets), kept)

    def test_changed_password(self):
        """A login with the old password gets no ticket while the password is being changed."""
        self.assert_second_refused(
            (accounts.change_password, self.ann.id, "new"),
            (credentials._issue, self.ann, HOME, NOW),
        )

    def test_sightings(self):
        """Two first logins from one address are noted once."""
        noting = addresses.note_sighting, self.ann.id, HOME, NOW
        self.overlap(noting, noting)
        self.assertEqual(self.count(schema.community.sightings), 1)

    def test_last_place_in_a_guild(self):
        """Only one of two invited players gets the last place."""
        self.patch(guilds, "MAX_MEMBERS", 2)
        self.db.transact(guilds.create, self.create("cy").id, prepare_name("Owls"), NOW)
        for login in "ann", "bob":
            self.db.transact(guilds.invite, self.find("cy").id, login, NOW)
        self.assert_second_refused(
            (guilds.join, self.ann.id, "Owls", NOW), (guilds.join, self.bob.id, "Owls", NOW)
        )

    def test_one_guild(self):
        """A player founds one guild, and a name serves one guild."""
        owls, bats = prepare_name("Owls"), prepare_name("Bats")
        self.assert_second_refused(
            (guilds.create, self.ann.id, owls, NOW), (guilds.create, self.ann.id, bats, NOW)
        )
        self.assert_second_refused(
            (guilds.create, self.bob.id, bats, NOW),
            (guilds.create, self.create("cy").id, bats, NOW),
        )

    def test_crossing_requests(self):
        """Two players who ask each other at once are friends."""
        change = self.overlap(
            (contacts.befriend, self.ann.id, "bob"), (contacts.befriend, self.bob.id, "ann")
        )
        self.assertEqual((change.mine, change.theirs), (Relation.FRIEND, Relation.FRIEND))

    def test_codes(self):
        """The limit on unused codes holds, and a code admits one person."""
        self.patch(invitation_codes, "MAX_UNUSED", 2)
        making = invitation_codes.make, HOST, NOW + 1, NOW
        code = self.db.transact(*making)
        self.assert_second_refused(making, making)
        self.assert_second_refused(
            *((invitation_codes.use, code, Subject(n), NOW) for n in ("cy", "di"))
        )

    def test_address_ban(self):
        """A ban on an address replaces one that is being imposed."""
        block = addresses.Block.covering(ip_network("192.0.2.0/24"))
        banning = sanctions.impose, HOST, Measure.BAN, block, Sanction("spam", None), NOW
        self.overlap(banning, banning)
        self.assertEqual(self.count(schema.community.address_sanctions), 1)

    def test_tidying(self):
        """Tidying spares a record that is being renewed."""
        self.db.transact(addresses.note_sighting, self.ann.id, HOME, 0)
        self.overlap((addresses.note_sighting, self.ann.id, HOME, NOW), (tidying.purge, NOW))
        self.assertEqual(self.count(schema.community.sightings), 1)

    def test_leaderboard(self):
        """A page is of one moment, though a result lands between its reads."""
        beat(self.db, self.ann, self.bob)
        before, span = (
            self.db.transact(careers.leaders, DEFAULT_GAME, Board.POINTS, 0, 5, NOW),
            ranks.span,
        )

        def overtaken(*arguments):
            found = span(*arguments)
            play(self.daemons[0], outcome(self.bob, "A", True, points=900))
            return found

        self.patch(ranks, "span", overtaken)
        self.assertEqual(
            self.db.transact(careers.leaders, DEFAULT_GAME, Board.POINTS, 0, 5, NOW), before
        )


class CrowdTests(RaceTestCase):
    def test_deadlock(self):
        """The transaction that the server picks to end a deadlock is run again."""
        meeting, runs = Barrier(2, timeout=30), []

        def cross(connection, mine, theirs):
            runs.append(mine)
            people.lock(connection, mine.id)
            if runs.count(mine) == 1:
                meeting.wait()
            people.lock(connection, theirs.id)

        pair = self.ann, self.bob
        list(self.threads.map(partial(self.db.transact, cross), pair, pair[::-1]))
        self.assertEqual(len(runs), 3)

    def test_results(self):
        """When all record the same many results in any order, gold and ranks add up."""
        random, players = Random(1), [self.create(f"p{letter}") for letter in "abcdefghijkl"]
        matches = []
        for number in range(30):
            seats = zip(random.sample(players, 4), "AABB", strict=True)
            outcomes = tuple(outcome(each, team, team == "A") for each, team in seats)
            matches.append(finished(f"m{number}", *outcomes))

        def store(connection, match):
            payouts = results.record(connection, match)
            replays.save(connection, match.id, b"log", NOW, 100)
            return [(match.id, each.account.id, each.gold) for each in payouts]

        def record(daemon, order):
            return {row for match in order for row in daemon.transact(store, match)}

        orders = [random.sample(matches, len(matches)) for _ in self.daemons]
        paid, *others = self.threads.map(record, self.daemons, orders)
        self.assertEqual(others, [paid] * (DAEMONS - 1))
        self.assertEqual(self.count(schema.core.replays), len(matches))
        after = [self.find(each.key) for each in players]
        for account in after:
            own = [gold for _, owner, gold in paid if owner == account.id]
            self.assertEqual((account.gold, account.games), (sum(own), len(own)))
        for board in Board:
            entries = [e for account in after for e in account.entries() if e.board is board]
            self.assert_sorted(board, entries)

    def test_first_starts(self):
        """Daemons that start at once on an empty database migrate it once."""
        url, upgrade, upgrades = postgres().new_database(), migrations.upgrade, []
        self.patch(migrations, "upgrade", lambda connection: upgrades.append(upgrade(connection)))
        for database in self.threads.map(self.open, [url] * DAEMONS):
            self.assertIsNone(database.transact(accounts.find, "ann", NOW))
        self.assertEqual(len(upgrades), 1)

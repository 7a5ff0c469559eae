"""Admins' requests, deletion, draining and purging, in simulated time."""

import json
from base64 import b64decode

from sqlalchemy import func, select
from twisted.internet.defer import Deferred
from twisted.trial.unittest import SynchronousTestCase

from linbound.server.matches.draining import LINGER_SECONDS
from linbound.store import authority, batches, deletion, ranks, schema
from linbound.store.authority import HOST
from linbound.store.errors import StoreError
from linbound.store.export import _queries
from linbound.store.people import Person
from linbound.store.tickets import DAY
from linbound.wire.codes import DEFAULT_GAME, CloseReason, Code, Status
from linbound.wire.community_events import Role
from tests.server.support import trade_shots
from tests.support.world import EPOCH, PASSWORD, World, logged_in

ACTIONS = ("add-user", "reset-password", "export", "delete", "drain", "cancel-drain")


class AdminTestCase(SynchronousTestCase):
    def setUp(self):
        self.world = World(self, "battle.pace=0")
        self.server = self.world.server
        self.boss = self.staff("boss", Role.ADMIN)
        self.ann, self.bob = self.world.guests("ann", "bob")

    def staff(self, login, role):
        self.world.register(login)
        self.world.database.transact(authority.grant, HOST, login, role, EPOCH)
        return self.world.player(login)

    def count(self, table):
        query = select(func.count()).select_from(schema.metadata.tables[table])
        return self.world.database.transact(lambda connection: connection.scalar(query))

    def delete(self, login):
        self.boss.do(Code.ADMINISTER, "delete", login)


class RequestTests(AdminTestCase):
    def test_only_admins(self):
        """Players, moderators and former admins get a refusal and nothing else."""
        former = self.staff("former", Role.ADMIN)
        Deferred.fromCoroutine(self.server.moderation.grant(HOST, "former", Role.PLAYER))
        self.world.settle()
        clients = self.ann, self.staff("mod", Role.MODERATOR), former
        entries = self.count("audit_log")
        requests = [(Code.ADMINISTER, action, "bob", PASSWORD) for action in ACTIONS]
        for request in (Code.OVERVIEW,), (Code.ONLINE,), *requests:
            for client in clients:
                self.assertEqual(client.request(*request).codes, [Status.FORBIDDEN])
            self.assertIn("Log in first.", self.world.connect().request(*request).fields)
        self.assertEqual((self.count("audit_log"), self.server.matches.draining), (entries, False))

    def test_equals(self):
        """An admin can neither act on another admin nor see that one's address."""
        self.staff("peer", Role.ADMIN)
        for action in "reset-password", "export", "delete":
            answer = self.boss.request(Code.ADMINISTER, action, "peer", PASSWORD)
            self.assertEqual(answer.codes, [Status.FORBIDDEN])
        rows = self.boss.do(Code.ONLINE).only(Code.ONLINE)
        self.assertEqual([row.fields[0] for row in rows if not row.fields[-1]], ["peer"])

    def test_overview(self):
        """The overview counts players, connections, rooms and matches."""
        self.world.match(self.ann, self.bob)
        self.assertEqual(self.boss.do(Code.OVERVIEW).fields[:5], ["3", "3", "1", "1", "0"])

    def test_pages(self):
        """Those online come twenty to a page."""
        self.world.guests(*(f"guest{letter}" for letter in "abcdefghjknpqrstuvwxyz"))
        sizes = [len(self.boss.do(Code.ONLINE, page).only(Code.ONLINE)) for page in range(3)]
        self.assertEqual(sizes, [20, 5, 0])
        self.assertEqual(len(self.boss.do(Code.ONLINE, 1, "GUEST").only(Code.ONLINE)), 2)

    def test_export(self):
        """An export has the account's records, but no secret, and not who reported it."""
        cat = self.world.player("cat")
        cat.do(Code.CHAT, "", "hello", to="SERVER")
        self.ann.do(Code.REPORT, "cat", "rude")
        cat.do(Code.REPORT, "bob", "slow")
        cat.do(Code.ADD_FRIEND, "bob")
        cat.do(Code.CREATE_GUILD, "Owls")
        self.world.match(cat, self.bob)
        trade_shots(self.world, cat, self.bob)
        self.bob.do(Code.LEAVE_ROOM)
        rows = self.boss.do(Code.ADMINISTER, "export", "cat").only(Code.ADMINISTER)
        text = b64decode("".join(row.fields[0] for row in rows)).decode()
        document = json.loads(text)
        for section, field, value in [
            ("reported_chat", "text", "hello"),
            ("reports_about", "reason", "rude"),
            ("reports_filed", "login", "bob"),
            ("contacts", "relation", "outgoing"),
            ("guild", "guild", "Owls"),
            ("matches", "won", True),
            ("statistics", "wins", 1),
        ]:
            self.assertEqual([row[field] for row in document[section]], [value])
        # The row without a login counts walkovers.
        self.assertEqual({row["login"] for row in document["rivalries"]}, {None, "bob"})
        self.assertEqual([list(ticket) for ticket in document["tickets"]], [["expires_at"]])
        for hidden in "argon2", '"ann"':
            self.assertNotIn(hidden, text)

    def test_export_of_a_reused_name(self):
        """An export has nothing of a deleted account that had the same name."""
        self.boss.do(Code.MUTE, "account", "ann", 0, "the first ann's secret")
        self.delete("ann")
        self.world.advance(1)
        self.world.guests("ann")
        rows = self.boss.do(Code.ADMINISTER, "export", "ann").only(Code.ADMINISTER)
        document = json.loads(b64decode("".join(row.fields[0] for row in rows)))
        self.assertEqual([entry["action"] for entry in document["audit_log"]], ["export"])

    def test_export_covers_the_schema(self):
        """The export reads every table that refers to an account."""
        sql = " ".join(map(str, _queries(Person(1, "ann", 0, False)).values()))
        tables = [each for each in schema.metadata.tables.values() if "account_id" in each.c]
        unread = [table.name for table in tables if f"{table.name}.account_id" not in sql]
        self.assertEqual(unread, ["staff"])  # The role is given with the account.


class DeletionTests(AdminTestCase):
    def assert_paid(self, client):
        self.assertIn(Code.RESULTS, client.take().codes)
        self.assertEqual(self.world.account(client.login).wins, 1)
        self.assertEqual((len(self.server.matches), self.count("replays")), (0, 1))

    def test_in_a_match(self):
        """An account deleted in a match deserts, and its opponent is paid."""
        self.world.match(self.ann, self.bob)
        self.delete("bob")
        self.assertEqual((self.bob.closed, self.world.account("bob")), ("kicked", None))
        self.assert_paid(self.ann)

    def test_kept_seat(self):
        """The seat that is kept for a deleted account is given up."""
        self.world.match(self.ann, self.bob)
        self.server.manager.close(logged_in(self.server)["bob"].connection, CloseReason.IDLE)
        self.delete("bob")
        self.assert_paid(self.ann)

    def test_result_waiting(self):
        """A result that was waiting for the store is recorded for the others."""
        self.world.match(self.ann, self.bob)
        self.world.store.error = StoreError("down")
        self.bob.do(Code.LEAVE_ROOM)
        self.world.store.error = None
        self.delete("bob")
        self.world.advance(3)
        self.assert_paid(self.ann)

    def test_alone(self):
        """A match of a deleted account against a computer leaves nothing behind."""
        self.ann.do(Code.QUICK_MATCH, "computer")
        self.delete("ann")
        self.assertEqual((len(self.server.matches), len(self.server.rooms)), (0, 0))
        self.assertEqual(self.count("matches"), 0)

    def test_history(self):
        """A match stays while any of its players does, and the leaderboard shrinks."""
        self.world.match(self.ann, self.bob)
        self.bob.do(Code.LEAVE_ROOM)
        for login, left in ("bob", 1), ("ann", 0):
            self.delete(login)
            ranked = self.world.database.transact(ranks.size, DEFAULT_GAME, ranks.Board.POINTS)
            self.assertEqual((self.count("matches"), self.count("replays"), ranked), (left,) * 3)

    def test_ties(self):
        """Friends and the guild are told, the guild gets a leader, and reports go."""
        self.ann.do(Code.ADD_FRIEND, "bob")
        self.bob.do(Code.ADD_FRIEND, "ann")
        self.ann.do(Code.CREATE_GUILD, "Owls")
        self.ann.do(Code.GUILD_INVITE, "bob")
        self.bob.do(Code.JOIN_GUILD, "Owls")
        self.bob.do(Code.REPORT, "ann", "rude")
        self.delete("ann")
        self.assertEqual(
            self.bob.take().lines[-3:],
            ["FRIENDS ann|none||0|", "JOIN_GUILD Owls|ann|left", "JOIN_GUILD Owls|bob|leads"],
        )
        self.assertEqual((self.count("reports"), logged_in(self.server)["bob"].friends), (0, set()))
        self.delete("bob")
        self.assertEqual(self.count("guilds"), 0)


class DrainTests(AdminTestCase):
    def setUp(self):
        super().setUp()
        self.exits = []
        self.server.drain.on_over.connect(lambda: self.exits.append(True))

    def has_exited(self, after=LINGER_SECONDS):
        self.world.advance(after)
        return bool(self.exits)

    def test_deadline(self):
        self.world.match(*self.world.guests("one", "two"))
        self.boss.do(Code.ADMINISTER, "drain", "", "", 10)
        self.assertEqual([self.has_exited(9), self.has_exited(1)], [False, True])

    def test_called_off(self):
        one, two = self.world.guests("one", "two")
        self.boss.do(Code.ADMINISTER, "drain", "", "", 10)
        self.boss.do(Code.ADMINISTER, "cancel-drain")
        self.assertIn("called off", one.take().lines[-1])
        self.world.match(one, two)
        self.assertFalse(self.has_exited(20))

    def test_idle(self):
        """With no match under way a drain is over at once, and empties the queue."""
        self.ann.do(Code.QUICK_MATCH, "join")
        self.boss.do(Code.ADMINISTER, "drain")
        self.assertTrue(self.has_exited())
        self.assertEqual((len(self.server.quick_match), self.ann.take().codes), (0, [Code.NOTICE]))
        self.assertEqual(self.bob.request(Code.QUICK_MATCH, "join").code, Status.BUSY)

    def test_store_down(self):
        """A drain waits for a result that the store cannot take yet, though its room has gone."""
        self.world.match(self.ann, self.bob)
        self.boss.do(Code.ADMINISTER, "drain")
        self.world.store.error = StoreError("down")
        for client in self.bob, self.ann:
            client.do(Code.LEAVE_ROOM)
        self.world.advance(10)
        self.assertEqual((len(self.server.rooms), self.has_exited()), (0, False))
        self.world.store.error = None
        self.world.advance(3)
        self.assertEqual((self.count("matches"), self.has_exited()), (1, True))


class PurgeTests(AdminTestCase):
    def purge_on_day(self, day):
        self.world.wall_offset = day * DAY
        return Deferred.fromCoroutine(self.server.moderation.purge(30))

    def test_guests(self):
        """A guest is deleted only once no ticket can bring it back; a full account never is."""
        self.patch(deletion, "GUESTS_AT_ONCE", 1)
        self.world.guest("cat")
        self.world.wall_offset = 300 * DAY
        self.world.return_of(self.ann)
        for day, accounts in (364, 4), (368, 2), (664, 2), (668, 1):
            self.successResultOf(self.purge_on_day(day))
            self.assertEqual(self.count("accounts"), accounts)
        self.assertIsNotNone(self.world.account("boss"))

    def test_batches(self):
        """Each transaction deletes one batch, until nothing old is left."""
        self.patch(batches, "SIZE", 2)
        self.world.store.hold()
        purging = self.purge_on_day(366)
        self.world.store.step()
        self.assertEqual(self.count("tickets"), 1)
        self.world.store.release()
        self.successResultOf(purging)
        self.assertEqual((self.count("tickets"), self.count("sightings")), (0, 0))

    def test_store_down(self):
        """A purge that fails says so."""
        self.world.store.error = StoreError("down")
        self.successResultOf(self.purge_on_day(1))
        self.assertIn("Could not delete what has expired: down", self.world.log)

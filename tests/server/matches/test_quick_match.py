"""The queue for quick matches."""

from dataclasses import replace

from linbound.store.accounts import GameRecord
from linbound.store.identity.rating import Skill
from linbound.wire.codes import DEFAULT_GAME, Code, Status
from tests.server.support import ServerTestCase
from tests.support.world import logged_in


class QuickMatchTests(ServerTestCase):
    def rated(self, login, rating):
        client = self.world.guest(login)
        player = logged_in(self.world.server)[login]
        record = GameRecord(skill=Skill((rating - 1000) / 40 + 3, 1))
        player.account = replace(player.account, records={DEFAULT_GAME: record})
        self.assertEqual(player.account.rating, rating)
        return client

    def opponents(self, client):
        return {each.fields[0] for each in client.heard.only(Code.SEAT)} - {client.login}

    def test_equals(self):
        """Two of like rating are in a match at once, with the mobiles that they asked for."""
        ann, bob = self.world.guests("ann", "bob")
        self.assertEqual(ann.request(Code.QUICK_MATCH, "join", "duck").codes, [Status.DONE])
        answer = bob.request(Code.QUICK_MATCH, "join")
        self.assertEqual(answer.codes[:3], [Status.DONE, Code.ROOMS, Code.ROOM_SETTINGS])
        self.assertEqual(
            answer.only(Code.SEAT).lines, ["SEAT ann|A|1|duck|duck|", "SEAT bob|B|1|tank|tank|"]
        )
        self.assertEqual(
            ann.take().only(Code.ROOMS, Code.MATCH, Code.TURN).codes,
            [Code.ROOMS, Code.MATCH, Code.TURN],
        )
        self.assertEqual(len(self.world.server.quick_match), 0)

    def test_nearest(self):
        """Of two who would do, the nearer in rating is chosen."""
        ann, bob, cat = self.rated("ann", 1000), self.rated("bob", 1150), self.rated("cat", 1090)
        for client in ann, bob, cat:
            client.do(Code.QUICK_MATCH, "join")
        self.assertEqual((self.opponents(cat), self.opponents(ann)), ({"bob"}, set()))

    def test_window_widens(self):
        """Players 300 apart meet after eight seconds, and those far apart not yet."""
        ann, bob, cat = self.rated("ann", 1000), self.rated("bob", 1300), self.rated("cat", 2500)
        for client in ann, bob, cat:
            client.do(Code.QUICK_MATCH, "join")
        self.world.advance(7.5)
        self.assertEqual(self.opponents(ann), set())
        self.world.advance(1)
        self.assertEqual((self.opponents(ann), self.opponents(cat)), ({"bob"}, set()))

    def test_blocks(self):
        """Two of whom either blocks the other never meet, until the block ends."""
        for blocker, blocked in ("ann", "bob"), ("bob", "ann"):
            clients = dict(zip(("ann", "bob"), self.rebuild().guests("ann", "bob"), strict=True))
            clients[blocker].do(Code.BLOCK, blocked)
            for client in clients.values():
                client.do(Code.QUICK_MATCH, "join")
            self.world.advance(20)
            self.assertEqual(self.opponents(clients[blocker]), set())
            clients[blocker].do(Code.BLOCK, blocked, 0)
            self.world.advance(1)
            self.assertEqual(self.opponents(clients[blocker]), {blocked})

    def test_past_a_block(self):
        """A blocked player between two others in rating does not keep them apart."""
        ann, bob, cat = self.rated("ann", 1000), self.rated("bob", 1100), self.rated("cat", 1200)
        for client in ann, cat:
            client.do(Code.BLOCK, "bob")
        for client in ann, bob, cat:
            client.do(Code.QUICK_MATCH, "join")
        self.world.advance(5)
        self.assertEqual((self.opponents(ann), self.opponents(bob)), ({"cat"}, set()))

    def test_queue_stays_short(self):
        """However many arrive, no two within the first window are left waiting."""
        for index in range(60):
            self.rated(f"p{index}", 1000 + index * 137 % 500).do(Code.QUICK_MATCH, "join")
            self.assertLessEqual(len(self.world.server.quick_match), 5)

    def test_offer(self):
        """A computer is offered once, after the set wait, and accepting it leaves the queue."""
        ann = self.rebuild("battle.computer_offer_seconds=4").guest("ann")
        ann.do(Code.QUICK_MATCH, "join")
        ann.do(Code.QUICK_MATCH, "join")
        self.world.advance(3.5)
        self.assertEqual(ann.take(), [])
        self.world.advance(10)
        self.assertEqual(ann.take().lines, ["QUICK_MATCH normal"])
        self.assertIn(Code.MATCH, ann.request(Code.QUICK_MATCH, "computer").codes)
        self.assertEqual(len(self.world.server.quick_match), 0)

    def test_play_now(self):
        """One request starts a match against a computer of the strength asked for."""
        answer = self.world.guest("ann").request(Code.QUICK_MATCH, "computer", "", "hard")
        self.assertEqual([each.fields[-1] for each in answer.only(Code.SEAT)], ["", "hard"])
        self.assertEqual(
            answer.only(Status.DONE, Code.ROOMS, Code.MATCH, Code.TURN).codes,
            [Status.DONE, Code.ROOMS, Code.MATCH, Code.TURN],
        )

    def test_leaving(self):
        """Leaving the queue, entering a room, logging out and being replaced each end the wait."""
        ways = [
            lambda ann: ann.do(Code.QUICK_MATCH, "leave"),
            lambda ann: ann.do(Code.CREATE_ROOM, "room"),
            lambda ann: ann.do(Code.LOGOUT),
            lambda ann: self.world.return_of(ann),
        ]
        for leave in ways:
            ann, bob = self.rebuild().guests("ann", "bob")
            ann.do(Code.QUICK_MATCH, "join")
            leave(ann)
            self.assertEqual(bob.request(Code.QUICK_MATCH, "join").codes, [Status.DONE])

    def test_refusals(self):
        """A bad field, or a seat in a room, gets 7; a server that is stopping says 5."""
        ann, bob = self.world.guests("ann", "bob")
        for fields in ("x",), ("join", "x"), ("computer", "", "x"):
            self.assert_refused(ann.request(Code.QUICK_MATCH, *fields), Status.INVALID)
        self.world.room(bob)
        self.assert_refused(bob.request(Code.QUICK_MATCH, "join"), Status.INVALID)
        self.world.server.wind_down()
        self.assert_refused(ann.request(Code.QUICK_MATCH, "computer"), Status.BUSY)

"""What a match pays, by how it was played and how it ended."""

from linbound.game.match import ENOUGH_MOVES
from linbound.store import accounts
from linbound.store.errors import StoreError
from linbound.store.rivalries import PAID_WINS
from linbound.wire.codes import Code
from tests.server.support import ServerTestCase, next_to_play, trade_shots

NOTHING = 0, 1000, None


class ResultTestCase(ServerTestCase):
    overrides = ("battle.pace=0",)

    def progress(self, client):
        account = self.world.account(client.login)
        return account.gold, account.points, account.skill

    def rating(self, client):
        return self.world.account(client.login).rating

    def play_out(self, moves):
        """Let each client make its move on every turn. With None its time runs out."""
        watcher = next(iter(moves))
        ended, answered = len(watcher.heard.only(Code.RESULTS)), {}
        for client in moves:
            answered[client] = client.heard.only(Code.RESULTS) and client.prompt
        while len(watcher.heard.only(Code.RESULTS)) == ended:
            self.world.advance(0.5)
            for client, move in moves.items():
                if move and client.prompt and client.prompt != answered[client]:
                    answered[client] = client.prompt
                    client.request(*move, response=client.prompt)


class GivenAwayTests(ResultTestCase):
    def assert_given_away(self, winner, loser):
        self.assertEqual(self.world.account(winner.login).wins, 1)
        self.assertEqual(self.progress(winner), NOTHING)
        self.assertEqual(winner.heard.only(Code.RESULTS)[0].fields[4::6], ["0", "0"])
        self.assertEqual(self.progress(loser)[0], 0)
        self.assertLess(self.rating(loser), 1000)

    def test_twenty_guests(self):
        """Guests who leave at once, or after token shots, bring nothing, and each of them loses."""
        ann = self.world.guest("ann")
        for index, letter in enumerate("abcdefghjkmnpqrstuvw"):
            guest = self.world.guest(f"guest{letter}")
            self.world.match(ann, guest)
            trade_shots(self.world, ann, guest, each=index % (ENOUGH_MOVES - 1))
            guest.do(Code.LEAVE_ROOM)
            ann.do(Code.LEAVE_ROOM)
            self.assertLess(self.rating(guest), 1000)
        self.assertEqual((self.progress(ann), self.world.account("ann").wins), (NOTHING, 20))

    def test_twenty_guests_who_fire(self):
        """Guests who fire three shots and leave pay only five times between them."""
        ann, progress = self.world.guest("ann"), []
        for letter in "abcdefghjkmnpqrstuvw":
            guest = self.world.guest(f"guest{letter}")
            self.world.match(ann, guest)
            trade_shots(self.world, ann, guest)
            guest.do(Code.LEAVE_ROOM)
            ann.do(Code.LEAVE_ROOM)
            progress.append(self.progress(ann))
        self.assertEqual(progress[-1], progress[PAID_WINS - 1])
        self.assertEqual(progress[-1][0], 100 * PAID_WINS)

    def test_skips(self):
        """Skipping is no move, however long it goes on."""
        ann, bob = self.duel()
        for _ in range(5 * ENOUGH_MOVES):
            client = next_to_play(self.world, ann, bob)
            client.do(
                *(Code.SHOT, 1000, 60) if client is ann else [Code.SKIP], response=client.prompt
            )
        bob.do(Code.LEAVE_ROOM)
        self.assert_given_away(ann, bob)

    def test_time_runs_out(self):
        """An opponent who lets every turn time out brings nothing."""
        ann, bob = self.duel()
        self.play_out({ann: (Code.SHOT, 1000, 60), bob: None})
        self.assert_given_away(ann, bob)

    def test_cliff(self):
        """Walking off the map brings the opponent nothing, and is no way to dodge a loss."""
        bob, ann = self.duel()
        while not ann.heard.only(Code.RESULTS):
            if next_to_play(self.world, ann, bob) is ann:
                ann.do(Code.SHOT, 1000, 60, response=ann.prompt)
            else:
                bob.do(Code.POSITION, -1000)
                bob.request(Code.SKIP, response=bob.prompt)
        self.assert_given_away(ann, bob)

    def test_desertion_of_a_real_match(self):
        """Once both have played, the one who stays is paid in full."""
        ann, bob = self.played_duel()
        bob.do(Code.LEAVE_ROOM)
        self.assertEqual(self.progress(ann)[:2], (100, 1002))
        self.assertGreater(self.rating(ann), 1000)
        self.assertLess(self.rating(bob), 1000)

    def test_connection_lost_in_a_real_match(self):
        """The same holds if the opponent falls silent."""
        ann, bob = self.played_duel()
        self.play_out({ann: (Code.SHOT, 1000, 60), bob: None})
        self.assertEqual(self.progress(ann)[:2], (100, 1002))

    def test_carried_by_computers(self):
        """One who only skips earns nothing when computer team-mates win."""
        ann = self.world.guest("ann")
        self.world.room(ann)
        for strength, team in ("hard", "A"), ("easy", "B"), ("easy", "B"):
            ann.do(Code.ADD_COMPUTER, strength, team)
        ann.do(Code.MATCH, "start")
        self.play_out({ann: [Code.SKIP]})
        self.assertEqual((self.world.account("ann").wins, self.progress(ann)), (1, NOTHING))


class DeletionTests(ResultTestCase):
    """Each winner of one match has lost another before, so no two players are alike."""

    def win(self, names, deleted, while_waiting):
        """Let team B leave a match, and return how team A ends up."""
        clients = self.rebuild().guests(*names)
        for losers in clients[::2], clients[1::2]:
            self.world.match(*clients)
            trade_shots(self.world, *clients)
            last = losers[0] is clients[1]
            if last and not while_waiting:
                self.delete(deleted)
            self.world.store.error = StoreError("the disk is full")
            for client in losers:
                client.do(Code.LEAVE_ROOM)
            if last and while_waiting:
                self.delete(deleted)
            self.world.store.error = None
            self.world.advance(3)
            for client in clients:
                if client not in losers:
                    self.assertIn(Code.RESULTS, client.take().codes)
                    client.do(Code.LEAVE_ROOM)
        return {each.login: self.progress(each) for each in clients if each.login not in deleted}

    def delete(self, logins):
        for login in logins:
            self.world.database.transact(accounts.delete, self.world.account(login).id)

    def assert_no_difference(self, names, *cases):
        usual = self.win(names, [], while_waiting=False)
        for deleted in cases:
            for while_waiting in False, True:
                expected = {login: usual[login] for login in names if login not in deleted}
                self.assertEqual(self.win(names, deleted, while_waiting), expected)

    def test_duel(self):
        """The other gains or loses the same if the loser or the winner is deleted, or both."""
        self.assert_no_difference(["ann", "bob"], ["bob"], ["ann"], ["ann", "bob"])

    def test_teams(self):
        """The rest gain and lose the same if a team-mate, an opponent or a team is deleted."""
        self.assert_no_difference(["ann", "bob", "cat", "dan"], ["cat"], ["bob"], ["bob", "dan"])

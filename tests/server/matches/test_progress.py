from linbound.game import Outcome
from linbound.store import accounts
from linbound.store.identity.levels import MAX_LEVEL, points_for, progress_in_level
from linbound.store.identity.names import prepare_name
from linbound.store.rivalries import PAID_WINS
from linbound.wire.codes import Code, Status
from linbound.wire.event import decode_event
from tests.server.support import LONG_NAMES, ServerTestCase, trade_shots
from tests.store.support import NOW, beat, outcome, play


class ProgressTests(ServerTestCase):
    def setUp(self):
        super().setUp()
        self.client = self.world.guest("me")
        self.me, self.db = self.world.account("me"), self.world.database

    def create(self, login):
        return self.db.transact(accounts.create, prepare_name(login), None, NOW)

    def rows(self, code, *fields):
        return [decode_event(row) for row in self.client.do(code, *fields).only(code)]

    def test_newcomer(self):
        """Someone who never played has zeros, no history and no rank."""
        career = "STATISTICS career|me|0|1000|0|10|1000|0|0|0|0|0|0|0|0|0"
        self.assertEqual(self.client.do(Code.STATISTICS).lines, [career, "DONE"])
        self.assertEqual(self.rows(Code.HISTORY) + self.rows(Code.LEADERBOARD), [])
        self.assertEqual(self.client.do(Code.RANK).lines, ["RANK me|rating|0|1000|0|0|0"])

    def test_statistics(self):
        """Anyone's totals can be read, overall and by mobile, the most played first."""
        bob = self.create("Bob")
        for mobile, won in ("duck", True), ("tank", False), ("tank", True):
            figures = {"kills": 1, "shots": 4, "hits": 3}
            play(self.db, outcome(bob, "A", won, points=5, figures=figures, role=mobile))
        self.assertEqual(
            self.client.do(Code.STATISTICS, "BOB").lines[:-1],
            [
                "STATISTICS career|Bob|1|1015|5|7|1000|1|3|2|0|900|3|0|12|9",
                "STATISTICS mobile|tank|2|1|0|600|2|0|8|6",
                "STATISTICS mobile|duck|1|1|0|300|1|0|4|3",
            ],
        )

    def test_ends_of_the_levels(self):
        """Below level 0 the way to level 1 is longer, and at the top there is no way on."""
        self.assertEqual(progress_in_level(990), (0, 20))
        self.assertEqual(progress_in_level(points_for(MAX_LEVEL) + 3), (3, 0))

    def test_history(self):
        """History is paged, newest first, and says who played and what was really paid."""
        bob = self.create("bob")
        for minute in range(23):
            beat(self.db, self.me, bob, at=NOW + minute)
        rows = [row for page in range(3) for row in self.rows(Code.HISTORY, "", page)]
        self.assertEqual([row.finished_at - NOW for row in rows], list(range(22, -1, -1)))
        self.assertEqual(rows[0].players, (("me", "A", 1, 300, 0), ("bob", "B", 0, 300, 0)))
        paid = [(row.gold, row.paid_percent, row.rated) for row in (rows[0], rows[-1])]
        self.assertEqual(paid, [(0, 0, False), (100, 100, True)])
        self.assertEqual(1000 + sum(row.rating for row in rows), self.world.account("me").rating)

    def test_fullest_match(self):
        """A match of eight with the longest names fits in a row, computers included."""
        players = [outcome(self.create(name), "A", True) for name in LONG_NAMES[:7]]
        play(
            self.db,
            *players,
            computers=(Outcome(LONG_NAMES[7], "B", False, figures={"damage": 9}),),
        )
        [row] = self.rows(Code.HISTORY, LONG_NAMES[0])
        self.assertEqual([each.computer for each in row.players], [False] * 7 + [True])

    def test_leaderboards(self):
        """Ties share a rank across pages, and a rank names the page that has the player."""
        for letter in "abcdefghijkopqstuvwxyz":
            beat(self.db, self.me, self.create(f"p{letter}"))
        pages = [self.rows(Code.LEADERBOARD, "points", page) for page in (0, 1, 2**32)]
        self.assertEqual(
            [[row.rank for row in page] for page in pages], [[1] + [2] * 19, [2] * 3, []]
        )
        self.assertEqual(pages[1][-1].login, "pz")
        answer = self.client.do(Code.RANK, "points", "pz")
        self.assertEqual(answer.lines, ["RANK pz|points|2|1001|1|23|2"])
        ratings = [row.rating for row in self.rows(Code.LEADERBOARD)]
        self.assertEqual(ratings, sorted(ratings, reverse=True))

    def test_refusals(self):
        """An unknown login gets 4, and an unknown board 7."""
        for request in (Code.STATISTICS, "nobody"), (Code.HISTORY, "a b"), (Code.RANK, "", "x\0"):
            self.assert_refused(self.client.request(*request), Status.NOT_FOUND)
        self.assert_refused(self.client.request(Code.LEADERBOARD, "gold"), Status.INVALID)

    def test_results_show_what_was_paid(self):
        """After too many wins over one account, the 150 shows that nothing was gained."""
        bob, gains = self.world.guest("bob"), []
        for _ in range(PAID_WINS + 1):
            self.world.match(self.client, bob)
            trade_shots(self.world, self.client, bob)
            bob.do(Code.LEAVE_ROOM)
            self.world.advance(10)
            results = decode_event(self.client.heard.only(Code.RESULTS)[-1]).values()
            gains.append(results[results.index("me") + 4])
            self.client.do(Code.LEAVE_ROOM)
        self.assertEqual([gain > 0 for gain in gains], [True] * PAID_WINS + [False])
        self.assertEqual(sum(gains), self.world.account("me").gold)

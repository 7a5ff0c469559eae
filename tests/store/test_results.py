from dataclasses import replace

from linbound.store import results, schema
from linbound.store.errors import StoreError
from linbound.store.results import FinishedMatch, Outcome, Payout
from tests.store.support import NOW, StoreTestCase


class ResultTests(StoreTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob = self.create("ann"), self.create("bob")
        self.win = Outcome(self.bob.id, "B", True, 900, 100, 2)
        self.loss = Outcome(self.ann.id, "A", False, 40, 10, 1)

    def record(self, match_id, *players):
        match = FinishedMatch(match_id, "hills", "solo", NOW, players)
        return self.db.transact(results.record, match)

    def test_paid(self):
        """Payouts come in the players' order, with the accounts as now stored."""
        bob = replace(self.bob, gold=100, points=1002, wins=1, games=1)
        ann = replace(self.ann, gold=10, points=1001, games=1)
        self.assertEqual(
            self.record("m", self.win, self.loss),
            [Payout(bob.id, 100, 2, bob), Payout(ann.id, 10, 1, ann)],
        )
        self.assertEqual((self.find("bob"), self.find("ann")), (bob, ann))

    def test_floor(self):
        """A penalty takes only what the account has, and the payout says how much."""
        self.record("first", self.win, self.loss)
        _, payout = self.record("second", self.win, replace(self.loss, gold=-100, points=-5000))
        self.assertEqual((payout.gold, payout.points), (-10, -1001))
        self.assertEqual(self.find("ann"), replace(self.ann, gold=0, points=0, games=2))

    def test_once(self):
        """Recording a match again changes nothing and returns the same payouts."""
        players = self.win, replace(self.loss, gold=-100)
        first = self.record("m", *players)
        self.assertEqual(self.record("m", *players), first)
        self.assertEqual(self.find("bob"), first[0].account)
        self.assertEqual((self.count(schema.matches), self.count(schema.match_players)), (1, 2))

    def test_unknown_account(self):
        """A match with an unknown or repeated account pays nobody."""
        for other in replace(self.loss, account_id=99), self.win:
            self.assertRaises(StoreError, self.record, "m", self.win, other)
        self.assertEqual((self.find("bob"), self.count(schema.matches)), (self.bob, 0))

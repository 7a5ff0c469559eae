import json
from dataclasses import replace

from linbound.game import Outcome
from linbound.game.match import ENOUGH_MOVES
from linbound.store import accounts, careers, deletion, export, results, schema
from linbound.store.authority import HOST
from linbound.store.errors import StoreError
from linbound.store.ranks import Board
from linbound.store.rivalries import PAID_WINS
from linbound.store.tickets import DAY
from linbound.wire.codes import DEFAULT_GAME
from tests.store.support import NOW, OnPostgres, StoreTestCase, beat, finished, outcome, play

ROBOT = Outcome("robot", "B", False)


class ResultTests(StoreTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob = self.create("ann"), self.create("bob")
        self.win = outcome(self.bob, "B", True, 100, 2)
        self.loss = outcome(self.ann, "A", False, 10, 1)

    def record(self, match_id, *players):
        return self.db.transact(results.record, finished(match_id, *players))

    def test_paid(self):
        """Payouts come in the players' order, with the accounts as now stored."""
        payouts = self.record("m", self.win, self.loss)
        bob, ann = self.find("bob"), self.find("ann")
        self.assertEqual(
            [(each.gold, each.points, each.account) for each in payouts],
            [(100, 2, bob), (10, 1, ann)],
        )
        self.assertEqual((bob.gold, bob.points, bob.wins, bob.games), (100, 1002, 1, 1))
        self.assertEqual((ann.gold, ann.points, ann.wins, ann.games), (10, 1001, 0, 1))

    def test_floor(self):
        """A penalty takes only what the account has, and the payout says how much."""
        self.record("first", self.win, self.loss)
        _, payout = self.record("second", self.win, outcome(self.ann, "A", False, -100, -5000))
        self.assertEqual((payout.gold, payout.points), (-10, -1001))
        ann = self.find("ann")
        self.assertEqual((ann.gold, ann.points, ann.games), (0, 0, 2))

    def test_once(self):
        """Recording a match again changes nothing and returns the same payouts."""
        players = self.win, outcome(self.ann, "A", False, -100, 1)
        first = self.record("m", *players)
        self.assertEqual(self.record("m", *players), first)
        self.assertEqual(self.find("bob"), first[0].account)
        self.assertEqual((self.count(schema.matches), self.count(schema.match_players)), (1, 2))

    def test_repeated_account(self):
        """A match that names an account twice pays nobody."""
        self.assertRaises(StoreError, self.record, "m", self.win, self.win)
        self.assertEqual((self.find("bob"), self.count(schema.matches)), (self.bob, 0))


class FourPlayers(StoreTestCase):
    def setUp(self):
        super().setUp()
        self.ann, self.bob, self.cy, self.di = map(self.create, ("ann", "bob", "cy", "di"))


class RatingTests(FourPlayers):
    def test_duel(self):
        """The winner's rating rises and the loser's falls, by what the payouts say."""
        won, lost = beat(self.db, self.ann, self.bob)
        self.assertGreater(won.rating, 0)
        self.assertLess(lost.rating, 0)
        self.assertEqual(self.find("ann").rating, 1000 + won.rating)
        self.assertEqual(self.find("bob").rating, 1000 + lost.rating)

    def test_upset(self):
        """Beating a stronger player earns more than beating a weaker one."""
        beat(self.db, self.ann, self.bob)
        upset, expected = beat(self.db, self.cy, self.ann), beat(self.db, self.di, self.bob)
        self.assertGreater(upset[0].rating, expected[0].rating)

    def test_computers(self):
        """A match with a computer in it pays, but rates nobody."""
        payouts = beat(self.db, self.ann, self.bob, computers=(ROBOT,))
        self.assertEqual([(each.gold, each.rating) for each in payouts], [(100, None), (10, None)])
        self.assertIsNone(self.find("ann").skill)

    def test_deserter(self):
        """A deserter loses, though the team wins."""
        stayed, left, *_ = play(
            self.db,
            outcome(self.ann, "A", True),
            outcome(self.bob, "A", True, deserted=True),
            outcome(self.cy, "B", False),
            outcome(self.di, "B", False),
        )
        self.assertEqual((stayed.rating > 0, stayed.account.wins), (True, 1))
        self.assertEqual((left.rating < 0, left.account.wins), (True, 0))

    def test_nobody_wins(self):
        """When all lose, no rating moves."""
        payouts = play(self.db, outcome(self.ann, "A", False), outcome(self.bob, "B", False))
        self.assertEqual([each.rating for each in payouts], [0, 0])


class RepeatedWinTests(FourPlayers):
    def setUp(self):
        super().setUp()
        self.paid = [beat(self.db, self.ann, self.bob)[0].gold for _ in range(PAID_WINS)]

    def test_stops_paying(self):
        """One win too many brings neither side gold, points or rating, but is counted."""
        self.assertEqual(self.paid, [100] * PAID_WINS)
        ann, bob = self.find("ann"), self.find("bob")
        payouts = beat(self.db, ann, bob)
        self.assertEqual([(each.gold, each.points) for each in payouts], [(0, 0), (0, 0)])
        for before, won in (ann, 1), (bob, 0):
            record = before.records[DEFAULT_GAME]._replace(
                games=before.games + 1, wins=before.wins + won
            )
            self.assertEqual(self.find(before.key), replace(before, records={DEFAULT_GAME: record}))

    def test_others_pay(self):
        """The loser's revenge pays, and so does a win over someone else."""
        self.assertEqual(beat(self.db, self.bob, self.ann)[0].gold, 100)
        self.assertEqual(beat(self.db, self.ann, self.cy)[0].gold, 100)

    def test_no_way_round(self):
        """Dying together, or adding a computer, pays nothing either."""
        draw = play(self.db, outcome(self.ann, "A", False), outcome(self.bob, "B", False))
        padded = beat(self.db, self.ann, self.bob, computers=(ROBOT,))
        self.assertEqual([each.gold for each in draw + padded], [0] * 4)

    def test_penalties(self):
        """Penalties are still taken in full."""
        _, lost = play(self.db, outcome(self.ann, "A", True), outcome(self.bob, "B", False, -30))
        self.assertEqual(lost.gold, -30)

    def test_teams(self):
        """In a larger match, each is paid for the share of opponents who are new."""
        seats = zip((self.ann, self.cy, self.bob, self.di), "AABB", strict=True)
        payouts = play(self.db, *(outcome(each, team, team == "A") for each, team in seats))
        self.assertEqual([each.gold for each in payouts], [50, 100, 50, 100])

    def test_next_day(self):
        """A day after the first win, wins pay again and old counts are forgotten."""
        self.assertEqual(beat(self.db, self.ann, self.bob, at=NOW + DAY - 1)[0].gold, 0)
        self.assertEqual(beat(self.db, self.ann, self.bob, at=NOW + DAY)[0].gold, 100)
        beat(self.db, self.ann, self.cy, at=NOW + 2 * DAY)
        self.assertEqual(self.count(schema.progress.rivalries), 1)


class ReallyPlayedTests(FourPlayers):
    def test_loser(self):
        """A win pays if the loser made enough moves, or was beaten while trying."""
        for facts, paid in [
            ({"moves": ENOUGH_MOVES, "passes": 9, "deserted": True}, True),
            ({"moves": ENOUGH_MOVES - 1, "deserted": True}, False),
            ({"moves": ENOUGH_MOVES - 1}, False),
            ({"moves": 1, "beaten": True, "passes": 3, "deserted": True}, True),
            ({"moves": 0, "beaten": True}, True),
            ({"moves": 0, "beaten": True, "passes": 1}, False),
            ({"moves": 0, "beaten": True, "deserted": True}, False),
        ]:
            winner = outcome(self.ann, "A", True)
            won, _ = play(self.db, winner, outcome(self.bob, "B", False, **facts))
            self.assertEqual((won.gold > 0, won.rating is not None), (paid, paid), facts)

    def test_winner(self):
        """A winner with few moves and no kill earns only by having used half of their turns."""
        for moves, passes, paid in (0, 0, 0), (0, 5, 0), (1, 2, 0), (1, 1, 100), (3, 9, 100):
            winner = outcome(self.ann, "A", True, moves=moves, passes=passes)
            self.assertEqual(play(self.db, winner, computers=(ROBOT,))[0].gold, paid)

    def test_one_good_shot(self):
        """A winner who bided their time and then killed an opponent has played."""
        winner = outcome(self.ann, "A", True, moves=1, passes=4, defeated=1)
        self.assertEqual(play(self.db, winner, computers=(ROBOT,))[0].gold, 100)

    def test_losses_stand(self):
        """In a match that was not played, the loser still pays penalties and loses rating."""
        beat(self.db, self.bob, self.cy)
        left = outcome(self.bob, "B", False, -30, moves=0, deserted=True)
        won, lost = play(self.db, outcome(self.ann, "A", True), left)
        self.assertEqual((won.gold, won.points, won.rating, won.paid_percent), (0, 0, None, 0))
        self.assertEqual((lost.gold, lost.rating < 0), (-30, True))

    def test_idle_opponents_add_no_rating(self):
        """Beside one who played, an opponent who left at once neither cuts pay nor adds rating."""
        [duel, _] = beat(self.db, self.create("eve"), self.di)
        left = outcome(self.cy, "B", False, moves=0, deserted=True)
        won, *_ = play(self.db, outcome(self.ann, "A", True), outcome(self.bob, "B", False), left)
        self.assertEqual((won.gold, won.rating), (100, duel.rating))

    def test_idle_opponents_renew_nothing(self):
        """A new account that does not play is no way round the limit on repeated wins."""
        for _ in range(PAID_WINS):
            beat(self.db, self.ann, self.bob)
        left = outcome(self.cy, "B", False, moves=0, deserted=True)
        won, *_ = play(self.db, outcome(self.ann, "A", True), outcome(self.bob, "B", False), left)
        self.assertEqual(won.gold, 0)

    def test_unplayed_uses_up_nothing(self):
        """Matches that were not played do not count as repeated wins."""
        for _ in range(PAID_WINS):
            play(self.db, outcome(self.ann, "A", True), outcome(self.bob, "B", False, moves=0))
        self.assertEqual(beat(self.db, self.ann, self.bob)[0].gold, 100)

    def test_computer_team_mate(self):
        """A computer on one's own side does not stand in for an opponent."""
        left = outcome(self.bob, "A", False, moves=0, deserted=True)
        won, _ = play(self.db, outcome(self.ann, "B", True), left, computers=(ROBOT,))
        self.assertEqual(won.gold, 0)


class WalkoverTests(FourPlayers):
    """Ann meets one new account after another."""

    def setUp(self):
        super().setUp()
        self.names = (f"guest{a}{b}" for a in "abcdefgh" for b in "abcdefgh")

    def meet(self, *opponents, at=NOW, **facts):
        own = outcome(self.ann, "A", **{"won": True, **facts})
        others = [
            outcome(self.create(name), name, **{"won": False, **each})
            for each, name in zip(opponents, self.names, strict=False)
        ]
        return play(self.db, own, *others, at=at)

    def pay(self, *opponents, **facts):
        """Whether each of one match too many brought gold."""
        return [self.meet(*opponents, **facts)[0].gold > 0 for _ in range(PAID_WINS + 1)]

    def test_five_a_day(self):
        """Past five, a walkover raises nothing until the next day, and the loser still loses."""
        left = {"deserted": True}
        self.assertEqual(self.pay(left), [True] * PAID_WINS + [False])
        won, lost = self.meet(left)
        self.assertEqual((won.gold, won.points, won.rating, won.paid_percent), (0, 0, None, 0))
        self.assertLess(lost.rating, 0)
        self.assertEqual(self.meet({"beaten": True, **left})[0].gold, 100)
        self.assertEqual(self.meet(left, at=NOW + DAY)[0].gold, 100)

    def test_real_wins(self):
        """Wins over opponents who were beaten, or who finished behind or level, have no limit."""
        self.assertTrue(all(self.pay({"beaten": True}, {"deserted": True})))
        self.assertTrue(all(self.pay({"place": 2}, place=1)))
        self.assertTrue(all(self.pay({"place": 1}, place=1, won=False)))
        self.assertTrue(all(self.pay({"place": 1, "won": True}, place=2, won=False)))

    def test_place_ahead_of_deserters(self):
        """A place that only deserters are behind is a walkover too."""
        ahead, left = {"place": 1, "won": True}, {"place": 3, "deserted": True}
        self.assertEqual(self.pay(ahead, left, place=2, won=False)[-2:], [True, False])

    def test_idle_victim(self):
        """Beating one who never played does not make another's desertion a real win."""
        idle = {"beaten": True, "moves": 0, "passes": 2}
        self.assertEqual(self.pay(idle, {"deserted": True})[-2:], [True, False])


class GameTests(FourPlayers):
    def nim(self, *places, **facts):
        """Ann, Bob and so on finish a match of Nim in these places."""
        players = [
            outcome(each, each.login, place == 1 < max(places), place=place, **facts)
            for each, place in zip((self.ann, self.bob, self.cy, self.di), places, strict=False)
        ]
        return play(self.db, *players, game="nim")

    def leaders(self, game, board):
        return [each.login for _, each in self.db.transact(careers.leaders, game, board, 0, 9, NOW)]

    def test_kept_apart(self):
        """Another game adds to gold and points, and to none of the default game's records."""
        beat(self.db, self.bob, self.ann)
        before = self.find("ann")
        self.nim(1, 2, 3, points=50)
        ann = self.find("ann")
        self.assertEqual((ann.gold, ann.points), (before.gold + 100, before.points + 50))
        self.assertEqual((ann.wins, ann.games, ann.skill), (0, 1, before.skill))
        self.assertEqual((ann.points_in(DEFAULT_GAME), ann.points_in("nim")), (1001, 1050))
        for board in Board:
            self.assertEqual(self.leaders(DEFAULT_GAME, board), ["bob", "ann"])
            self.assertEqual(self.leaders("nim", board), ["ann", "bob", "cy"])
        for game, won in (DEFAULT_GAME, False), ("nim", True):
            [(played, _)] = self.db.transact(careers.history, ann, game, 0, 9)
            [totals] = self.db.transact(careers.totals, ann, game)
            self.assertEqual((played.won, totals.wins, totals.games), (won, won, 1))

    def test_figures(self):
        """A career adds up whatever figures a game gives, for each role."""
        for role, figures in ("x", {"taken": 2}), ("x", {"taken": 3, "left": -1}), ("o", {}):
            self.nim(1, 2, role=role, figures=figures)
        self.assertEqual(
            self.db.transact(careers.totals, self.ann, "nim"),
            [
                ("x", 2, 2, 0, {"damage": 600, "taken": 5, "left": -1}),
                ("o", 1, 1, 0, {"damage": 300}),
            ],
        )

    def test_places(self):
        """Sixteen players are rated in the order of their places, and ties alike."""
        places = [1, 2, 2, *range(4, 17)]
        players = [
            outcome(self.create(f"p{letter}{letter}"), letter, place == 1, place=place)
            for letter, place in zip("abcdefghijkmnopq", places, strict=True)
        ]
        changes = [each.rating for each in play(self.db, *players, game="race")]
        self.assertEqual(changes, sorted(changes, reverse=True))
        self.assertEqual((changes[1], len(set(changes))), (changes[2], 15))
        self.assertTrue(changes[1] > 0 > changes[-1])

    def test_idle_place(self):
        """A good place that was not played for raises no rating."""
        idle = outcome(self.bob, "B", False, place=2, moves=0)
        last = [outcome(each, each.login, False, place=3) for each in (self.cy, self.di)]
        _, second, *_ = play(self.db, outcome(self.ann, "A", True, place=1), idle, *last)
        self.assertEqual((second.gold, second.rating), (0, None))

    def test_short_game(self):
        """A game that is over in a move each pays, whether it is won or drawn."""
        self.assertEqual([each.gold for each in self.nim(1, 2, moves=1)], [100, 100])
        drawn = self.nim(1, 1, moves=1)
        self.assertEqual([(each.gold, each.rating) for each in drawn], [(100, 0), (100, 0)])
        self.assertEqual([each.account.record_in("nim").wins for each in drawn], [1, 0])

    def test_unrated(self):
        """An unrated result pays, and leaves ratings alone."""
        won, _ = beat(self.db, self.ann, self.bob, rated=False)
        self.assertEqual((won.gold, won.rating, won.account.skill), (100, None, None))

    def test_repeated_wins(self):
        """Each game has its own count of repeated wins."""
        for _ in range(PAID_WINS):
            self.nim(1, 2)
        self.assertEqual(self.nim(1, 2)[0].gold, 0)
        self.assertEqual(beat(self.db, self.ann, self.bob)[0].gold, 100)

    def test_saved_points(self):
        """Points that a program gives with `save` count on every game's board."""
        beat(self.db, self.ann, self.bob)
        self.nim(1, 2)
        bob = self.find("bob")
        self.db.transact(accounts.save, [bob], [replace(bob, points=2000)])
        for game in DEFAULT_GAME, "nim":
            self.assertEqual(self.leaders(game, Board.POINTS), ["bob", "ann"])

    def test_export_and_deletion(self):
        """An export holds every game's records, and deletion removes them all."""
        beat(self.db, self.ann, self.bob)
        self.nim(1, 2)
        found = json.loads(self.db.transact(export.export, HOST, "ann", NOW))
        self.assertEqual(set(found["account"]["records"]), {DEFAULT_GAME, "nim"})
        for section in "matches", "statistics", "rivalries":
            self.assertEqual({row["game"] for row in found[section]}, {DEFAULT_GAME, "nim"})
        for login in "ann", "bob":
            self.db.transact(deletion.delete_account, HOST, login, NOW)
        tables = schema.matches, schema.progress.statistics, schema.progress.ranks
        self.assertEqual(list(map(self.count, tables)), [0, 0, 0])


class PostgresGameTests(OnPostgres, GameTests):
    pass


class PostgresResultTests(OnPostgres, ResultTests):
    pass


class PostgresRatingTests(OnPostgres, RatingTests):
    pass


class PostgresRepeatedWinTests(OnPostgres, RepeatedWinTests):
    pass

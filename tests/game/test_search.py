from itertools import count
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from linbound.game import Action, Joined, Refused, Started
from linbound.game.search import PLAYOUTS, SLICE_SECONDS, THINKING_SECONDS, choose_move
from linbound.game.table import GameFault, Table
from linbound.wire.codes import STRENGTHS
from tests.game.games import Picking
from tests.support.examples import install_examples


def seated(game, players="ab"):
    random = Random(0)
    table = Table.begin(game, random)
    for event in [*(Joined(player, player) for player in players), Started({"rounds": "3"})]:
        table = table.after(event, random)
    return table


def move(table, player, strength="normal", seed=0):
    """With a clock that stands still, so that a busy machine changes nothing."""
    [chosen] = choose_move(table, player, strength, Random(seed), lambda: 0.0)
    return chosen


def picks(table, player="a"):
    return {move(table, player, seed=seed).arguments["n"] for seed in range(12)}


class FourInARowTests(SynchronousTestCase):
    def setUp(self):
        self.table = seated(install_examples(self)["four"])

    def after(self, columns):
        table = self.table
        for number, column in enumerate(columns):
            table = table.after(Action("ab"[number % 2], "drop", {"column": column}), Random())
        return table

    def match(self, choose):
        """Return whether `a` won."""
        table, turn = self.table, 0
        while not table.view.over:
            table, turn = table.after(choose(table, "ab"[turn]), Random()), 1 - turn
        return '"winner":0' in table.state

    def test_every_strength_on_the_wire_is_known(self):
        self.assertEqual(tuple(PLAYOUTS), STRENGTHS)

    def test_takes_a_win_and_blocks_a_loss(self):
        self.assertEqual(move(self.after("121216"), "a").arguments, {"column": "1"})
        self.assertEqual(move(self.after("17273"), "b", "hard").arguments, {"column": "4"})

    def test_beats_a_random_player(self):
        random = Random(1)

        def choose(table, player):
            if player == "b":
                return move(table, player, seed=random.random())
            return random.choice(table.view.players[player].moves)

        self.assertEqual([self.match(choose) for _ in range(3)], [False] * 3)

    def test_the_weakest_misses_plain_threats(self):
        table = self.after("17273")
        columns = [move(table, "b", "easy", seed).arguments["column"] for seed in range(10)]
        self.assertLess(columns.count("4"), 8)

    def test_a_slow_machine_gets_slices_and_a_move_in_time(self):
        ticks = count(step=SLICE_SECONDS * 1.001)
        *pauses, chosen = choose_move(self.table, "a", "hard", Random(0), ticks.__next__)
        self.assertEqual(set(pauses), {None})
        self.assertApproximates(len(pauses), THINKING_SECONDS / SLICE_SECONDS, 5)
        self.assertIn(chosen, self.table.view.players["a"].moves)


class OtherGamesTests(SynchronousTestCase):
    def test_three_players_who_move_at_once(self):
        self.assertEqual(picks(seated(Picking(), "abc"), "b"), {"3"})

    def test_weighs_chances(self):
        class Dice(Picking):
            def score(self, number, random):
                return 10 * number if random.random() < {1: 0.1, 2: 0.95, 3: 0.1}[number] else 0

        self.assertEqual(picks(seated(Dice())), {"2"})

    def test_never_rolls_the_dice_of_the_match(self):
        rolls = []

        class Dice(Picking):
            def score(self, number, random):
                rolls.append(random.random())
                return number

        random = Random(5)
        list(choose_move(seated(Dice()), "a", "easy", random))
        self.assertTrue(rolls)
        self.assertFalse({random.random() for _ in range(1000)} & set(rolls))

    def test_does_not_search_a_game_with_private_views(self):
        class Private(Picking):
            def private(self, state, player):
                return state["scores"][player]

        self.assertEqual(picks(seated(Private())), set("123"))

    def test_does_not_search_a_game_that_hides_moves(self):
        class Hidden(Picking):
            def visible(self, state):
                return [score is None for score in state["scores"].values()]

        self.assertEqual(picks(seated(Hidden())), set("123"))

    def test_does_not_search_a_game_that_hides_its_deal(self):
        class Dealt(Picking):
            def start(self, random):
                return {"scores": {}, "deck": random.sample(range(9), 9)}

            def visible(self, state):
                return state["scores"]

        self.assertEqual(picks(seated(Dealt())), set("123"))

    def test_avoids_moves_that_fail(self):
        for error in Refused("No."), ZeroDivisionError():

            class Failing(Picking):
                def score(self, number, random, error=error):
                    if number == 3:
                        raise error
                    return number

            self.assertNotIn("3", picks(seated(Failing())))

    def test_a_game_without_an_end_gets_a_move(self):
        class Endless(Picking):
            def score(self, number, random):
                return None

        self.assertEqual(move(seated(Endless()), "a", "easy").verb, "pick")

    def test_a_game_may_choose_for_itself(self):
        table = seated(install_examples(self)["bids"])
        self.assertIn(move(table, "b"), table.view.players["b"].moves)

    def test_its_own_choice_is_checked_and_is_never_anothers(self):
        class Own(Picking):
            def computer(self, visible, private, moves, random):
                return Action("b", "pick", {"n": self.choice})

        game = Own()
        game.choice = 2
        self.assertEqual(move(seated(game), "a"), Action("a", "pick", {"n": "2"}))
        game.choice = 9
        self.assertRaises(GameFault, move, seated(game), "a")

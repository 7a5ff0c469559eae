import random as shared_random

from twisted.trial.unittest import SynchronousTestCase

from linbound.game import Action, Game, Left, Refused
from linbound.game.check import CheckFailed, check_match, misspelt_members
from tests.game.games import Picking
from tests.support.examples import install_examples
from tests.support.games import Story


class CheckTests(SynchronousTestCase):
    def fault(self, game):
        for seed in range(60):
            try:
                check_match(game, seed, max_events=50)
            except CheckFailed as failure:
                self.assertRegex(str(failure), rf"^Seed {seed}\b")
                self.assertRaises(CheckFailed, check_match, game, seed, max_events=50)
                return str(failure)
        return None

    def test_the_games_that_come_with_linbound_are_sound(self):
        games = install_examples(self)
        for name, matches in {"four": 20, "bids": 20, "paddle": 2, "dungeon": 2}.items():
            for seed in range(matches):
                self.assertTrue(check_match(games[name], seed).finished)

    def test_a_sound_game(self):
        self.assertIsNone(self.fault(Picking()))

    def test_a_listed_move_that_is_refused(self):
        class Refusing(Picking):
            def score(self, number, random):
                if number == 2:
                    raise Refused("Not two.")
                return number

        self.assertRegex(self.fault(Refusing()), r"'n': '2'.* is refused: Not two\.")

    def test_a_listed_move_that_fits_no_verb(self):
        class Misspelt(Picking):
            verbs = {"pick": {"n": ["1"]}}

        self.assertIn("That move is written: pick 1", self.fault(Misspelt()))

    def test_state_that_json_cannot_hold(self):
        class Sets(Picking):
            def score(self, number, random):
                return {number}

        self.assertIn("JSON cannot hold the set {", self.fault(Sets()))

    def test_randomness_of_its_own(self):
        class Unseeded(Picking):
            def score(self, number, random):
                return shared_random.random()

        self.assertIn("a second run differs", self.fault(Unseeded()))

    def test_a_match_that_never_ends(self):
        class Endless(Picking):
            def score(self, number, random):
                return None

        self.assertIn("has not ended after 50 events", self.fault(Endless()))

    def test_a_match_that_is_stuck(self):
        class Stuck(Picking):
            def is_over(self, state):
                return False

        self.assertIn("has no moves and no time limit", self.fault(Stuck()))

    def test_text_that_the_game_does_not_expect(self):
        class Trusting(Picking):
            verbs = {"pick": {"n": None}}

        self.assertIn("fails: ValueError", self.fault(Trusting()))

    def test_a_departure_that_the_game_does_not_expect(self):
        class Brittle(Picking):
            def update(self, state, event, random):
                return None if isinstance(event, Left) else super().update(state, event, random)

        self.assertIn("Left(player='p", self.fault(Brittle()))

    def test_a_player_without_a_place(self):
        class Forgetful(Picking):
            def places(self, state):
                return {}

        self.assertIn("places leaves out p", self.fault(Forgetful()))

    def test_a_computer_that_raises(self):
        class Careless(Picking):
            def computer(self, visible, private, moves, random):
                return Action("", "pick", {"n": moves[9]})

        self.assertIn("computer fails: IndexError", self.fault(Careless()))

    def test_a_game_without_moves_is_played_blind(self):
        class Unlisted(Picking):
            moves = Game.moves

        self.assertTrue(check_match(Unlisted(), 1).finished)

    def test_a_result_of_the_wrong_type_names_its_method(self):
        for method, result, sentence in [
            ("describe", ["row"], "describe must return a string, not ['row']"),
            ("time_limit", "60", "time_limit must return None or a number of seconds"),
            ("moves", ["pick"], "a move must be an Action, not 'pick'"),
            ("places", ["p1"], "places must return {player: place}"),
        ]:
            game = type("Wrong", (Picking,), {method: lambda *_, result=result: result})
            self.assertIn(sentence, self.fault(game()))

    def test_a_blank_that_is_refused_needs_a_computer(self):
        class Strict(Story):
            def update(self, state, event, random):
                if isinstance(event, Action) and not event.arguments["words"]:
                    raise Refused("Say something.")
                return super().update(state, event, random)

        class Talking(Strict):
            def computer(self, visible, private, moves, random):
                return Action("", "tell", {"words": random.choice(["and", "The end."])})

        self.assertIsNone(self.fault(Story()))
        self.assertIn("define `computer`", self.fault(Strict()))
        self.assertIsNone(self.fault(Talking()))

    def test_moves_that_are_taken_out_of_turn(self):
        def verbs(game):
            return set().union(*(check_match(game, seed).out_of_turn for seed in range(60)))

        self.assertEqual((verbs(Picking()), verbs(Story())), ({"pick"}, set()))

    def test_a_misspelt_member(self):
        class Hasty(Picking):
            def timelimit(self, state):
                return 60

            def move(self):
                """A helper, since the game has `moves`."""

        self.assertEqual(list(misspelt_members(Hasty())), [("timelimit", "time_limit")])

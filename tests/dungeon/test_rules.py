"""The rules of Dungeon Escape."""

from copy import deepcopy
from random import Random

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from linbound.dungeon import DungeonEscape
from linbound.dungeon.rules import CLOSING_ROUNDS, MAX_PLAYERS, STEPS, TURN_SECONDS
from linbound.game import Action, Joined, Left, Refused, TimeUp
from tests.matrix.support import character, greedy_action
from tests.support.properties import seeded

GAME = DungeonEscape()


class Dungeon:
    def __init__(self, players="abc", seed=0):
        self.random = Random(seed)
        self.state = GAME.start(self.random)
        for player in players:
            self.apply(Joined(player, player.upper()))

    def __getitem__(self, player):
        return character(self.state, player)

    def apply(self, event):
        self.state = GAME.update(deepcopy(self.state), event, self.random)

    def act(self, verb="pickup", **arguments):
        self.apply(Action(self.state["current_player"], verb, arguments))

    def put(self, player, x, y, **more):
        self[player].update(position={"x": x, "y": y}, **more)

    def open_exit(self):
        while not self.state["exit"]:
            self.act(**greedy_action(self.state))
        self.state["current_player"] = "a"


class DungeonTests(SynchronousTestCase):
    def test_moving(self):
        """A move turns the character, and steps unless a wall or someone is in the way."""
        dungeon = Dungeon("ab")
        dungeon.put("a", 1, 1)
        dungeon.put("b", 2, 1)
        for direction in "up", "left", "down":
            dungeon.act("move", direction=direction)
        self.assertEqual(
            [(each["position"], each["direction"]) for each in dungeon.state["characters"]],
            [({"x": 1, "y": 2}, "down"), ({"x": 2, "y": 1}, "left")],
        )

    def test_killing(self):
        """Ten blows kill the one in front, whose gold the killer takes and whose turns lapse."""
        dungeon = Dungeon("ab")
        dungeon.put("a", 1, 1, direction="right")
        dungeon.put("b", 2, 1, gold=3)
        for _ in range(19):
            dungeon.act("attack")
        self.assertEqual([dungeon["a"]["health"], dungeon["b"]["health"]], [10, 0])
        self.assertEqual((dungeon["a"]["gold"], dungeon.state["current_player"]), (3, "a"))
        dungeon.apply(Left("b"))
        dungeon.apply(Joined("b", "B"))
        self.assertRaises(Refused, dungeon.apply, Action("b", "attack", {}))

    def test_time_limit(self):
        """One who lets the time pass is skipped until it acts. One alone has no limit."""
        dungeon = Dungeon("ab")
        self.assertEqual(GAME.time_limit(dungeon.state), TURN_SECONDS)
        dungeon.apply(TimeUp())
        dungeon.act()
        self.assertEqual(dungeon.state["current_player"], "b")
        self.assertIsNone(GAME.time_limit(dungeon.state))
        dungeon.apply(Action("a", "attack", {}))
        dungeon.act()
        self.assertEqual(dungeon.state["current_player"], "a")

    def test_returning(self):
        """Leaving and coming back heals nobody, and moves only one whose tile has been taken."""
        dungeon = Dungeon("ab")
        dungeon.put("a", 1, 1, health=2)
        dungeon.put("b", 2, 1)
        dungeon.apply(Left("a"))
        self.assertEqual(GAME.visible(dungeon.state)["characters"], [dungeon["b"]])
        dungeon.apply(Joined("a", "A"))
        self.assertEqual((dungeon["a"]["health"], dungeon.state["current_player"]), (2, "b"))
        self.assertEqual(dungeon["a"]["position"], {"x": 1, "y": 1})
        dungeon.apply(Left("a"))
        dungeon.put("b", 1, 1)
        dungeon.apply(Joined("a", "A"))
        self.assertNotEqual(dungeon["a"]["position"], dungeon["b"]["position"])

    def test_full(self):
        """One player too many is refused."""
        dungeon = Dungeon("abcdefghijk"[:MAX_PLAYERS])
        self.assertRaises(Refused, dungeon.apply, Joined("z", "Z"))

    def test_closing(self):
        """The exit closes some rounds after the first escape, on richer players too."""
        dungeon = Dungeon("ab")
        dungeon.open_exit()
        dungeon.put("a", 11, 4, gold=1)
        dungeon.put("b", 1, 1, gold=6)
        dungeon.act("move", direction="right")
        for _ in range(CLOSING_ROUNDS):
            self.assertFalse(GAME.is_over(dungeon.state))
            dungeon.act()
        self.assertTrue(GAME.describe(dungeon.state).endswith("A wins with 1 gold!"))

    def test_tie(self):
        """The equally rich both win."""
        dungeon = Dungeon("ab")
        dungeon.open_exit()
        for player in "ab":
            dungeon.put(player, 11, 4, gold=2)
            dungeon.act("move", direction="right")
        self.assertTrue(GAME.describe(dungeon.state).endswith("A and B win with 2 gold!"))

    def test_moves(self):
        """Only what does something is offered, and only in turn or to one who is away."""
        dungeon = Dungeon("ab")
        dungeon.state["map"][1] = "XG  X       X"
        dungeon.put("a", 1, 1, direction="right")
        dungeon.put("b", 2, 1)

        def verbs(player):
            return [move.verb for move in GAME.moves(dungeon.state, player)]

        self.assertEqual((verbs("a"), verbs("b")), (["move"] * 4 + ["pickup", "attack"], []))
        dungeon.apply(TimeUp())
        self.assertEqual((len(verbs("a")), verbs("b")), (6, ["move"] * 4))

    def test_places(self):
        """Gold counts only for those who got out with it."""
        dungeon = Dungeon("abcde")
        for player, gold in zip("abcde", (0, 1, 1, 5, 0), strict=True):
            dungeon[player].update(gold=gold, status="escaped" if player in "abc" else "left")
        self.assertEqual(GAME.places(dungeon.state), {"b": 1, "c": 1, "a": 3, "d": 4, "e": 4})

    @seeded(10)
    @given(st.integers(), st.integers(1, MAX_PLAYERS))
    def test_computers(self, seed, players):
        """Any number of computer players finish the game, and the winners are placed first."""
        dungeon = Dungeon("abcdefgh"[:players], seed)
        while not dungeon.state["over"] and dungeon.state["turn"] < 1000:
            dungeon.act(**greedy_action(dungeon.state))
        first = [player for player, place in GAME.places(dungeon.state).items() if place == 1]
        self.assertEqual(first, dungeon.state["winners"])

    @seeded(60)
    @given(st.integers(), st.integers(1, 4))
    def test_any_play(self, seed, players):
        """Whatever is done, no gold is lost, and the original client can read the state."""
        dungeon, random = Dungeon("abcd"[:players], seed), Random(seed)
        for _ in range(120):
            if GAME.is_over(dungeon.state):
                break
            someone = random.choice("abcd"[:players])
            if dungeon[someone]["status"] == "left":
                dungeon.apply(Joined(someone, someone))
            elif random.random() < 0.04:
                dungeon.apply(random.choice([Left(someone), TimeUp()]))
            else:
                stray = {"verb": "move", "direction": random.choice([*STEPS])}
                plan = greedy_action(dungeon.state)
                dungeon.act(**random.choice([plan, plan, plan, stray, {"verb": "attack"}]))
            visible = GAME.visible(dungeon.state)
            tiles = "".join(visible["map"])
            self.assertLessEqual(set(tiles), set("XG "))
            held = sum(each["gold"] for each in dungeon.state["characters"])
            self.assertEqual(held + tiles.count("G"), 7)
            for each in visible["characters"]:
                self.assertLessEqual({"id", "name", "direction"}, set(each))
                self.assertIn(each["health"], range(11))
                self.assertIn(visible["map"][each["position"]["y"]][each["position"]["x"]], "G ")
            if not visible["over"]:
                self.assertEqual(dungeon[visible["current_player"]]["status"], "playing")

"""Games with seats, moves, places and secrets, with no homeserver."""

from types import MappingProxyType

from hypothesis import given
from hypothesis import strategies as st

from linbound.game import Action, Game, Joined, Refused, Started
from linbound.matrix.boards import ABANDONED
from linbound.matrix.events import CREATE, DIRECT_FOR, RoomEvent
from linbound.matrix.keeper import IDLE_SECONDS
from tests.matrix.games import Ledger
from tests.matrix.referees import (
    ANN,
    BOB,
    BOT,
    CY,
    OTHER,
    PEOPLE,
    ROOM,
    RefereeTestCase,
    membership,
)
from tests.support.properties import seeded


class Longest(Game):
    """Each says one word in turn, and the longest wins. It takes no notice of one who leaves."""

    title = "Longest"
    seats = range(2, 4)
    verbs = MappingProxyType({"say": {"word": None}, "help": {}})
    options = MappingProxyType({"pace": ["Slow", "Fast"]})

    def start(self, random):
        return {"order": [], "words": {}}

    def update(self, state, event, random):
        if isinstance(event, Joined):
            state["order"].append(event.player)
        elif isinstance(event, Started):
            state["options"] = dict(event.options)
        elif isinstance(event, Action):
            if not self.moves(state, event.player):
                raise Refused("Wait.")
            state["words"][event.player] = event.arguments.get("word", "")
        return state

    def moves(self, state, player):
        mine = state["order"].index(player) == len(state["words"])
        return [Action(player, "help")] * mine

    def visible(self, state):
        return {"order": state["order"], "options": state["options"]}

    def describe(self, visible):
        return "board"

    def is_over(self, state):
        return len(state["words"]) == len(state["order"])

    def places(self, state):
        sizes = {player: len(word) for player, word in state["words"].items()}
        return {p: 1 + sum(other > size for other in sizes.values()) for p, size in sizes.items()}


class Whispers(Longest):
    def private(self, state, player):
        return {"yours": f"secret of {player}", "said": state["words"].get(player)}


class SeatTests(RefereeTestCase):
    def games(self):
        return {"longest": Longest(), "ledger": Ledger()}

    def test_gathering(self):
        """The game hears only of those who are seated when one of them starts it."""
        self.assertEqual(self.reply(ANN, "!say early"), "There is no game yet. Type !start")
        self.say(ANN, "!start")
        self.assertIn("for 2 to 3 players", self.reply(ANN, "!start"))
        self.say(CY, "!join")
        self.assertEqual(self.reply(CY, "!say early"), "The game has not begun.")
        self.hear(membership(CY, "leave"))
        self.say(BOB, "!start")
        self.assertIn(f"Seated: {ANN}, {BOB}\n", self.table.board)
        self.say(BOB, "!start")
        self.assertEqual(self.visible(), {"order": [ANN, BOB], "options": {"pace": "Slow"}})
        self.assertEqual(self.table.board, f"board\nIt is {ANN}'s turn. Type !say WORD, !!help")
        self.hear(membership(CY))
        for text in "!join", "!say late":
            self.assertIn("has begun without you", self.reply(CY, text))

    def test_options(self):
        """The first to be seated chooses, and is told what there is to choose from."""
        for wrong in "pace=x", "size=1", "fast":
            text = self.reply(ANN, f"!start longest {wrong}")
            self.assertEqual(text, "The options are: pace=Slow|Fast")
        self.act(ANN, verb="start", options={"pace": "Slow"})
        self.say(ANN, "!start Pace=fast")
        self.assertEqual(self.reply(BOB, "!start pace=slow"), f"{ANN} chooses the options.")
        for user in BOB, CY:
            self.say(user, "!join")
        self.assertEqual(self.visible()["options"], {"pace": "Fast"})

    def begin(self, *players):
        for user in (*players, ANN):
            self.say(user, "!start")

    def test_results(self):
        """Places are listed, and ties are shared. A verb that the bot has too takes `!!`."""
        for said, ending in [
            (["!say a", "!say bb", "!!help"], f"1. {BOB}\n2. {ANN}\n3. {CY}\n{BOB} wins."),
            (["!say a", "!say b", "!!help"], f"{ANN} and {BOB} win."),
            (["!say a", "!say b", "!say c"], "board\nIt is a draw."),
        ]:
            self.begin(*PEOPLE)
            for user, text in zip(PEOPLE, said, strict=True):
                self.say(user, text)
            self.assertTrue(self.table.board.endswith(ending), self.table.board)

    def test_holding_up(self):
        """One who keeps the others waiting for a day is out, which here leaves too few."""
        self.begin(ANN, BOB)
        self.wait(IDLE_SECONDS - 1)
        self.say(ANN, "!say a")
        self.wait(IDLE_SECONDS - 1)
        self.assertEqual(self.table.players, (ANN, BOB))
        self.wait(1)
        self.assertEqual((self.table.players, self.table.over), ((ANN,), True))
        self.assertEqual(self.table.board, f"board\n{ABANDONED}\n{ANN} wins.")

    def test_leaving(self):
        """A game that waits for one who has left is won by the others."""
        self.begin(*PEOPLE)
        self.say(ANN, "!quit")
        self.assertTrue(self.table.board.endswith(f"3. {ANN}\n{BOB} and {CY} win."))

    def test_stalled(self):
        """A game that does not say who holds it up waits, but after a day may be replaced."""
        self.say(ANN, "!start ledger")
        self.wait(IDLE_SECONDS)
        self.say(ANN, "!write late")
        self.assertEqual(self.reply(BOB, "!start longest"), "Ledger is being played here.")
        self.wait(IDLE_SECONDS)
        self.say(BOB, "!start longest")
        self.assertEqual((self.table.game, self.table.players), ("longest", (BOB,)))


class SecretTests(RefereeTestCase):
    def games(self):
        return {"whispers": Whispers()}

    def setUp(self):
        super().setUp()
        for user in PEOPLE:
            self.assertEqual(self.say(user, "!start").direct_rooms_wanted, {(ROOM, user)})
            self.enter_direct(f"!{user}", user, BOT)

    def enter_direct(self, room, player, maker):
        content = {DIRECT_FOR: {"player": player, "game_room": ROOM}}
        creation = RoomEvent(type=CREATE, sender=maker, state_key="", content=content)
        self.referee.entered(room, [creation, membership(player)])

    def test_only_the_bots_own_rooms(self):
        """A room that another made, or that another has got into, is shown no secrets."""
        self.enter_direct("!forged", ANN, CY)
        self.hear(membership(CY, "invite"), f"!{BOB}")
        self.assertEqual(set(self.referee.private_boards(ROOM)), {f"!{ANN}", f"!{CY}"})

    def test_lost_room(self):
        """One who has left the direct room gets another by asking for the board."""
        self.assertEqual(self.say(ANN, "!board").direct_rooms_wanted, set())
        self.assertIn(f"!{ANN}", self.hear(membership(ANN, "leave"), f"!{ANN}").unwanted)
        self.assertEqual(self.say(ANN, "!board").direct_rooms_wanted, {(ROOM, ANN)})

    def test_game_room_lost(self):
        """The bot leaves the direct rooms with the game's."""
        self.referee.removed(ROOM)
        self.assertEqual(set(self.wait(0).unwanted), {f"!{user}" for user in PEOPLE})

    @seeded()
    @given(
        st.lists(
            st.tuples(
                st.sampled_from(PEOPLE),
                st.sampled_from(["!say secret of {}"] * 4 + ["!board", "!help", "!quit", "!start"]),
                st.sampled_from([ROOM, OTHER, "!{}", "!{}"]),
            )
        )
    )
    def test_no_leaks(self, script):
        """Whatever is typed where, a secret or an argument reaches only its owner's direct room."""
        self.setUp()
        for user, text, where in script:
            words = self.table.state
            sent = self.say(user, f"{text.format(user)} {ROOM}", where.format(user)).replies
            if "!say" in text and where != "!{}":
                self.assertEqual(self.table.state, words)
            sent += self.referee.private_boards(ROOM).items()
            sent.append((ROOM, f"{self.table.content()} {self.table.board}"))
            for room, said in sent:
                for owner in PEOPLE:
                    self.assertTrue(f"secret of {owner}" not in said or room == f"!{owner}")

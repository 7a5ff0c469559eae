"""From events in rooms to changes in games, with no homeserver."""

from hypothesis import given
from hypothesis import strategies as st

from linbound.dungeon import DungeonEscape
from linbound.dungeon.rules import TURN_SECONDS
from linbound.game.table import MAX_VIEW_BYTES
from linbound.matrix.events import ACTION, CREATE, ENCRYPTION, MEMBER, MESSAGE, TOMBSTONE, RoomEvent
from linbound.matrix.messages import MAX_CONTENT_BYTES, board, size_of
from linbound.matrix.referee import UNREADABLE
from tests.matrix.games import FAULTS, Ledger
from tests.matrix.referees import ANN, BOB, CY, OTHER, PEOPLE, ROOM, RefereeTestCase, membership
from tests.matrix.support import example
from tests.support.properties import seeded

_JSON = st.recursive(
    st.none() | st.integers() | st.text() | st.sampled_from(["move", "up", "start", ROOM]),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=3,
)


class RefereeTests(RefereeTestCase):
    def games(self):
        manual = {}
        exec(example("python"), manual)
        return {"dungeon": DungeonEscape(), "ledger": Ledger(), "lowest": manual["LowestUnique"]()}

    def test_first_action(self):
        """Any verb begins a game. A newcomer's joins it, but is not done out of turn."""
        self.act(ANN, verb="move", direction="left")
        self.act(BOB, verb="move", direction="left")
        self.assertEqual(self.referee.tables[ROOM].players, (ANN, BOB))
        self.assertEqual(
            [each["direction"] for each in self.visible()["characters"]], ["left", "down"]
        )

    def test_malformed_first_action(self):
        """A malformed action begins nothing, and only one who typed it is told."""
        self.assertEqual(self.act(ANN, verb="move", direction="north").replies, [])
        [(_, reply)] = self.say(ANN, "!move").replies
        self.assertEqual(reply, "@ann:x: Type !move up|down|left|right")
        self.assertEqual(self.say(ANN, "!weather").replies, [])
        self.assertEqual(self.referee.tables, {})

    def test_typing(self):
        """Capitals and stray spaces do no harm, and the last argument takes the rest."""
        self.say(ANN, " !Move\u00a0 UP \n")
        self.assertEqual(self.visible()["characters"][0]["direction"], "up")
        self.say(ANN, "!quit")
        self.say(ANN, "!start Ledger")
        self.say(ANN, f"!write Two  words {ROOM}", OTHER)
        self.assertEqual(self.visible(), {"words": ["Two words"]})

    def test_help(self):
        """Help is about the room's game, and gives the ID that private commands need."""
        self.say(ANN, "!start lowest")
        [(_, text)] = self.say(BOB, "!help").replies
        self.assertRegex(text, rf"(?s)^Lowest Unique: !pick 1\|2.*dungeon, ledger.*{ROOM}$")

    def test_one_game_a_room(self):
        """A running game is not replaced, and a finished one only by `start`."""
        self.say(ANN, "!start ledger")
        self.assertIn("Ledger is being played", self.say(BOB, "!start dungeon").replies[0][1])
        self.say(ANN, "!write end")
        self.assertFalse(self.say(BOB, "!write more").changed_tables)
        self.say(BOB, "!start")
        self.assertEqual(
            (self.visible(), self.referee.tables[ROOM].players), ({"words": []}, (BOB,))
        )

    def test_faults(self):
        """What a game did before it raised, or what Matrix would not carry, is undone."""
        self.say(ANN, "!start ledger")
        for word in "raise", *FAULTS:
            self.assertEqual(len(self.say(ANN, f"!write {word}").faults), 1, word)
        self.say(ANN, "!write fine")
        self.assertEqual(self.visible(), {"words": ["fine"]})

    def test_numbers(self):
        """The numbers that Matrix forbids are sent as strings."""
        for text in "!start ledger", "!write float", "!write huge":
            self.say(ANN, text)
        self.assertEqual(self.table.content()["visible_state"], {"words": ["0.5", str(2**53)]})

    def test_largest_view(self):
        """A view of the largest size is sent whole, and a board that escaping swells is cut."""
        word = "<" * (MAX_VIEW_BYTES - 20)
        self.say(ANN, "!start ledger")
        self.assertEqual(self.act(ANN, verb="write", word=word).faults, [])
        self.assertEqual(board(self.table.board)["body"], word)
        for text in word, "\n" * MAX_VIEW_BYTES:
            self.assertLess(size_of(board(text)), MAX_CONTENT_BYTES + 100)

    def test_own_words(self):
        """Nothing is added to the board of an open game that names its players."""
        for user in ANN, BOB:
            self.say(user, "!start")
        self.assertEqual(self.table.board, DungeonEscape().describe(self.visible()))

    def tombstone(self, successor):
        content = {"replacement_room": successor}
        return self.hear(RoomEvent(type=TOMBSTONE, sender=ANN, state_key="", content=content))

    def enter(self, room, predecessor):
        content = {"predecessor": {"room_id": predecessor}}
        creation = RoomEvent(type=CREATE, sender=CY, state_key="", content=content)
        self.referee.entered(room, [creation, membership(CY)])
        return self.wait(0)

    def test_upgrade(self):
        """A game's clock stops until the bot is in the new room, whoever invites it there."""
        for user in ANN, BOB:
            self.say(user, "!start")
        before = self.table.state
        self.tombstone("!new")
        self.referee.shut_out("!new")
        self.assertIn("Invite me there", self.wait(10 * TURN_SECONDS).replies[0][1])
        self.referee.invited("!new", CY)
        self.assertEqual(self.enter("!new", ROOM).unwanted, {})
        self.assertEqual(
            {room: t.state for room, t in self.referee.tables.items()}, {"!new": before}
        )
        self.assertEqual(self.referee.next_deadline, self.now + TURN_SECONDS)

    def test_false_upgrades(self):
        """A room takes no game by naming a predecessor, and a tombstone gets the bot in nowhere."""
        self.say(ANN, "!start")
        self.enter("!thief", ROOM)
        self.assertEqual(self.tombstone("#alias:x").changed_rooms, {ROOM})
        self.tombstone("!unrelated")
        self.assertIn("!unrelated", self.enter("!unrelated", "").unwanted)
        self.assertEqual(set(self.referee.tables), {ROOM})

    def test_time(self):
        """A turn buys the next player time; a newcomer and a refused action buy none."""
        self.act(ANN, verb="start")
        self.act(BOB, verb="start")
        self.wait(TURN_SECONDS - 1)
        self.act(ANN, verb="attack")
        self.wait(TURN_SECONDS - 1)
        self.act(CY, verb="start")
        self.act(ANN, verb="attack")
        self.assertEqual(self.visible()["current_player"], BOB)
        self.wait(1)
        self.assertEqual(self.visible()["current_player"], CY)
        self.assertEqual(self.referee.next_deadline, self.now + TURN_SECONDS)

    def test_waiting_action_is_not_late(self):
        """An action that is read after the deadline, but before time is called, stands."""
        self.act(ANN, verb="start")
        self.act(BOB, verb="start")
        self.now += 10 * TURN_SECONDS
        self.act(ANN, verb="attack")
        self.assertEqual({each["status"] for each in self.visible()["characters"]}, {"playing"})

    def test_names(self):
        """A name is short and printable, and one that could pass for another's is not used."""
        names = {ANN: "A\u202e\x03n\n" + "n" * 99, BOB: CY, CY: "A\x00n " + "n" * 29}
        for user, name in names.items():
            self.hear(membership(user, displayname=name))
            self.act(user, verb="join")
        shown = [each["name"] for each in self.visible()["characters"]]
        self.assertEqual(shown, ["An " + "n" * 29, BOB, CY])

    def test_encryption(self):
        """A room that turns on encryption is told once."""
        event = RoomEvent(type=ENCRYPTION, sender=ANN, state_key="", content={})
        self.assertEqual(self.hear(event).replies + self.hear(event).replies, [(ROOM, UNREADABLE)])

    def test_example(self):
        """The manual's game hides picks, takes one each, and stops waiting in the end."""
        self.referee.hear(ROOM, membership("@di:x"))
        self.say("@di:x", "!start lowest")
        for user, number in zip(PEOPLE, "117", strict=True):
            self.say(user, f"!pick {number} {ROOM}", OTHER)
        self.assertIn("picked already", self.say(ANN, "!pick 2").replies[0][1])
        self.assertEqual(self.visible(), {"ready": list(PEOPLE)})
        self.wait(300)
        self.assertTrue(self.referee.tables[ROOM].board.endswith("7  @cy:x\n@cy:x wins."))

    @seeded()
    @given(
        st.sampled_from([ACTION, MESSAGE, MEMBER]),
        st.dictionaries(
            st.sampled_from(["verb", "direction", "game", "game_room_id", "body", "msgtype"]), _JSON
        ),
    )
    def test_any_content(self, kind, content):
        """Nothing that the second player can send moves the first one's turn along."""
        self.act(ANN, verb="start")
        outcome = self.hear(RoomEvent(type=kind, sender=BOB, content=content))
        self.assertEqual((outcome.faults, self.visible()["turn"]), ([], 0))

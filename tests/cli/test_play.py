"""`linbound play` in a pseudo-terminal, against a real daemon."""

import json
import re
import signal
import stat

from twisted.internet.defer import Deferred
from twisted.trial.unittest import TestCase

from linbound.client import Scope
from linbound.game import Action, Refused
from linbound.server import service
from linbound.store.authority import HOST
from linbound.wire.community_events import Role
from linbound.wire.lobby_events import Chat
from linbound.wire.match_events import ItemUsed, Shot
from linbound.wire.requests.tournaments import CreateTournament
from tests.support.daemons import connect_client, scratch_folder, spawn_daemon, start_daemon
from tests.support.examples import examples_environment
from tests.support.games import Diary, Race, Story, TimedNim
from tests.support.terminals import LINBOUND, RESTORES_SCREEN, Terminal
from tests.support.waiting import until

UP, DOWN, RIGHT, LEFT, ESCAPE, CTRL_C = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b", "\x03"
PASSWORD = "correct horse"
TRICK = "\x1b]0;x\x07\x9b[red]"
SPELT = re.escape(r"\x1b]0;x\x07\x9b[red]")


class Trickster(Diary):
    """All of its words try to steer the terminal, and its board fits no screen."""

    title = "Tricks [red]"

    def update(self, state, event, random):
        if isinstance(event, Action) and event.verb == "end":
            raise Refused(f"No {TRICK}")
        return super().update(state, event, random)

    def moves(self, state, player):
        return [Action(player, "write", {"text": f"{TRICK}{n}"}) for n in range(50)]

    def private(self, state, player):
        return {TRICK: state["pages"][player][1:]}

    def describe(self, visible):
        return "\n".join([f"board {TRICK}", *(f"row {n} {'#' * 60}" for n in range(30))])


GAMES = {
    "nim": TimedNim(),
    "diary": Diary(),
    "race": Race(),
    "tricks": Trickster(),
    "story": Story(),
}


class Player(Terminal):
    async def choose(self, label):
        """Move down the menu to a row, and press Enter."""
        await self.see(re.escape(label))
        while not (row := (await self.see(r"> \S.*"))[0]).startswith(f"> {label}"):
            self.type(DOWN)
            await until(lambda: not any(row in line for line in self.screen.display))
        self.type("\r")

    async def answer(self, question, text):
        await self.see(question)
        self.type(f"{text}\r")


class PlayTestCase(TestCase):
    timeout = 90

    def serve(self, *overrides):
        self.patch(service, "installed_games", lambda: GAMES)
        linbound = start_daemon(self, *overrides).linbound
        self.port, self.server = linbound.listeners.port, linbound.server

    def launch(self, *arguments, **options):
        return Player(self, [*LINBOUND, "play", f"127.0.0.1:{self.port}", *arguments], **options)

    async def guest(self, name, **options):
        player = self.launch(**options)
        await player.choose("Play as a guest")
        await player.answer("call you", name)
        await player.see("Choose a game")
        return player

    async def assert_ends(self, player, status, last_words=""):
        self.assertEqual(await player.wait(), status, player.output[-2000:])
        self.assertIn(last_words, player.output.partition(RESTORES_SCREEN)[2])
        self.assertNotIn("Traceback", player.output)


class PlayTests(PlayTestCase):
    async def test_tournament(self):
        """A player checks in, is seated unasked, gets ready, and sees the table."""
        self.serve()
        number = await self.server.referee.create(HOST, CreateTournament("Cup", "nim"))
        ann, bob = await self.guest("Ann"), await connect_client(self, self.port, "bob")
        ann.type("/tournaments\r")
        await ann.choose("Cup")
        await ann.choose("Check in")
        await ann.see("Done.")
        await bob.check_in(number)
        await self.server.referee.start(HOST, number, everyone=False)
        await ann.see("Cup, final: you play bob.")
        await bob.until(lambda: bob.room and bob.room.tournament)
        await bob.take_seat()
        await ann.choose("I am ready")
        await ann.see("Your turn")
        await bob.leave_room()
        await ann.answer("Ann has won the tournament", "/tournaments")
        await ann.choose("Cup")
        await ann.choose("Players")
        await ann.see(r"1  Ann: won 1, drew 0, lost 0\s+2  bob: won 0, drew 0, lost 1")

    async def test_tournament_chooses_the_teams(self):
        self.serve()
        number = await self.server.referee.create(HOST, CreateTournament("Cup"))
        ann, _ = await self.guest("Ann"), await connect_client(self, self.port, "bob")
        await self.server.referee.enter(HOST, number, ["Ann", "bob"])
        await self.server.referee.start(HOST, number, everyone=False)
        await ann.see(r"Items.*\n +Leave the room")

    async def test_room(self):
        """A guest makes a room, chats, plays by menu and by typing, steps out, and wins."""
        self.serve()
        bob = await connect_client(self, self.port, "bob")
        ann = await self.guest("Ann")
        await ann.choose("Nim")
        await ann.choose("Make a room")
        await ann.answer("Name the room", "")
        await ann.answer("let anyone in", "sesame")
        await ann.see("Waiting for players")
        await bob.join_room(1, "sesame")
        await bob.take_seat()
        await ann.choose("Pile")
        await ann.answer("> 7", "")
        await ann.choose("Start the match")
        await ann.see(r"Your turn\.  0:[23]\d(?s:.*)ooooooo ")
        await ann.answer("Your turn", "3")
        await ann.see("not one of your moves")
        ann.type("/tkae 2\rtake 3\rquick, hello\r")
        await ann.see(r"no /tkae here\. Try /take(?s:.*)written: take 1\|2(?s:.*)Ann: quick, hello")
        self.assertEqual(await bob.next_event(Chat), Chat(Scope.ROOM, "Ann", "quick, hello"))
        await ann.choose("take 2")
        await bob.wait_for_turn()
        ann.type(CTRL_C)
        await self.assert_ends(ann, 0, "Your seat is kept")
        await bob.act("take", count=2)

        (ticket,) = ann.home.rglob("*.ticket")
        self.assertEqual(stat.S_IMODE(ticket.stat().st_mode), 0o600)
        ann = self.launch(home=ann.home)
        await ann.answer(r"Your turn(?s:.*) ooo ", "1")
        await bob.wait_for_turn()
        await bob.act("take", count=1)
        await ann.answer(r"Your turn(?s:.*) o ", "TAKE 1")
        await ann.see(r"You win!(?s:.*)1\. Ann \(you\)(?s:.*)2\. bob")
        await ann.choose("Back to the room")
        await ann.see("Start the match")
        await ann.choose("Make it unrated")
        await ann.see("Unrated: no rating will change")
        await bob.until(lambda: not bob.room.rated)
        await ann.choose("Leave the room")
        await ann.answer("Quick match", "/leaders")
        await ann.see(r"You have won \d of 1")
        ann.type(ESCAPE)
        await ann.answer("Quick match", "/quit")
        await self.assert_ends(ann, 0)

    async def test_others_matches(self):
        """A player watches a locked room, is matched with a stranger, and gives up."""
        self.serve()
        bob, cat = [await connect_client(self, self.port, name) for name in ("bob", "cat")]
        await bob.create_room("den", "sesame", game="nim")
        await bob.set_rated(False)
        await bob.add_computer("easy")
        await bob.start_match()
        ann = await self.guest("Ann")
        await ann.choose("Nim")
        await ann.see("den.*unrated, locked")
        await ann.choose("Room 1: den")
        await ann.choose("Watch")
        await ann.answer("is locked", "sesame")
        await ann.see(r"Waiting for bob.*You are watching")
        ann.type(ESCAPE)
        await ann.choose("Quick match")
        await ann.see("Looking for an opponent")
        await cat.join_queue(game="nim")
        await ann.see("ooooooo")
        ann.type(ESCAPE)
        await ann.choose("Give up")
        await cat.until(lambda: cat.match and cat.match.results)
        self.assertEqual([row.login for row in cat.match.results.players if row.won], ["cat"])
        await ann.see("Quick match")
        self.assertNotIn("sesame", ann.output)
        replay = Terminal(
            self, [*LINBOUND, "replay", cat.match.id, f"--server=127.0.0.1:{self.port}"]
        )
        self.assertEqual(await replay.wait(), 0)
        self.assertRegex(replay.output, r"(?s)ooooooo.*cat wins\.")

    async def against_bob(self, game):
        self.serve()
        bob = await connect_client(self, self.port, "bob")
        room = await bob.create_room("den", game=game)
        ann = await self.guest("Ann")
        ann.type(f"/join {room.number}\r")
        await ann.choose("I am ready")
        await bob.until(lambda: room.can_start)
        await bob.start_match()
        return ann, bob

    async def test_blank(self):
        """A move with a blank is chosen from the menu, and finished by typing."""
        ann, bob = await self.against_bob("story")
        await bob.act("tell", words="once")
        await ann.choose("tell WORDS")
        await ann.answer("Type: tell", "upon a time")
        await bob.until(lambda: bob.match.text == "once upon a time")

    async def test_real_time(self):
        """A real-time game is played from the menu too."""
        ann, bob = await self.against_bob("race")
        await ann.see("The match is on")
        await ann.choose("run 1")
        await bob.until(lambda: bob.match.visible["at"]["p2"])

    async def test_artillery(self):
        """The artillery game brings its own room and field, and is played with the arrows."""
        self.serve()
        bob = await connect_client(self, self.port, "bob")
        await bob.create_room("duel")
        ann = await self.guest("Ann")
        await bob.invite("Ann")
        await ann.answer("bob invites you to duel. Type /join 1", "/join 1")
        await ann.choose("Items")
        await ann.choose("Bunge")
        await ann.choose("I am ready")
        await bob.until(lambda: bob.room.can_start)
        match = await bob.start_match()
        await bob.until(lambda: match.turn)
        if match.turn.login == "bob":
            await bob.wait_for_turn()
            await bob.skip()
        angle = int((await ann.see(r"Your turn.*angle (\d+)(?s:.*)▀▀▀"))[1])
        began = match.positions["Ann"].x
        ann.type("\t\t\t" + RIGHT)
        await bob.until(lambda: match.positions["Ann"].x > began)
        ann.type("\t")
        await ann.answer("Enter: use bunge", "")
        self.assertEqual(await bob.next_event(ItemUsed), ItemUsed("Ann", "bunge"))
        await ann.answer("Enter: fire", UP * 3 + DOWN + LEFT * 2 + "\t")
        self.assertEqual(await bob.next_event(Shot), Shot("Ann", 520, angle + 2, 2))
        await bob.leave_room()
        await ann.see(r"You win!(?s:.*)Ann +won")

    async def test_text_stays_text(self):
        """A game's words are shown and never obeyed, and a large board scrolls, even in ASCII."""
        self.serve()
        bob = await connect_client(self, self.port, "bob")
        ann = await self.guest("Ann", encoding="ascii")
        await bob.say("[red]é[/]")
        await ann.see(re.escape("[red]?[/]"))
        await ann.choose("Tricks [red]")
        await ann.choose("Make a room")
        ann.type("\r\r")
        await ann.choose("Start the match")
        await ann.answer(f"board {SPELT}(?s:.*)> write {SPELT}0(?s:.*)1 of 50", "")
        await ann.answer("Your turn", "end")
        await ann.see("No .*x.*red")
        ann.type("\x1b[6~" * 9)
        await ann.see(f"row 29(?s:.*){SPELT}: {SPELT}0")
        self.assertNotRegex(ann.output, "\x1b]0|\x07|\x9b")

    async def test_own_account(self):
        """A guest makes a friend, leaves a whisper, takes a new name, and deletes it all."""
        self.serve("community.motd=Cup at eight")
        bob = await connect_client(self, self.port, "bob")
        ann = await self.guest("Ann")
        await ann.see("Cup at eight")
        await bob.add_friend("Ann")
        await ann.answer("Type /friend bob", "/friend bob")
        await ann.see("bob is your friend")
        await bob.log_out()
        ann.type("/w bob hello\r")
        await ann.answer("bob is offline", "/account")
        await ann.choose("Change my name")
        await ann.answer("new name", "Anna")
        await ann.answer("just press Enter", "")
        await ann.answer("You are now Anna", "/account")
        self.assertEqual([each.stem for each in ann.home.rglob("*.ticket")], ["Anna"])
        await ann.choose("Delete my account")
        await ann.answer("To confirm", "Anna")
        await ann.answer("just press Enter", "")
        await self.assert_ends(ann, 1, "Your account has been deleted")
        self.assertEqual(list(ann.home.rglob("*.ticket")), [])

    async def test_password_link_and_export(self):
        """One who has lost a password sets another by the host's link, and saves their data."""
        self.serve()
        await self.server.moderation.add_user(HOST, "Ann", "forgotten words", Role.PLAYER)
        link = await self.server.registry.make_password_link(HOST, "Ann", 60)
        ann = self.launch()
        for secret in "mistyped", link.secret:
            await ann.choose("Use a password link")
            await ann.answer("Paste the link", secret)
            await ann.answer("Choose a password", PASSWORD)
            await ann.answer("once more", PASSWORD)
        await ann.answer("Choose a game.*Ann on", "/account")
        await ann.choose("Save my data")
        await ann.answer("Type your password", PASSWORD)
        saved = ann.home / (await ann.see(r"Your data is in (\S+json)"))[1]
        self.assertEqual(json.loads(saved.read_text())["account"]["login"], "Ann")
        self.assertEqual(stat.S_IMODE(saved.stat().st_mode), 0o600)

    async def test_accounts(self):
        """A guest signs up, is forgotten on request, logs in by password, and is replaced."""
        self.serve()
        ann = await self.guest("Ann")
        ann.type("/signup\r")
        await ann.answer("new name", "Anna")
        await ann.answer("Choose a password", PASSWORD)
        await ann.answer("once more", PASSWORD)
        await ann.answer("log in anywhere as Anna", "/logout")
        self.assertEqual([each.stem for each in ann.home.rglob("*.ticket")], ["Anna"])
        await ann.choose("Forget me")
        await ann.choose("Play as a guest")
        self.assertEqual(list(ann.home.rglob("*.ticket")), [])
        await ann.answer("call you", "anna")
        await ann.see("taken")
        await ann.choose("Log in")
        await ann.answer("account called", "anna")
        await ann.answer("password of", PASSWORD)
        await ann.see("Choose a game.*Anna on")
        await (await connect_client(self, self.port)).log_in("Anna", PASSWORD)
        await self.assert_ends(ann, 1, "You have logged in somewhere else.")
        self.assertNotIn(PASSWORD, ann.output)

    async def test_restart(self):
        """The terminal says that the server is restarting, and it and the library play on."""
        state, options = scratch_folder(self), {"env": examples_environment()}
        daemon = await spawn_daemon(self, state, **options)
        self.port = daemon.port
        bob = await connect_client(self, self.port, "bob")
        room = await bob.create_room("den", game="four")
        ann = await self.guest("Ann")
        ann.type(f"/join {room.number}\r")
        await ann.choose("I am ready")
        await bob.until(lambda: room.can_start)
        await bob.start_match()
        await bob.act("drop", column=1)
        await ann.see("Your turn")
        await daemon.stop(signal.SIGTERM)
        await ann.see("The server is restarting")
        turn = Deferred.fromCoroutine(bob.wait_for_turn())
        await spawn_daemon(self, state, f"linbound.port={self.port}", **options)
        await ann.answer("You are connected again", "2")
        self.assertTrue(await turn)
        self.assertIn("X O . .", bob.match.text)

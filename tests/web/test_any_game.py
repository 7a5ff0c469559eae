"""Games other than the artillery game, played in Chromium."""

from twisted.trial.unittest import TestCase

from linbound.dungeon.picture import STEPS, WALLS
from linbound.game import hosted
from linbound.server import service
from linbound.wire.requests.games import Act
from linbound.wire.requests.social import InviteToRoom
from tests.docs.pages import example
from tests.support.browser import PHONE, expect, web_url
from tests.support.daemons import connect_client
from tests.support.examples import install_examples
from tests.support.games import Story
from tests.web.games import MARKUP, Graffiti, install_awkward_games
from tests.web.players import Person, Playing
from tests.web.support import SPY_ON_SOCKETS

_CUT = "() => sockets.at(-1).close()"
_FAULTY_VIEWS = [
    "export default function ( {",
    "export default () => { throw new Error('at the start') }",
    "export default () => (view) => view.visible.no.such.thing",
    "export default () => () => void setTimeout(() => { throw new Error('later') })",
]


def discs(person):
    return expect(person.page.locator(".rack i"))


class FourInARowTests(Playing, TestCase):
    def setUp(self):
        install_examples(self)
        self.serve()

    async def against_bob(self, **options):
        """Ann is in a browser and moves second."""
        bob = await connect_client(self, self.daemon.linbound.listeners.port, "bob", carrier="dtls")
        ann = await self.visit(guest="ann", **options)
        await bob.create_room("rack", game="four")
        await bob.send(InviteToRoom("ann"))
        await ann.sees("bob invites you to play Four in a Row in “rack”.")
        await ann.press("Join", "#toasts")
        await ann.press("I'm ready")
        await bob.until(lambda: bob.room.can_start)
        await bob.start_match()
        await ann.sees("Waiting for bob")
        return ann, bob

    async def test_rated_match(self):
        """It outlasts a reload and a cut, and leads to a replay, a record and a leaderboard."""
        ann, bob = await self.against_bob(init_script=SPY_ON_SOCKETS)
        await expect(ann.find("button", "Drop in column 4")).to_be_disabled()
        await ann.find("textbox", "Message").fill("good luck")
        await ann.page.keyboard.press("Enter")
        await ann.sees("good luck", ".frame-chat")
        mishaps = [ann.page.reload, lambda: ann.page.evaluate(_CUT), None, None]
        for played, (column, mishap) in enumerate(zip("1212", mishaps, strict=True)):
            await bob.wait_for_turn()
            if mishap:
                await mishap()
            await bob.act("drop", column=column)
            await discs(ann).to_have_count(2 * played + 1)
            await ann.sees("Your turn")
            await expect(ann.page.locator(".trouble")).to_be_empty()
            await ann.press("Drop in column 4")
        await ann.sees("Victory!", ".frame")
        await expect(ann.page.locator(".rack .wins")).to_have_count(4)
        await ann.press("Continue")

        await ann.follow("Watch replay")
        await ann.press("Pause")
        await ann.find("slider", "Position").fill("8")
        await discs(ann).to_have_count(8)
        await ann.press("Step back")
        await discs(ann).to_have_count(7)
        await ann.press("Play")
        await ann.sees("ann wins", "dialog")
        await ann.press("Done")

        await ann.follow("Profile")
        await ann.sees("against bob", ".past-match")
        await ann.press("LinBound")
        await ann.sees("No matches yet.")
        await ann.follow("Leaders")
        await ann.press("Four in a Row")
        await ann.press("Rating")
        await ann.sees("You are number 1 of 2.")
        self.assertEqual(ann.page.errors, [])

    async def test_faulty_page(self):
        """However a view.js fails, the match goes on as text and buttons."""
        ann, bob = await self.against_bob()
        for column, source in zip("1357", _FAULTY_VIEWS, strict=True):
            await self.replace_view(ann, source)
            await bob.wait_for_turn()
            await bob.act("drop", column=column)
            await ann.sees("This game's own page failed, so it is shown as text.")
            await ann.sees("1 2 3 4 5 6 7", ".text-board")
            self.assertEqual(len(ann.page.errors), 1)
            ann.page.errors.clear()
            await ann.press(f"Drop {column}")
        await bob.wait_for_turn()
        self.assertEqual(bob.match.visible["columns"], ["XO", ""] * 3 + ["XO"])

    async def test_documented_page(self):
        """The view.js in the docs draws and plays, here with this game's names for things."""
        ann, bob = await self.against_bob()
        source = example("games.md", "js").replace(".pile", ".turn").replace(".count", ".column")
        await self.replace_view(ann, f"{source}export const buttons = true;")
        await bob.act("drop", column="1")
        await ann.sees("●", ".board")
        await expect(ann.find("button", "Drop 5", ".moves")).to_be_visible()
        await ann.press("5", ".board")
        await bob.wait_for_turn()
        self.assertEqual(bob.match.visible["columns"][4], "O")

    async def replace_view(self, person, source):
        script = {"body": source, "content_type": "text/javascript"}
        await person.page.route("**/four/view.js", lambda route: route.fulfill(**script))
        await person.page.reload()

    async def test_lobby(self):
        """The chosen game is the one that the computer and a quick match play."""
        ann = await self.visit("/#game=four", guest="ann")
        await ann.press("Play the computer")
        await ann.press("Drop in column 4")
        await discs(ann).to_have_count(2)
        await ann.press("Leave")
        await ann.sees("It counts as a loss.")
        await ann.press("Leave", "dialog")

        await ann.press("Quick match")
        await ann.sees("Stop searching")
        await ann.press("Sealed Bids")
        await ann.press("Quick match")
        bob = await self.on_udp("bob")
        await bob.join_queue(game="bids")
        await ann.sees("Sealed Bids", ".frame")
        await ann.sees("bob", ".frame-players")
        self.assertEqual(ann.page.errors, [])

    async def test_seats(self):
        """Pages of one browser are separate guests, who go straight to a room and are ready."""
        host = await self.visit("/?seat=Ann#create=four")
        await host.sees("Ann's room", ".room")
        guest, watcher = [Person(await host.page.context.new_page()) for _ in range(2)]
        await guest.page.goto(web_url(self.daemon, "/?seat=Bob#room=1"))
        await host.sees("Ready", ".seat:has-text('Bob') .good")
        await watcher.page.goto(web_url(self.daemon, "/?seat=Cat#watch=1"))
        await host.sees("Cat", ".watchers")
        await host.press("Start")
        await host.press("Drop in column 1")
        await guest.page.reload()
        await guest.sees("Your turn")
        await watcher.sees("You are watching. Waiting for Bob")
        await discs(watcher).to_have_count(1)


class PlainPageTests(Playing, TestCase):
    async def test_secrets(self):
        """A game with no page shows its options, a hand, a clock and its moves."""
        install_examples(self)
        self.serve()
        ann = await self.visit("/#create=bids", guest="ann", **PHONE)
        await ann.find("combobox", "Rounds").select_option("3")
        await ann.press("Start")
        await ann.sees("This game needs at least 2 players.")
        await ann.press("Add computer")
        await ann.press("Easy")
        await ann.press("Start")
        await expect(ann.find("timer", "Time left")).to_contain_text("0:5")
        for left in 3, 2, 1:
            await ann.sees(f"Rounds left: {left}")
            hand = await ann.page.locator(".secrets li").all_text_contents()
            self.assertEqual(len(hand), left)
            await ann.press(f"Bid {hand[0]}")
        await ann.press("Continue")
        await ann.press("Play again")
        await ann.sees("Rounds left: 3")
        self.assertEqual(ann.page.errors, [])

    async def test_verbs(self):
        """A game that lists no moves gets a form for each verb, and its text stays text."""
        install_awkward_games(self)
        self.serve()
        ann = await self.visit("/#game=graffiti", guest="ann")
        await ann.press("Play alone")
        await ann.sees(Graffiti.title, ".frame-top")
        await ann.sees(MARKUP, ".secrets")
        await ann.submit({"Text": "rude"})
        await ann.sees(f"Not that. {MARKUP}")
        await ann.find("combobox", "Wall").select_option(MARKUP)
        await ann.find("textbox", "Text").fill("half typed")

        bob = await self.on_udp("bob")
        await bob.join_room(1)
        await bob.wait_for_match()
        await bob.act("turn", way="left")
        await ann.sees("turn left", ".text-board")
        await ann.page.keyboard.press("Enter")
        await ann.sees(f"write {MARKUP} half typed", ".text-board")
        await expect(ann.page.locator(".frame :is(b, img)")).to_have_count(0)
        await bob.leave_room()
        await ann.sees("Left", ".frame-players")
        await ann.press("End")
        await ann.sees("Game over")
        self.assertEqual(ann.page.errors, [])

    async def test_blank(self):
        """A move with a blank gets a field, and is sent with the number of the view it answers."""
        self.patch(service, "installed_games", lambda: {"story": Story()})
        requests, read = [], hosted._read
        self.patch(hosted, "_read", lambda *given: requests.append(given[-1]) or read(*given))
        self.serve()
        ann = await self.visit("/#create=story", guest="ann", **PHONE)
        await ann.press("Add computer")
        await ann.press("Easy")
        await ann.press("Start")
        await expect(ann.find("button", "Tell The end.")).to_be_visible()
        await ann.submit({"Words": "Once"})
        await ann.sees("Once", ".text-board")
        self.assertEqual(requests, [Act("tell", '{"words":"Once"}', 1)])

    async def test_hundreds_of_moves(self):
        """They are chosen from menus, which hold only what is allowed. A fault calls it off."""
        install_awkward_games(self)
        self.serve()
        ann = await self.visit("/#game=stones", guest="ann")
        await ann.create_room("stones")
        await ann.press("Start")
        column, row = ann.find("combobox", "Column"), ann.find("combobox", "Row")
        await column.select_option("C")
        await row.select_option("7")
        await ann.press("Put")
        await ann.sees(". . O .", ".text-board")
        await expect(row.locator("option")).to_have_count(19)
        await column.select_option("C")
        await expect(row.locator("option")).to_have_count(18)
        await ann.page.get_by_text("Other moves").click()
        await ann.submit({"Words": "enough"})
        await ann.sees("Called off", ".results")
        await ann.sees("The game has failed")
        self.flushLoggedErrors()


class DungeonTests(Playing, TestCase):
    async def test_join_and_walk(self):
        """With nothing more installed, a player joins a match under way, and walks by key."""
        self.serve()
        bob = await self.on_udp("bob")
        await bob.create_room("cellar", game="dungeon")
        await bob.start_match()
        ann = await self.visit(guest="ann")
        await ann.sees("Dungeon Escape", ".room-card")
        await ann.press("Join cellar")
        await ann.sees("Waiting for bob")
        await bob.act("move", direction="up")
        await ann.sees("Your turn")

        dungeon = bob.match.visible
        bobs, anns = [tuple(each["position"].values()) for each in dungeon["characters"]]
        around = {way: (anns[0] + x, anns[1] + y) for way, (x, y) in STEPS.items()}
        way, (x, y) = next(
            (way, (x, y))
            for way, (x, y) in around.items()
            if dungeon["map"][y][x] not in WALLS and (x, y) != bobs
        )
        await ann.page.keyboard.press(f"Arrow{way.title()}")
        await bob.wait_for_turn()
        self.assertEqual(bob.match.visible["characters"][1]["position"], {"x": x, "y": y})
        drawn = "(figure) => figure.style.translate"
        await ann.sees("Waiting for bob")
        self.assertEqual(await ann.page.locator(".mine").evaluate(drawn), f"{10 * x}px {10 * y}px")
        self.assertEqual(ann.page.errors, [])

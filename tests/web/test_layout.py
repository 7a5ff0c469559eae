"""Every screen at a spread of sizes, with long names: nothing is tiny, covered or cut off.

To add a screen, go to it and `await self.check("its name")`.
"""

import re

from twisted.trial.unittest import TestCase

from linbound.store.authority import HOST
from linbound.wire.codes import Code
from linbound.wire.community_events import Measure, Role
from linbound.wire.requests.tournaments import CreateTournament, SetResult
from tests.support.browser import PHONE, expect, web_url
from tests.support.examples import install_examples
from tests.web.games import install_awkward_games
from tests.web.layout import SIZES, TIGHTEST, layout_faults
from tests.web.players import PASSWORD, Playing

NAMES = [f"{letter}WillowMeadowman" for letter in "MABCDEFG"]
ROOM = "The room with a very long name"
PROJECTORS = [(1024, 768), (1920, 1080)]
ITEMS = ["bunge", "health"] * 3
# It would open by itself if the first turn fell to the page.
_SKIP_LESSON = """async () =>
  (await import("/games/linbound/storage.js")).remember("taught", true)"""
_SEND = """async ([code, ...fields]) => {
  const { send } = await import("/app/state/server.js");
  await send(code, ...fields);
}"""
_INTERRUPT = """async (on) => {
  const { toast, clearToasts } = await import("/app/ui/toasts.js");
  const { trouble } = await import("/app/state/session.js");
  trouble.set(on ? "The server is restarting." : "");
  if (on) for (const turn of "12") toast(`Tournament ${turn} begins in ten minutes.`, "notice");
  else clearToasts();
}"""


class LayoutTests(Playing, TestCase):
    def setUp(self):
        self.faults = []

    async def check(self, screen, sizes=SIZES):
        self.faults += await layout_faults(self.page, screen, sizes)

    async def check_dialog(self, name):
        await self.page.locator("dialog[open]").wait_for()
        await self.check(name, TIGHTEST)
        await self.page.keyboard.press("Escape")

    async def check_interrupted(self, screen):
        await self.page.evaluate(_INTERRUPT, True)
        await self.check(f"{screen} with notices")
        await self.page.evaluate(_INTERRUPT, False)

    def send(self, *request):
        return self.page.evaluate(_SEND, list(request))

    def assert_faultless(self):
        if self.faults:
            self.fail("\n".join(self.faults))
        self.assertEqual(self.page.errors, [])

    async def test_pages(self):
        """The pages between matches."""
        self.serve()
        rival = await self.on_udp(NAMES[1])
        await rival.create_room(ROOM)
        ann = await self.visit(**PHONE, device_scale_factor=1)
        self.page = ann.page
        await ann.sees("Your name")
        await self.check("entrance")
        await ann.press("Sign up")
        await self.check("sign up", TIGHTEST)
        await ann.sign_up(NAMES[0])
        await ann.sees(ROOM, "main")
        await self.check("lobby")
        await self.check_interrupted("lobby")
        await ann.press("Create a room")
        await self.check_dialog("create a room")
        for screen in "Profile", "Guild", "Shop":
            await ann.follow(screen)
            await self.page.locator(f"nav [aria-current]:has-text('{screen}')").wait_for()
            await self.check(screen.lower())
        await self.page.locator(".ware").first.click()
        await self.check_dialog("prices")
        await ann.press(f"Account of {NAMES[0]}")
        await self.check_dialog("account")

        await rival.create_guild(NAMES[2])
        await rival.invite_to_guild(NAMES[0])
        await ann.press("Look", "#toasts")
        await ann.press("Join", ".members")
        await ann.sees("2 members")
        await self.check("own guild", TIGHTEST)
        await ann.press(rival.login, ".members")
        await self.check_dialog("player")
        await rival.say(ROOM, NAMES[0])
        await rival.add_friend(NAMES[0])
        await ann.press("Dismiss", ".toast:has-text('friends')")
        await self.page.set_viewport_size(PHONE["viewport"])
        await ann.press("Chat", "nav")
        await self.check("chat", TIGHTEST)
        await self.page.locator(".side .tabs button").last.click()
        await self.check("friends", TIGHTEST)
        self.assert_faultless()

    async def test_own_room(self):
        """What only a room's owner sees, and a match against the computer."""
        self.serve()
        ann = await self.visit(guest=NAMES[0], **PHONE, device_scale_factor=1)
        self.page = ann.page
        await ann.create_room(ROOM)
        await ann.press("Add computer", ".team-B")
        await ann.press("Easy")
        await self.check("own room")
        for opener in "Invite", "Change map", "Allowed items":
            await self.page.get_by_role("button", name=opener).click()
            await self.check_dialog(opener.lower())
        await ann.press("Start")
        await ann.battle(my_turn="true")
        await self.check("solo")
        await ann.press("Leave")
        await self.check_dialog("desertion")
        self.assert_faultless()

    async def test_small_games(self):
        """The pages of netgame and winter."""
        self.serve("netgame.enabled=yes", "winter.enabled=yes", f"winter.games={ROOM}")
        self.page = (await self.visit("/netgame.html", **PHONE, device_scale_factor=1)).page
        await self.page.locator("#status.good").wait_for()
        await self.check("netgame")
        await self.page.goto(web_url(self.daemon, "/winter.html"))
        await expect(self.page.get_by_label("Game")).to_have_value(ROOM)
        await self.check("winter")
        self.assert_faultless()

    async def test_operate(self):
        """The operator's lists, a player's card and a report."""
        self.serve()
        moderation = self.daemon.linbound.server.moderation
        await moderation.add_user(HOST, NAMES[0], PASSWORD, Role.ADMIN)
        rude, offended = [await self.on_udp(name) for name in NAMES[1:3]]
        await offended.create_room(ROOM)
        await rude.say(ROOM, offended.login)
        await offended.report(rude.login, ROOM)
        await moderation.impose(HOST, Measure.MUTE, rude.login, 3600, ROOM)
        ann = await self.visit("/#operate", **PHONE, device_scale_factor=1)
        self.page = ann.page
        await ann.press("Log in")
        await ann.submit({"Name": NAMES[0], "Password": PASSWORD})
        await ann.sees(rude.login, ".lists")
        await self.check("operate")
        await ann.press(rude.login, ".lists")
        await ann.sees("Muted until")
        await self.check("card")
        await ann.press("Close")
        await ann.press("Invite")
        await ann.press("Make a code")
        await self.page.locator("dialog .qr[src]").wait_for()
        await self.check("invitation", TIGHTEST)
        await ann.press("Close")
        rows = {"Accounts": "muted", "Codes": "Revoke"}
        for tab in *rows, "Rooms", "Bans", "Audit", "Reports":
            await ann.press(tab)
            await ann.sees(rows.get(tab, ROOM), ".listing")
            await self.check(f"operate {tab.lower()}", TIGHTEST)
        await ann.press("Read 1")
        await ann.sees("Whisper", "dialog")
        await self.check("report")
        self.assert_faultless()

    async def test_tournaments(self):
        """Both formats as a referee who plays sees them, and on a projector."""
        self.serve()
        server = self.daemon.linbound.server
        await server.moderation.add_user(HOST, NAMES[0], PASSWORD, Role.MODERATOR)
        for name in NAMES[1:]:
            await (await self.on_udp(name)).log_out()
        ann = await self.visit("/#tournaments", **PHONE, device_scale_factor=1)
        self.page = ann.page
        await ann.press("Log in")
        await ann.submit({"Name": NAMES[0], "Password": PASSWORD})
        await ann.press("New")
        await self.check_dialog("new tournament")
        for format in "knockout", "round-robin":
            number = await server.referee.create(HOST, CreateTournament(ROOM, format=format))
            await server.referee.enter(HOST, number, NAMES)
            page = web_url(self.daemon, f"/#tournaments={number}")
            await self.page.goto(page)
            await ann.sees("You are checked in.")
            await self.check(f"{format} open", TIGHTEST)
            await server.referee.start(HOST, number, everyone=False)
            await ann.sees("It starts when both are ready.")
            await self.check(f"{format} room", TIGHTEST)
            await server.referee.set_result(HOST, SetResult(number, 1, "win", NAMES[0], 0))
            await ann.sees("Referee", "[aria-label='Pairing 1']")
            await self.check(format)
            await ann.press("Result", "[aria-label='Pairing 1']")
            await self.check_dialog(f"{format} result")
            key = await server.tournaments.key_of(number)
            projector = await self.visit(f"/#projector={number}-{key}")
            await projector.sees(NAMES[1])
            self.faults += await layout_faults(projector.page, f"{format} projector", PROJECTORS)
            await server.referee.cancel(HOST, number)
        await ann.follow("Cups")
        await ann.sees("Cancelled", "li.callout")
        await self.check("tournaments", TIGHTEST)
        self.assert_faultless()

    async def test_matches(self):
        """A full room, its match in each mode with every slot filled, its results and replay."""
        self.serve()
        ann = await self.visit(guest=NAMES[0], **PHONE, device_scale_factor=1)
        self.page = ann.page
        await self.page.evaluate(_SKIP_LESSON)
        owner, *others = rivals = [await self.on_udp(name) for name in NAMES[1:]]
        for mode, teams in ("duo", 2), ("multi", 4), ("points", 8):
            room = await owner.create_room(ROOM)
            await owner.configure_room(type=mode, teams=teams, team_size=8 // teams)
            for other in others:
                await other.join_room(room.number)
                await other.take_seat()
            await ann.press(f"Join {ROOM}")
            await ann.sees(ROOM, ".room")
            for item in ITEMS:
                await self.send(Code.LOADOUT, f"+{item}")
            await ann.press("I'm ready")
            await owner.until(lambda: owner.room.can_start)
            if mode != "multi":
                await self.check(f"room of {teams} teams")
            await self.daemon.linbound.server.moderation.announce(HOST, "Before the match")
            await ann.sees("Before the match", "#toasts")
            await owner.start_match()
            await ann.battle()
            self.assertEqual(await self.page.locator(".toast").count(), 0)
            if mode == "duo":
                await ann.press("How to play")
                await self.check("how to play")
                await ann.press("Got it")
                await ann.press("Chat", ".arena")
                await self.check_interrupted(mode)
            else:
                await self.check(mode)
            for rival in rivals:
                await rival.leave_room()
            await ann.sees("Victory!", ".results")
            if mode == "multi":
                await ann.sees(re.compile("Purple team: [1-3] li(fe|ves) left"), ".results")
            if mode != "points":
                await ann.press("Lobby")
        await ann.sees("Purple team: 0 points", ".results")
        await self.check("results")
        await ann.follow("Watch replay")
        await ann.press("Pause")
        await self.check("replay")
        await ann.press("Speed 8×")
        await ann.sees("Watch again")
        await ann.sees("Purple team: 0 points", "dialog")
        await self.check("replay's result")
        await ann.press("Done")
        for screen, part in ("Leaders", ".leaders"), ("Profile", ".past-match"):
            await ann.follow(screen)
            await ann.sees(NAMES[1], part)
            await self.check(f"{screen.lower()} after matches")
        self.assert_faultless()

    async def test_other_games(self):
        """Each kind of board in the frame, with as many players as it takes."""
        install_examples(self)
        install_awkward_games(self)
        self.serve()
        ann = await self.visit(guest=NAMES[0], **PHONE, device_scale_factor=1)
        self.page = ann.page
        await self.check("lobby with seven games")
        computers = {"four": 1, "paddle": 1, "dungeon": 3, "bids": 5, "stones": 11, "graffiti": 0}
        for game, count in computers.items():
            await self.send(Code.CREATE_ROOM, ROOM, "", game)
            for _ in range(count):
                await self.send(Code.ADD_COMPUTER, "easy")
            await ann.press("Start")
            await self.page.locator(".text-board span, .board > *").first.wait_for()
            self.set_clock(self.timeout)
            await (self.check_interrupted if game == "bids" else self.check)(game)
            if game != "graffiti":
                await ann.press("Leave")
                await ann.press("Leave", "dialog")
                await ann.sees("Create a room")
        await ann.press("End")
        await ann.sees("Game over")
        await self.check("last board")
        self.assert_faultless()

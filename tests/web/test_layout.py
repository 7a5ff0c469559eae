"""Every screen at a spread of sizes, with long names: nothing is tiny, covered or cut off.

To add a screen, go to it and `await self.check("its name")`. To look at the screens, name a folder
for their pictures in LINBOUND_SCREENSHOTS.
"""

import os
from pathlib import Path

from twisted.trial.unittest import TestCase

from linbound.store.authority import HOST
from linbound.wire.codes import Code
from linbound.wire.community_events import Measure, Role
from tests.support.browser import PHONE
from tests.support.examples import install_examples
from tests.web.games import install_awkward_games
from tests.web.players import PASSWORD, Playing

SIZES = [
    (320, 568),
    (390, 844),
    (568, 320),
    (640, 360),
    (667, 375),
    (768, 1024),
    (1024, 768),
    (1280, 720),
]
NAMES = [f"{letter}WillowMeadowman" for letter in "MABCDEFG"]
ROOM = "The room with a very long name"
ITEMS = ["bunge", "health"] * 3
LIMITS = {
    "leastControl": 32,
    "leastField": 120,
    "panels": ".bt-order li, .bt-gauges, .bt-score, .bt-tools, .bt-help, .bt-console, .bt-watch,"
    " .bt-chat form, .trouble, .toast",
}
_AUDIT = Path(__file__).with_name("layout.js").read_text()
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

    async def check(self, screen):
        for width, height in SIZES:
            await self.page.set_viewport_size({"width": width, "height": height})
            where = f"{screen} {width}x{height}"
            faults = await self.page.evaluate(_AUDIT, LIMITS)
            self.faults += [f"{where}: {fault}" for fault in faults]
            if folder := os.environ.get("LINBOUND_SCREENSHOTS"):
                await self.page.screenshot(path=f"{folder}/{where}.png")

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
        await ann.sign_up(NAMES[0])
        await ann.sees(ROOM, "main")
        await self.check("lobby")
        await self.check_interrupted("lobby")
        for screen in "Shop", "Leaders", "Guild", "Profile":
            await ann.follow(screen)
            await self.page.locator(f"nav [aria-current]:has-text('{screen}')").wait_for()
            await self.check(screen.lower())
        await ann.press(f"Account of {NAMES[0]}")
        await self.check("account")
        self.assert_faultless()

    async def test_operate(self):
        """The operator's lists, a player's card and a report."""
        self.serve()
        moderation = self.daemon.linbound.server.moderation
        await moderation.add_user(HOST, NAMES[0], PASSWORD, Role.ADMIN)
        rude, offended = [await self.on_udp(name) for name in NAMES[1:3]]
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
        await ann.press("Reports")
        await ann.press("Read 1")
        await ann.sees("Whisper", "dialog")
        await self.check("report")
        self.assert_faultless()

    async def test_matches(self):
        """A full room, its match in each mode with every slot filled, its results and replay."""
        self.serve()
        ann = await self.visit(guest=NAMES[0], **PHONE, device_scale_factor=1)
        self.page = ann.page
        owner, *others = rivals = [await self.on_udp(name) for name in NAMES[1:]]
        for mode, teams in ("duo", 2), ("multi", 4), ("points", 4):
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
            if mode == "duo":
                await self.check("room")
            await owner.start_match()
            await ann.battle()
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
            if mode != "points":
                await ann.press("Lobby")
        await self.check("results")
        await ann.follow("Watch replay")
        await ann.press("Pause")
        await self.check("replay")
        await ann.press("Speed 8×")
        await ann.sees("Watch again")
        await self.check("replay's result")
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
            await (self.check_interrupted if game == "bids" else self.check)(game)
            if game != "graffiti":
                await ann.press("Leave")
                await ann.press("Leave", "dialog")
                await ann.sees("Create a room")
        await ann.press("End")
        await ann.sees("Game over")
        await self.check("last board")
        self.assert_faultless()

"""The netgame and winter pages, played in Chromium."""

from twisted.trial.unittest import TestCase

from linbound.netgame.codec import TILE_OF, Direction, TileKind
from linbound.winter.codec import ShootMessage, encode
from tests.support.browser import PHONE, expect, open_page, until, web_url
from tests.support.daemons import start_daemon
from tests.web.support import SPY_ON_SOCKETS, open_socket

_SUBSCRIBE = b"winter\x01\x05north\x00\x00"
_SLOW_WINTER = "web.enabled=yes", "winter.enabled=yes", "winter.step_ms=60000"
_SPY_ON_PILOT = """async () => {
  const { prototype } = (await import("/netgame/pilot.js")).Pilot;
  const { press } = prototype;
  prototype.press = function (action) { press.call((window.pilot = this), action); };
}"""

_STATUS_AT_NEWS = """() => new Promise((resolve) => {
  const tell = () => resolve(document.getElementById("status").textContent);
  new MutationObserver(tell).observe(document.getElementById("news"), { childList: true });
})"""


async def open_game(test, daemon, game, **options):
    return await open_page(test, web_url(daemon, f"/{game}.html"), SPY_ON_SOCKETS, **options)


class NetgamePageTests(TestCase):
    async def join(self, *settings, **options):
        daemon = start_daemon(
            self, "web.enabled=yes", "netgame.enabled=yes", "netgame.turn_ms=50", *settings
        )
        self.watcher = await open_socket(self, daemon, "netgame")
        self.watcher.send(b"\0")
        page = await open_game(self, daemon, "netgame", **options)
        await expect(page.get_by_role("status")).to_have_text("Playing")
        return page

    async def board_shows(self, kind, direction=None):
        while True:
            tiles = [TILE_OF[byte] for byte in (await self.watcher.receive())[5:]]
            if any(each.kind is kind and direction in (None, each.direction) for each in tiles):
                return

    async def test_keys(self):
        """A key turns the tank; and a page that loses its WebSocket gets back on the board."""
        page = await self.join()
        await page.keyboard.press("ArrowRight")
        await self.board_shows(TileKind.PLAYER, Direction.EAST)
        await page.evaluate("sockets[0].close()")
        await until(page, "sockets[1]?.readyState === WebSocket.OPEN")
        await expect(page.get_by_role("status")).to_have_text("Playing")
        await expect(page.locator("#players")).to_have_text("1")
        await page.keyboard.press("KeyA")
        await self.board_shows(TileKind.PLAYER, Direction.WEST)
        self.assertEqual(page.errors, [])

    async def test_touch_in_lockstep(self):
        """On a phone the pad turns and fires, also when the server waits for every player."""
        page = await self.join("netgame.sync=lockstep", **PHONE)
        await page.get_by_role("button", name="South").tap()
        await self.board_shows(TileKind.PLAYER, Direction.SOUTH)
        # A shot at a solid does nothing, and no tile has solids on three sides.
        for side in "West", "East", "North":
            await page.get_by_role("button", name="Fire").tap()
            await page.get_by_role("button", name=side).tap()
            if await self.fired_before_facing(Direction[side.upper()]):
                break
        else:
            self.fail("no rocket appeared")
        self.assertEqual(page.errors, [])

    async def fired_before_facing(self, direction):
        while True:
            for tile in map(TILE_OF.__getitem__, (await self.watcher.receive())[5:]):
                if tile.kind is TileKind.ROCKET or tile[:2] == (TileKind.PLAYER, direction):
                    return tile.kind is TileKind.ROCKET

    async def test_firing_while_driving(self):
        """A direction that is held goes on after a shot."""
        page = await self.join()
        held = "window.pilot.held.join()"
        await page.evaluate(_SPY_ON_PILOT)
        await page.keyboard.down("ArrowRight")
        await until(page, f"{held} === '{Direction.EAST:d}'")
        await page.keyboard.press("Space")
        self.assertEqual(await page.evaluate(held), f"{Direction.EAST:d}")
        await page.keyboard.up("ArrowRight")
        self.assertEqual(await page.evaluate(held), "")

    async def test_pad_in_view(self):
        """On a small phone, either way round, the board and the pad need no scrolling."""
        page = await self.join(**PHONE)
        for width, height in (320, 568), (360, 640), (568, 320), (640, 360):
            await page.set_viewport_size({"width": width, "height": height})
            for part in "canvas", ".pad":
                await expect(page.locator(part)).to_be_in_viewport(ratio=0.99)

    async def test_switched_off(self):
        """The page of a game that is off says so."""
        page = await open_game(self, start_daemon(self, "web.enabled=yes"), "netgame")
        await expect(page.get_by_role("status")).to_have_text("This server does not host netgame.")
        self.assertEqual(page.errors, [])


class WinterPageTests(TestCase):
    async def join(self, **options):
        """Returns the page, and the cell of a zombie that stands still."""
        self.daemon = daemon = start_daemon(self, *_SLOW_WINTER, "winter.games=north,south")
        self.watcher = watcher = await open_socket(self, daemon, "winter")
        watcher.send(_SUBSCRIBE)
        x, y = (await watcher.receive())[-2:]
        page = await open_game(self, daemon, "winter", **options)
        await expect(page.get_by_role("status")).to_contain_text("is coming")
        return page, x, y

    async def test_keys(self):
        """After a reconnection the keys aim and shoot, and a name that holds HTML stays text."""
        page, x, y = await self.join()
        await page.evaluate("sockets[0].close()")
        await until(page, "sockets[1]?.readyState === WebSocket.OPEN")
        await page.get_by_label("Archer").fill("<b>Ann</b>")
        await page.keyboard.press("Enter")
        await page.keyboard.press("Space")
        await expect(page.locator("#misses")).to_have_text("1")
        for key in ["ArrowUp"] * 9 + ["ArrowLeft"] * 9 + ["KeyS"] * x + ["KeyD"] * y + ["Space"]:
            await page.keyboard.press(key)
        await expect(page.locator("#hits")).to_have_text("1")
        await expect(page.locator("#news")).to_have_text("<b>Ann</b> shot the zombie.")
        self.assertEqual(page.errors, [])

    async def test_touch(self):
        """On a phone the field stands upright, and a tap on the zombie hits it."""
        page, x, y = await self.join(**PHONE)
        canvas = page.locator("canvas")
        box = await canvas.bounding_box()
        position = {"x": (x + 0.5) * box["width"] / 10, "y": (y + 0.5) * box["height"] / 30}
        await canvas.tap(position=position)
        await expect(page.locator("#hits")).to_have_text("1")
        self.assertEqual(page.errors, [])

    async def test_namesake(self):
        """The name outlasts a reload, and another archer of that name has a score apart."""
        page, x, y = await self.join(**PHONE)
        await page.get_by_label("Archer").fill("Ann")
        await page.reload()
        await expect(page.get_by_label("Archer")).to_have_value("Ann")
        await expect(page.get_by_role("status")).to_contain_text("is coming")
        self.watcher.send(encode(ShootMessage(b"north", b"Ann", x, y)))
        await expect(page.locator("#news")).to_have_text("Ann shot the zombie.")
        await expect(page.locator("#hits")).to_have_text("0")
        for part in "#news", "#name", ".help":
            await expect(page.locator(part)).to_be_in_viewport()

    async def test_breach(self):
        """A loss is not called quiet."""
        daemon = start_daemon(self, "web.enabled=yes", "winter.enabled=yes", "winter.step_ms=10")
        page = await open_game(self, daemon, "winter")
        self.assertEqual(await page.evaluate(_STATUS_AT_NEWS), "The Wall is breached")

    async def test_changing_games(self):
        """Arrows never switch the game, and a server that comes back with others is followed."""
        page, *_ = await self.join()
        games = page.get_by_label("Game")
        await games.press("ArrowDown")
        await expect(games).to_have_value("north")
        port = self.daemon.getServiceNamed("web").port
        await self.daemon.stopService()
        await expect(page.get_by_role("status")).to_have_text("Reconnecting…")
        start_daemon(self, *_SLOW_WINTER, "winter.games=east", f"web.port={port}")
        await expect(page.get_by_role("status")).to_contain_text("is coming")
        await expect(games).to_have_text("east")

    async def test_slow_server(self):
        """A long silence between zombies is not taken for an outage."""
        page, x, y = await self.join()
        await page.clock.install()
        await page.reload()
        await expect(page.get_by_role("status")).to_contain_text("is coming")
        self.watcher.send(encode(ShootMessage(b"north", b"Bob", x, y)))
        await expect(page.get_by_role("status")).to_have_text("All is quiet")
        await page.clock.fast_forward(20_000)
        await until(page, "sockets[1]?.readyState === WebSocket.OPEN")
        self.assertEqual(await page.get_by_role("status").text_content(), "All is quiet")

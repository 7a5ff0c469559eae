"""The battle view in Chromium, playing a real daemon's match against a UDP client."""

from twisted.trial.unittest import TestCase

from tests.support.browser import PHONE, expect, open_page, until, web_url
from tests.support.daemons import connect_client, start_daemon
from tests.web.players import ANY_SPEED, Person

# The least that a page must do to host the view.
_HOST = """async (room) => {
  const { Connection } = await import("/wire/connection.js");
  const { Code, PROTOCOL_VERSION } = await import("/wire/events.js");
  const { BattleView } = await import("/games/linbound/battle/view.js");
  const connection = new Connection();
  const ask = (code, ...fields) => connection.request(code, fields);
  const answer = (code, ...fields) => connection.request(code, fields, { responseId: prompt });
  const seats = new Map();
  let settings, prompt;
  Object.assign(window, { ask, answer, Code, log: [], walks: [] });
  window.show = (options) => {
    window.view?.destroy();
    window.results = null;
    document.body.replaceChildren();
    Object.assign(document.body.style, { margin: 0, height: "100vh" });
    window.view = new BattleView(document.body, {
      me: "Zoe", matchId: String(log.length), settings, arsenal, seats: [...seats.values()],
      mask: async (map, side) => (await ask(Code.MAP, map, side)).rows,
      actions: {
        walk: (x) => walks.push(performance.now()) && ask(Code.POSITION, x),
        shoot: (...shot) => answer(Code.SHOT, ...shot),
        skip: () => answer(Code.SKIP),
        useItem: (item) => ask(Code.USE_ITEM, item),
        switchMobile: () => ask(Code.SWITCH_MOBILE),
        chooseDrop: (x) => ask(Code.DROP_IN, x),
      },
      onFinished: (results) => (window.results = results),
      onLeave: () => ask(Code.LEAVE_ROOM),
      ...options,
    });
  };
  connection.onEvent((event, message) => {
    if (event.event === "RoomSettings") settings = event;
    if (event.event === "Seat") seats.set(event.login, event);
    if (event.event === "YourTurn") prompt = message.id;
    if (event.event === "MatchStarted") show({});
    if (event.event === "Chat") view.say(event.author, event.text, "Room");
    if (window.view) log.push(event), view.feed(event);
  });
  await connection.open();
  await ask(Code.GUEST_LOGIN, "Zoe", PROTOCOL_VERSION);
  const arsenal = (await ask(Code.ARSENAL)).rows;
  await ask(Code.JOIN_ROOM, room);
}"""
# Otherwise Chromium asks for /favicon.ico, and logs the 404.
_NAME_AN_ICON = """addEventListener("DOMContentLoaded", () => document.head.append(
  Object.assign(document.createElement("link"), { rel: "icon", href: "/favicon.svg" })
))"""
_LAST = "(name) => log.findLast((each) => each.event === name)"
# A real tap could last long enough to fire on a busy machine.
_CLICK_IN_NO_TIME = """(button) => {
  for (const type of ["pointerdown", "pointerup"])
    button.dispatchEvent(new PointerEvent(type, { pointerId: 1 }));
}"""
_MY_SHOT = "() => log.find((each) => each.event === 'Shot' && each.sender === 'Zoe')"


class BattleTests(TestCase):
    async def start(self, page_options=None, items=(), **room_settings):
        """Begin a match between Zoe in the browser and Rex on UDP, and wait for Zoe's turn."""
        daemon = start_daemon(self, *ANY_SPEED)
        self.rex = await connect_client(self, daemon.linbound.listeners.port, guest="Rex")
        room = await self.rex.create_room("arena")
        if room_settings:
            await self.rex.configure_room(**room_settings)
        url = web_url(daemon, "/site.json")
        page = await open_page(self, url, _NAME_AN_ICON, **(page_options or {}))
        self.page = page
        await page.evaluate(_HOST, room.number)
        for item in items:
            await page.evaluate("(item) => ask(Code.LOADOUT, '+' + item)", item)
        await page.evaluate("() => ask(Code.SEAT, 'B', 1)")
        await self.rex.start_match()
        self.battle = page.locator("[data-battle]")
        self.zoe = page.locator("[data-player=Zoe]")
        if (await until(page, _LAST, "Turn"))["login"] == "Rex":
            await self.rex_skips()
        await expect(self.battle).to_have_attribute("data-my-turn", "true")
        return page

    def tearDown(self):
        self.assertEqual(self.page.errors, [])

    async def rex_skips(self):
        await self.rex.wait_for_turn()
        await self.rex.skip()

    async def test_keys(self):
        """The keys aim, choose a weapon, charge and fire; the shot's power is then marked."""
        page = await self.start({"reduced_motion": "no-preference"})
        await expect(page.locator("[data-help]")).to_be_visible()
        for key in "ArrowRight", "ArrowUp", "ArrowUp", "ArrowUp", "ArrowDown", "2":
            await page.keyboard.press(key)
        await expect(page.locator("[data-angle]")).to_have_attribute("data-angle", "47")
        await page.keyboard.down("Space")
        await Person(page).charge_to(300)
        await page.keyboard.up("Space")
        shot = await until(page, _MY_SHOT)
        self.assertEqual((shot["angle"], shot["weapon"]), (47, 2))
        self.assertGreaterEqual(shot["power"], 300)
        await expect(page.locator(f"[data-last-power='{shot['power']}']")).to_be_visible()
        await expect(page.locator("[data-help]")).to_be_hidden()

    async def test_walking(self):
        """A held key walks the mobile, at fewer requests than the server allows."""
        page = await self.start()
        start = int(await self.zoe.get_attribute("data-x"))
        direction, key = (1, "ArrowRight") if start < 900 else (-1, "ArrowLeft")
        await page.keyboard.down(key)
        await until(page, "() => walks.length > 3")
        await page.keyboard.up(key)
        await until(
            page,
            "() => log.findLast((each) => each.event === 'Position').x"
            " == document.querySelector('[data-player=Zoe]').dataset.x",
        )
        self.assertGreater((int(await self.zoe.get_attribute("data-x")) - start) * direction, 0)
        times = await page.evaluate("() => walks")
        self.assertGreater((times[-1] - times[0]) / (len(times) - 1), 1000 / 50)

    async def test_touch(self):
        """On a phone the dial aims, and FIRE must be held."""
        page = await self.start(PHONE)
        dial = page.locator("[data-angle]")
        await page.keyboard.press("ArrowRight")  # Or Zoe might begin by facing left.
        await expect(dial).to_have_attribute("data-angle", "45")
        await dial.tap(position={"x": 35, "y": 45})
        await until(page, "() => document.querySelector('[data-angle]').dataset.angle > 120")
        angle = int(await dial.get_attribute("data-angle"))
        fire = page.locator("[data-action=fire]")
        await fire.evaluate(_CLICK_IN_NO_TIME)
        await expect(page.get_by_text("Hold FIRE to build up power")).to_be_visible()
        await Person(page).fire_by_touch()
        self.assertEqual((await until(page, _MY_SHOT))["angle"], angle)

    async def test_items_and_refusal(self):
        """An item is used and the reserve called; a second item is refused, in words."""
        page = await self.start(items=["bunge", "dual"], type="duo")
        await page.locator("[data-item=bunge]").click()
        await expect(page.locator("[data-item]")).to_have_count(1)
        await page.locator("[data-item=dual]").click()
        await expect(page.locator("[data-refusal]")).to_contain_text("item")
        await page.locator("[data-action=switch]").click()
        await expect(self.zoe).to_have_attribute("data-life", "450")

    async def test_super_shot(self):
        """A super shot that is not ready cannot be chosen, and the player is told when it is."""
        page = await self.start()
        await page.evaluate("() => answer(Code.SHOT, 1000, 90, 55)")
        await page.locator("[data-weapon='55']:not([data-wait='0'])").click()
        await expect(page.locator("[data-refusal]")).to_contain_text("super shot is ready in")
        await expect(page.locator("[data-weapon='1']")).to_have_attribute("aria-pressed", "true")

    async def test_leaving(self):
        """Leaving asks first, and deserts only when that is confirmed."""
        page = await self.start()
        await page.locator("[data-action=leave]").click()
        await expect(page.get_by_role("dialog")).to_contain_text("desertion")
        await page.locator("[data-action=stay]").click()
        await page.locator("[data-action=skip]").click()
        await until(page, "() => log.some((each) => each.sender === 'Zoe')")
        await page.locator("[data-action=leave]").click()
        await page.locator("[data-action=desert]").click()
        await self.rex.until(lambda: self.rex.match.results)

    async def test_mute(self):
        """The mute switch is remembered by the next match."""
        page = await self.start()
        await page.locator("[data-action=mute]").click()
        await page.evaluate("() => show({})")
        await expect(page.locator("[data-action=mute]")).to_have_attribute("aria-pressed", "true")

    async def test_hidden(self):
        """A hidden page, which gets no frames, still reaches the results."""
        page = await self.start()
        await page.evaluate("""() => {
          Object.defineProperty(document, "hidden", { value: true });
          window.requestAnimationFrame = () => 0;
        }""")
        await self.rex.leave_room()
        results = await until(page, "() => results")
        self.assertEqual([each["login"] for each in results["players"] if each["won"]], ["Zoe"])

    async def test_replay(self):
        """A replay plays to its results, though its map is gone and a mobile is unknown."""
        page = await self.start()
        await page.evaluate("() => answer(Code.SHOT, 0, 45, 1)")  # At her own feet.
        await until(page, _MY_SHOT)
        await self.rex.leave_room()
        await until(page, _LAST, "Results")
        await page.evaluate("""() => {
          const settings = { type: "solo", map: "gone", side: "A" };
          show({ me: null, replay: true, settings });
          for (const event of log) view.feed(event.mobile ? { ...event, mobile: "kite" } : event);
        }""")
        await expect(page.locator("[data-refusal]")).to_contain_text("the ground is a guess")
        await page.locator("[data-speed='8']").click()
        await until(page, "() => results")
        last = await page.evaluate(
            "() => log.findLast((each) => each.event === 'Position' && each.login === 'Zoe')"
        )
        self.assertLess(last["life"], 1000)
        await expect(self.zoe).to_have_attribute("data-life", str(last["life"]))
        await expect(page.locator("[data-player=Rex]")).to_have_attribute("data-dead", "true")
        page.errors[:] = [each for each in page.errors if "404" not in each]  # The map's pictures.

    async def test_dropping_in(self):
        """A player who waits to come back chooses where by pressing the map."""
        page = await self.start(type="multi")
        await page.evaluate("""() => {
          const actions = { chooseDrop: async (x) => (window.chosen = x) };
          show({ actions });
          const death = [{ event: "Died" }, { event: "Respawn", x: 5, turns: 2 }];
          for (const event of log) view.feed(event);
          for (const event of death) view.feed({ ...event, login: "Zoe" });
        }""")
        await expect(page.locator("[data-prompt]")).to_contain_text("2 turns")
        await page.mouse.click(300, 400)
        left = await until(page, "() => window.chosen")
        await page.mouse.click(900, 400)
        self.assertGreater(await until(page, "(old) => chosen !== old && chosen", left), left)

"""Whole journeys through the browser client, in Chromium against a real daemon."""

from random import Random

from twisted.internet.defer import Deferred
from twisted.trial.unittest import TestCase

from linbound.client import play_match
from linbound.wire.match_events import Shot
from tests.support.browser import PHONE, expect, until, web_url
from tests.support.daemons import scratch_folder
from tests.web.players import Playing
from tests.web.support import SPY_ON_SOCKETS

# Ann's tank cannot end the match before she has reloaded, whatever the wind. Bob's rock soon does.
SHORT_AND_WELL_PAID = """
[mobiles tank]
life = 100
[weapons tank 1]
damage = 10
[rewards victory]
gold = 900
[rewards defeat]
gold = 900
"""
MARKUP = "<img src=x onerror=alert(1)>"
MY_TURN = '[data-my-turn="true"] [data-action="fire"]:enabled'


async def next_turn_of(login, client):
    """That player's turn as soon as it is open, or None at the end of the match."""
    match = client.match
    await client.until(lambda: match.results or (match.turn and match.turn.login == login))
    return None if match.results else match.turn


async def skip_until_turn_of(login, client):
    await client.until(lambda: client.match.turn)
    while client.match.turn.login != login:
        await client.wait_for_turn()
        await client.skip()
        await client.until(lambda: client.match.turn)


class PlayTests(Playing, TestCase):
    async def test_whole_match(self):
        """One signs up, fights a UDP player across a reload, shops, and watches the replay."""
        balance = scratch_folder(self) / "balance.txt"
        balance.write_text(SHORT_AND_WELL_PAID)
        self.serve(f"battle.balance={balance}")
        ann = await self.visit(reduced_motion="no-preference")
        page = ann.page
        await ann.sign_up("ann")
        await ann.create_room("duel")
        bob = await self.on_udp("bob")
        await bob.join_room((await bob.list_rooms())[0].number)
        await ann.press("Start")
        await ann.sees("Not ready: bob.")
        await bob.choose_mobile("rock")
        await bob.take_seat()
        await ann.press("Start")

        # Bob holds his fire until after the reload, so that the match lasts that long.
        await bob.wait_for_match()
        await skip_until_turn_of("ann", bob)
        await ann.battle(my_turn="true")
        dial = page.get_by_role("meter", name="Angle")
        await page.keyboard.press("ArrowUp")
        await expect(dial).to_have_text("46°")
        angle = int(await dial.get_attribute("data-angle"))
        await ann.fire()
        shot = await bob.next_event(Shot)
        self.assertEqual((shot.sender, shot.angle), ("ann", angle))
        await bob.wait_for_turn()
        await page.reload()
        await ann.battle(turn="bob")
        await skip_until_turn_of("ann", bob)
        await ann.battle(my_turn="true")
        await ann.fire()
        self.assertEqual((await bob.next_event(Shot)).sender, "ann")

        fighting = Deferred.fromCoroutine(play_match(bob, Random(1), error=0))
        while turn := await next_turn_of("ann", bob):
            await ann.battle(my_turn="true", turn_number=turn.number)
            await ann.fire()
            await bob.until(lambda: bob.match.turn is not turn)
        [own] = [each for each in (await fighting).players if each.login == "ann"]
        await ann.sees("Victory!" if own.won else "Defeat", ".results")
        await ann.sees(f"+{own.gold:,}", ".results .own")

        await ann.follow("Shop")
        await page.get_by_role("button", name="Paper hat").click()
        await page.get_by_role("button", name="A day").click()
        await ann.sees("Worn", ".wares")
        account = await bob.player_info("ann")
        self.assertEqual((account.worn_items, account.gold), ("paper_hat", own.gold - 30))
        await ann.sees(f"{account.gold:,}", ".wallet")

        await ann.follow("Profile")
        await ann.follow("Replay")
        self.assertEqual(page.url, web_url(self.daemon, f"/#replay={bob.match.id}"))
        await ann.press("Speed 8×")
        await ann.sees(f"+{own.gold:,}", "dialog")
        await ann.press("Done")

        await ann.follow("Leaders")
        await ann.sees("of 2.")
        await ann.follow("Shop")
        await ann.press("Yours")
        await ann.press("Sell")
        await ann.press("Sell", "dialog")
        await ann.sees("You own nothing yet.")
        self.assertEqual(page.errors, [])

    async def test_first_shot(self):
        """On a phone, the third press after typing a name fires the first shot."""
        self.serve()
        ann = await self.visit(**PHONE)
        await ann.fill("Your name", "ann")
        await ann.find("button", "Play").tap()
        await ann.find("button", "Play the computer").tap()
        await ann.battle(my_turn="true")
        watcher = await self.on_udp("watcher")
        await watcher.spectate((await watcher.list_rooms())[0].number)
        await ann.fire_by_touch()
        self.assertEqual((await watcher.next_event(Shot)).sender, "ann")
        self.assertEqual(ann.page.errors, [])

    async def test_page_weight(self):
        """The first page is under 500 KiB even before compression, and all from this server."""
        self.serve()
        ann = await self.visit()
        await ann.sees("Your name")
        await ann.page.wait_for_load_state("networkidle")
        files = await ann.page.evaluate(
            """() => ["navigation", "resource"]
                .flatMap((type) => performance.getEntriesByType(type))
                .map((entry) => [entry.name, entry.decodedBodySize])"""
        )
        self.assertIn(web_url(self.daemon, "/app/main.js"), dict(files))
        self.assertEqual([url for url, _ in files if not url.startswith(web_url(self.daemon))], [])
        self.assertLess(sum(size for _, size in files), 500 * 1024)

    async def test_icon(self):
        """Each page names an icon that the browser can draw."""
        self.serve("netgame.enabled=yes", "winter.enabled=yes")
        page = (await self.visit()).page
        for path in "/", "/netgame.html", "/winter.html":
            await page.goto(web_url(self.daemon, path))
            width = await page.evaluate("""async () => {
                const icon = new Image();
                icon.src = document.querySelector("link[rel=icon]").href;
                await icon.decode();
                return icon.naturalWidth;
            }""")
            self.assertGreater(width, 0, path)

    async def test_markup_is_text(self):
        """Names, room titles and chat that hold HTML appear as they were typed."""
        self.serve()
        ann = await self.visit(guest="<i>ann</i>")
        bob = await self.on_udp("<u>bob</u>")
        await bob.create_room(MARKUP)
        await bob.say(MARKUP)
        await ann.sees(MARKUP, ".room-list")
        await ann.sees(f"<u>bob</u> {MARKUP}", ".log")
        await bob.invite("<i>ann</i>")
        await ann.sees(f"<u>bob</u> invites you to “{MARKUP}”.")
        await ann.press("Join", "#toasts")
        await ann.sees(MARKUP, ".room")
        await ann.sees("<i>ann</i>", ".teams")
        made = ann.page.locator('u, i:has-text("ann"), img[src="x"]')
        self.assertEqual(await made.count(), 0)
        await ann.press("I'm ready")
        await bob.until(lambda: bob.room.can_start)
        await bob.start_match()
        await ann.battle()
        await bob.say(MARKUP, "ROOM")
        await ann.sees(MARKUP, ".arena")
        await ann.sees("<u>bob</u>", ".arena")
        self.assertEqual(await made.count(), 0)
        self.assertEqual(ann.page.errors, [])

    async def test_dropped_socket(self):
        """A match goes on over a new WebSocket, and the page says when it is cut off."""
        self.serve()
        ann = await self.visit()
        await ann.page.add_init_script(SPY_ON_SOCKETS)
        await ann.page.reload()
        await ann.fill("Your name", "ann")
        await ann.press("Battle a computer right now")
        await ann.battle(my_turn="true")
        banner = await ann.page.evaluate(
            """() => new Promise((resolve) => {
                const banner = document.querySelector(".trouble");
                new MutationObserver(() => resolve(banner.textContent))
                    .observe(banner, { childList: true });
                sockets.at(-1).close();
            })"""
        )
        self.assertEqual(banner, "The server is restarting, or out of reach. Reconnecting…")
        await until(ann.page, "!document.querySelector('.trouble').textContent")
        await ann.fire()
        await ann.page.locator("[data-last-power]").wait_for()
        self.assertEqual(ann.page.errors, [])

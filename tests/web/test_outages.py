"""The browser client when its network is cut, or its page reloaded, at each stage of a match."""

import re
from time import time

from twisted.trial.unittest import TestCase

from linbound.wire.match_events import ItemUsed, Shot
from tests.support.browser import expect, open_page, until
from tests.support.daemons import scratch_folder
from tests.support.examples import install_examples
from tests.support.tcp_proxy import TcpProxy
from tests.web.players import WINDOW, Person, Playing
from tests.web.test_play import skip_until_turn_of

TURN_SECONDS = 120
EVERY_SHOT_IS_FINED = "[penalties team damage]\ndamage = 0\ngold = 5000\n"
OUTAGE_SECONDS = 20
DROPPED = "your move was not played"
# A clock that began late runs as fast as the true one, and so never passes this.
_CLOCK_IS_TRUE = """(ends) => {
  const parts = document.querySelector("[role=timer]").textContent.split(":");
  const shown = parts.reduce((sum, part) => sum * 60 + Number(part), 0);
  return Math.abs(shown - (ends - Date.now() / 1000)) < 10;
}"""
_MATCH_IS_FINISHED = "async () => (await import('/app/state/room.js')).outcome.value !== null"


class BehindProxy(Playing):
    async def arrive(self, web_port):
        self.proxy = TcpProxy(self, web_port)
        ann = Person(await open_page(self, self.proxy.url, **WINDOW))
        await ann.submit({"Your name": "ann"})
        await ann.is_called("ann")
        return ann

    async def meet(self, *settings):
        """Ann in the browser owns a room in which Bob, on UDP, is ready."""
        self.serve(*settings)
        ann = await self.arrive(self.daemon.getServiceNamed("web").port)
        bob = await self.on_udp("bob")
        await ann.create_room("duel")
        await bob.join_room((await bob.list_rooms())[0].number)
        await bob.take_seat()
        return ann, bob

    async def fight(self, *settings):
        ann, bob = await self.meet(*settings)
        await ann.page.locator(".shelf button").nth(5).click()
        await ann.press("Start")
        await bob.wait_for_match()
        await skip_until_turn_of("ann", bob)
        await ann.battle(my_turn="true")
        return ann, bob

    def is_cut_off(self, ann):
        return ann.sees("Reconnecting…", ".trouble")

    def is_back(self, ann):
        return expect(ann.page.locator(".trouble")).to_be_empty()


class CutTests(BehindProxy, TestCase):
    async def test_turn_begins_meanwhile(self):
        """After a silent cut the clock shows what is really left, and the turn can be played."""
        ann, bob = await self.fight()
        await ann.press("Skip this turn")
        await bob.wait_for_turn()
        self.proxy.stall()
        await skip_until_turn_of("ann", bob)
        self.age_match(OUTAGE_SECONDS)
        ends = time() + TURN_SECONDS - OUTAGE_SECONDS
        await self.is_cut_off(ann)
        self.proxy.mend()
        await ann.battle(my_turn="true")
        await until(ann.page, _CLOCK_IS_TRUE, ends)
        await ann.fire()
        self.assertEqual((await bob.next_event(Shot)).sender, "ann")
        self.assertEqual(ann.page.errors, [])

    async def test_stale_moves(self):
        """Moves that are pressed before or after a cut is noticed are dropped, in plain words."""
        ann, bob = await self.fight()
        self.proxy.stall()
        await ann.page.locator("[data-item]").click()
        await ann.fire()
        await self.is_cut_off(ann)
        self.proxy.cut()
        self.proxy.mend()
        await ann.sees(DROPPED, "[data-refusal]")
        await self.is_back(ann)

        self.proxy.cut()
        await self.is_cut_off(ann)
        await ann.page.locator("[data-refusal]").evaluate("(alert) => alert.replaceChildren()")
        await ann.press("Skip this turn")
        await ann.sees(DROPPED, "[data-refusal]")
        self.proxy.mend()
        await self.is_back(ann)
        await ann.page.locator("[data-item]").click()
        await bob.next_event(ItemUsed)
        self.assertEqual((bob.match.turn.login, bob.match.turn.number <= 2), ("ann", True))

    async def test_moves_arrive_a_turn_late(self):
        """An item and a shot that the network has held are not played in the player's next turn."""
        ann, bob = await self.fight()
        missed = bob.match.turn
        self.proxy.stall()
        await ann.page.locator("[data-item]").click()
        await ann.fire()
        self.set_clock(0)
        await bob.until(lambda: bob.match.turn is not missed)
        await skip_until_turn_of("ann", bob)
        turn = bob.match.turn
        self.proxy.mend()
        await ann.sees(re.compile(f"{DROPPED}|came too late for its turn"), "[data-refusal]")
        await ann.battle(my_turn="true", turn_number=turn.number)
        await ann.page.locator("[data-item]").click()
        await bob.next_event(ItemUsed)
        self.assertIs(bob.match.turn, turn)

    async def test_start_and_end(self):
        """A match starts during one cut, and its closing animation is caught by another."""
        ann, bob = await self.meet()
        self.proxy.stall()
        await ann.press("Start")
        self.proxy.cut()
        self.proxy.mend()
        await ann.battle()
        await ann.hurry(holds_end=True)
        await bob.leave_room()
        await ann.page.locator("[data-over=true]").wait_for()
        self.proxy.cut()
        await self.is_cut_off(ann)
        await ann.hurry()
        await until(ann.page, _MATCH_IS_FINISHED)
        self.proxy.mend()
        await ann.sees("Victory!", ".results")

    async def test_screen_not_fetched(self):
        """A screen whose script could not be fetched appears by itself once the network is back."""
        ann, _ = await self.meet()
        self.proxy.cut()
        await self.is_cut_off(ann)
        await ann.follow("Shop")
        await ann.sees("Something went wrong")
        self.proxy.mend()
        await ann.page.locator(".shop").wait_for()

    async def test_other_game(self):
        """Another game's clock is true after a cut too, and its stale move is dropped."""
        install_examples(self)
        self.serve()
        ann = await self.arrive(self.daemon.getServiceNamed("web").port)
        bob = await self.on_udp("bob")
        room = await bob.create_room("table", game="bids")
        await ann.page.evaluate("(room) => { location.hash = `room=${room}` }", room.number)
        await ann.press("I'm ready")
        await bob.until(lambda: bob.room.can_start)
        await bob.start_match()
        card = ann.page.locator(".frame-hand button:enabled").first
        await card.click()
        await bob.until(lambda: len(bob.match.waiting) == 1)
        await ann.sees("Waiting for")
        self.proxy.stall()
        await bob.act("bid", card=str(bob.match.private["hand"][0]))
        self.age_match(OUTAGE_SECONDS)
        ends = time() + bob.match.seconds - OUTAGE_SECONDS
        await self.is_cut_off(ann)
        self.proxy.mend()
        await ann.sees("Your turn")
        await until(ann.page, _CLOCK_IS_TRUE, ends)
        self.proxy.cut()
        await self.is_cut_off(ann)
        await card.click()
        await ann.sees(DROPPED)


class ReloadTests(BehindProxy, TestCase):
    async def test_match(self):
        """A reload keeps the aim, the last shot's marks, the rewards, and then the result page."""
        balance = scratch_folder(self) / "balance.txt"
        balance.write_text(EVERY_SHOT_IS_FINED)
        ann, bob = await self.fight(f"battle.balance={balance}")
        page = ann.page
        await page.keyboard.press("ArrowUp")
        await ann.fire()
        shot = await bob.next_event(Shot)
        await page.locator("[data-last-power]").wait_for()
        await page.keyboard.press("ArrowUp")
        await page.keyboard.press("2")
        await page.reload()
        await expect(page.get_by_role("meter", name="Angle")).to_have_text("47°")
        await expect(page.locator("[data-weapon='2']")).to_have_attribute("aria-pressed", "true")
        await page.locator(f"[data-last-power='{shot.power}']").wait_for()
        await bob.leave_room()
        await ann.sees("Team damage", ".results")
        await page.reload()
        await ann.sees("Victory!", ".results")
        await ann.press("Lobby")
        await ann.sees("No rooms are open.")
        await page.reload()
        await ann.sees("No rooms are open.")
        self.assertEqual(page.errors, [])

    async def test_ended_while_away(self):
        """One who closes the tab and comes back after the end is told who won."""
        ann, bob = await self.fight()
        later = await ann.page.context.new_page()
        await ann.page.close()
        await bob.leave_room()
        await later.goto(self.proxy.url)
        await Person(later).sees("Victory!", ".results")

    async def test_search(self):
        """A search for an opponent goes on after a reload."""
        self.serve()
        ann = await self.arrive(self.daemon.getServiceNamed("web").port)
        await ann.press("Quick match")
        await ann.page.locator(".hero .spinner").wait_for()
        await ann.page.reload()
        await ann.page.locator(".hero .spinner").wait_for()
        bob = await self.on_udp("bob")
        await bob.join_queue()
        await ann.battle()

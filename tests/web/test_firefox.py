"""A whole match in Firefox, in a tab that is hidden and shown again."""

from random import Random

from marionette_driver.keys import Keys
from twisted.internet.defer import Deferred
from twisted.trial.unittest import TestCase

from linbound.client import play_match
from tests.support.browser import web_url
from tests.support.daemons import scratch_folder
from tests.support.firefox import open_firefox
from tests.web.players import Playing
from tests.web.test_play import SHORT_AND_WELL_PAID, next_turn_of, skip_until_turn_of

_SPY = """
window.seen = [];
addEventListener("error", ({ message }) => seen.push(message));
addEventListener("unhandledrejection", ({ reason }) => seen.push(String(reason)));
document.addEventListener("visibilitychange", () => seen.push(document.visibilityState));
"""


def button(name):
    return f'//button[normalize-space() = "{name}" or @aria-label = "{name}"]'


class FirefoxTests(Playing, TestCase):
    async def test_whole_match(self):
        """Each of the opponent's turns passes while the tab is hidden; then the replay is shown."""
        balance = scratch_folder(self) / "balance.txt"
        balance.write_text(SHORT_AND_WELL_PAID)
        self.serve(f"battle.balance={balance}")
        bob = await self.on_udp("bob")
        room = await bob.create_room("duel")
        await bob.choose_mobile("rock")
        ann = await open_firefox(self, web_url(self.daemon, f"/#room={room.number}"))
        await ann.evaluate(_SPY)
        await ann.type("//input", "ann" + Keys.ENTER)
        await ann.click(button("I'm ready"))
        await bob.until(lambda: bob.room.can_start)
        await bob.start_match()
        await skip_until_turn_of("ann", bob)

        fighting = Deferred.fromCoroutine(play_match(bob, Random(1), error=0))
        turns = 0
        while turn := await next_turn_of("ann", bob):
            await ann.find(f'//*[@data-my-turn = "true" and @data-turn-number = {turn.number}]')
            await ann.key(" ", down=True)
            await ann.find("//*[@data-power >= 300]")
            await ann.key(" ", down=False)
            await ann.hide()
            await bob.until(lambda: bob.match.turn is not turn)
            await next_turn_of("ann", bob)
            await ann.show()
            turns += 1

        [own] = [each for each in (await fighting).players if each.login == "ann"]
        await ann.find(f'//h2[. = "{"Victory!" if own.won else "Defeat"}"]')
        await ann.click('//a[contains(., "Watch replay")]')
        await ann.click(button("Speed 8×"))
        await ann.find(button("Watch again"))
        self.assertEqual(await ann.evaluate("return seen"), ["hidden", "visible"] * turns)

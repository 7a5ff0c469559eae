"""A whole match in Firefox, and in a tab that is hidden and shown again."""

from random import Random

from twisted.internet.defer import Deferred
from twisted.trial.unittest import TestCase

from linbound.client import play_match
from tests.support.daemons import scratch_folder
from tests.web.players import Playing
from tests.web.test_play import SHORT_AND_WELL_PAID, next_turn_of, skip_until_turn_of

# Under automation every tab counts as shown, so this does what a browser does to a hidden one.
_HIDING = """
const [frame, waiting] = [requestAnimationFrame, []];
let hidden = false;
Object.defineProperty(document, "hidden", { get: () => hidden });
window.requestAnimationFrame = (draw) => frame((now) => (hidden ? waiting.push(draw) : draw(now)));
window.setHidden = (value) => {
  hidden = value;
  document.dispatchEvent(new Event("visibilitychange"));
  waiting.splice(0).forEach(requestAnimationFrame);
};
"""


class WholeMatchTests(Playing, TestCase):
    async def start(self, **options):
        balance = scratch_folder(self) / "balance.txt"
        balance.write_text(SHORT_AND_WELL_PAID)
        self.serve(f"battle.balance={balance}")
        ann, bob = await self.visit(guest="ann", **options), await self.on_udp("bob")
        await ann.create_room("duel")
        await bob.join_room((await bob.list_rooms())[0].number)
        await bob.choose_mobile("rock")
        await bob.take_seat()
        await ann.press("Start")
        await bob.wait_for_match()
        await skip_until_turn_of("ann", bob)
        return ann, bob

    async def finish(self, ann, bob, meanwhile):
        """Play to the results, with `meanwhile` awaited from each of Ann's shots to her next turn."""
        fighting = Deferred.fromCoroutine(play_match(bob, Random(1), error=0))
        turn = bob.match.turn
        while turn:
            await ann.battle(my_turn="true", turn_number=turn.number)
            await ann.fire()
            turn = await meanwhile(self.next_turn(bob, turn))
        [own] = [each for each in (await fighting).players if each.login == "ann"]
        await ann.sees("Victory!" if own.won else "Defeat", ".results")
        self.assertEqual(ann.page.errors, [])

    async def next_turn(self, bob, last):
        await bob.until(lambda: bob.match.turn is not last)
        return await next_turn_of("ann", bob)

    async def test_firefox(self):
        """Firefox plays a match to its results, and then its replay."""
        self.browser_name = "firefox"
        ann, bob = await self.start(reduced_motion=None)  # Firefox cannot be told this.
        self.assertIn("Firefox", await ann.page.evaluate("navigator.userAgent"))
        await self.finish(ann, bob, lambda waiting: waiting)
        await ann.follow("Watch replay")
        await ann.press("Speed 8×")
        await ann.sees("wins", "dialog")

    async def test_hidden(self):
        """A tab that is hidden between its turns is up to date each time that it is shown."""
        ann, bob = await self.start(init_script=_HIDING)

        async def hide(waiting):
            await ann.page.evaluate("setHidden(true)")
            turn = await waiting
            await ann.page.evaluate("setHidden(false)")
            return turn

        await self.finish(ann, bob, hide)

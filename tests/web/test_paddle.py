"""The real-time example in Chromium, on a network that loses 5% and delays by 100 ms each way."""

import json
from itertools import product
from math import dist, hypot
from random import Random

from twisted.trial.unittest import TestCase

from linbound.game import Action, Joined, Started, Tick
from tests.support.browser import PHONE, expect
from tests.support.examples import install_examples
from tests.web.players import Playing

LOSS, DELAY_MS, JITTER_MS = 0.05, 100, 20
FRAME_MS = 1000 / 60
SERVED = 120
"""A frame by which the ball is under way."""
# TCP sends a lost packet again, and all that follows it waits.
RESEND_MS = 250
_POOR_NETWORK = f"""
function path() {{
  let [count, ahead] = [0, Promise.resolve()];
  return (pass) => {{
    const ms = {DELAY_MS} + (++count % {round(1 / LOSS)} ? 0 : {RESEND_MS});
    ahead = Promise.all([ahead, new Promise((done) => setTimeout(done, ms))]).then(pass);
  }};
}}
const [up, down] = [path(), path()];
window.WebSocket = class extends WebSocket {{
  send(data) {{ up(() => super.send(data)); }}
  set onmessage(hear) {{ super.onmessage = hear && ((event) => down(() => hear(event))); }}
}};
"""
_FRAMES = """async ({ arrivals, own, side, frameMs, roundTripMs }) => {
  const { Motion } = await import("/games/paddle/motion.js");
  const motion = Object.assign(new Motion(), { side, roundTripMs });
  return own.map((y, frame) => {
    const now = arrivals[0][0] + frame * frameMs;
    for (const [time, state] of arrivals) {
      if (now - frameMs < time && time <= now) motion.hear(state, time);
    }
    return motion.positions(now, frameMs, y);
  });
}"""


def rally(game, ticks):
    """The states of a match in which both paddles follow the ball."""
    random = Random(1)
    state, states = game.start(random), []
    for event in Joined("a", "a"), Joined("b", "b"), Started({"points": "5"}):
        state = game.update(state, event, random)
    for _ in range(ticks):
        for player in "ab":
            aim = min(max(state["ball"]["y"] + 30, 0), 1000)
            state = game.update(state, Action(player, "aim", {"y": str(aim)}), random)
        states.append(json.loads(json.dumps(state := game.update(state, Tick(), random))))
    return states


def deliver(states, tick_ms, resend):
    """When each view arrives. A lost one is gone, or is sent again and holds up the next."""
    random, arrivals, time = Random(2), [], 0
    for index, state in enumerate(states):
        due = index * tick_ms + DELAY_MS + random.uniform(0, JITTER_MS)
        lost = random.random() < LOSS
        if resend or not lost:
            time = max(time, due + lost * RESEND_MS)
            arrivals.append((time, state))
    return arrivals


class PaddleTests(Playing, TestCase):
    def setUp(self):
        self.game = install_examples(self)["paddle"]
        self.serve()

    async def test_smooth(self):
        """On simulated time, the ball neither stops nor jumps, and keeps to its true path."""
        states, tick_ms = rally(self.game, 600), self.game.tick_seconds * 1000
        self.assertEqual([paddle["score"] for paddle in states[-1]["paddles"]], [0, 0])
        page = (await self.visit()).page
        for side, resend in product((0, -1), (False, True)):  # Side -1 is a spectator.
            arrivals = deliver(states, tick_ms, resend)
            # What the server will have when input that is sent in each frame reaches it.
            coming = [states[frame // 2 + round(2 * DELAY_MS / tick_ms)] for frame in range(1100)]
            own = [state["paddles"][0]["y"] for state in coming]
            given = {"arrivals": arrivals, "own": own, "side": side, "frameMs": FRAME_MS}
            frames = await page.evaluate(_FRAMES, given | {"roundTripMs": 2 * DELAY_MS})
            steps, off_path, late = [], [], [0]
            for frame in range(SERVED, len(frames)):
                ball, shown = coming[frame]["ball"], frames[frame][:2]
                near = [state["ball"] for state in coming[frame - 44 : frame + 4]]
                speed = max(hypot(each["dx"], each["dy"]) for each in near)
                steps.append(dist(frames[frame - 1][:2], shown) / (speed / 2))
                off_path.append(min(dist(shown, (each["x"], each["y"])) for each in near) / speed)
                if side == 0 and ball["x"] < 200:
                    late.append(dist(shown, (ball["x"], ball["y"])) / speed)
            # As a share of a frame's travel. A frame in which the ball bounces moves it less.
            self.assertLess(max(steps), 1.5)
            self.assertLess(sum(step < 0.7 for step in steps), 0.03 * len(steps))
            # In ticks of travel.
            self.assertLess(max(off_path), 1)
            self.assertLess(max(late), 1.5)

    async def test_keys_and_touch(self):
        """The paddle on the server ends up where the page has drawn it."""
        bob = await self.on_udp("bob")
        await bob.create_room("court", game="paddle")
        await bob.set_option("points", "11")
        ann = await self.visit("/#room=1", guest="ann", init_script=_POOR_NETWORK, **PHONE)
        await ann.press("I'm ready")
        await bob.until(lambda: bob.room.can_start)
        await bob.start_match()
        await ann.page.locator(".court.upright").wait_for()
        drawn = expect(ann.page.locator(".paddle").last)

        def middle():
            return bob.match.visible["paddles"][1]["y"]

        await ann.page.keyboard.down("ArrowLeft")
        await drawn.to_have_attribute("y", "0")
        await ann.page.keyboard.up("ArrowLeft")
        await bob.until(lambda: middle() == 110)

        court = await ann.page.locator(".court").bounding_box()
        await ann.page.touchscreen.tap(court["x"] + court["width"] - 5, court["y"] + 100)
        await drawn.to_have_attribute("y", "780")
        await bob.until(lambda: middle() == 890)
        await bob.leave_room()
        await ann.sees("Victory!")
        self.assertEqual(ann.page.errors, [])

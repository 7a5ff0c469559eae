"""A person at the browser client, who finds things by what they say."""

from tests.support.browser import open_page, until, web_url
from tests.support.daemons import connect_client, start_daemon

PASSWORD = "correct horse battery"
# A slow machine must not miss its turn, nor a fast one be told to chat more slowly.
ANY_SPEED = "web.enabled=yes", "battle.turn_seconds=120", "limits.chats_per_second=100"
WINDOW = {"viewport": {"width": 1100, "height": 620}}
# Without a graphics card, sixty frames a second take a whole core.
_HURRY = """async (holdsEnd) => {
  const { Director } = await import("/games/linbound/battle/director.js");
  const get = () => (holdsEnd && document.querySelector("[data-over=true]") ? 0 : 8);
  Object.defineProperty(Director.prototype, "haste", { get });
  window.nextFrame ??= requestAnimationFrame.bind(window);
  window.requestAnimationFrame = (draw) => setTimeout(nextFrame, 60, draw);
}"""


class Person:
    """`within` is a CSS selector that narrows a search."""

    def __init__(self, page):
        self.page = page

    def find(self, role, name, within="body"):
        return self.page.locator(within).get_by_role(role, name=name, exact=True)

    def press(self, name, within="body"):
        return self.find("button", name, within).click()

    def follow(self, name):
        return self.find("link", name).click()

    async def fill(self, label, value):
        field = self.page.get_by_label(label, exact=True)
        await field.click(trial=True)  # Behind a dialog that has yet to close, typing is lost.
        await field.fill(value)

    async def submit(self, values):
        """Fill in fields by their labels, and press Enter."""
        for label, value in values.items():
            await self.fill(label, value)
        await self.page.keyboard.press("Enter")

    def sees(self, text, within="body"):
        found = self.page.locator(within).get_by_text(text).filter(visible=True)
        return found.first.wait_for()

    def is_called(self, login):
        return self.find("button", f"Account of {login}").wait_for()

    async def sign_up(self, login):
        await self.press("Sign up")
        await self.submit({"Name": login, "Password": PASSWORD})
        await self.is_called(login)

    async def create_room(self, name):
        await self.press("Create a room")
        await self.submit({"Room name": name})
        await self.sees(name, ".room")

    def hurry(self, holds_end=False):
        """Show battles fast and in few frames until a reload, or stop at the closing animation."""
        return self.page.evaluate(_HURRY, holds_end)

    async def battle(self, **state):
        """Hurry, and wait until the battle's `data-` attributes have these values."""
        await self.hurry()
        wanted = "".join(f'[data-{key.replace("_", "-")}="{state[key]}"]' for key in state)
        await self.page.locator(f"[data-battle][data-ready]{wanted}").wait_for()

    def charge_to(self, power):
        gauge = "document.querySelector('[data-power]')"
        return until(self.page, f"(power) => {gauge}.dataset.power >= power", power)

    async def fire(self):
        """Hold the space bar until the gun has some power."""
        await self.page.keyboard.down("Space")
        await self.charge_to(300)
        await self.page.keyboard.up("Space")

    async def fire_by_touch(self):
        """Hold a finger on FIRE until the gun has some power."""
        screen = await self.page.context.new_cdp_session(self.page)
        box = await self.page.locator("[data-action=fire]:enabled").bounding_box()
        finger = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        touch = "Input.dispatchTouchEvent"
        await screen.send(touch, {"type": "touchStart", "touchPoints": [finger]})
        await self.charge_to(300)
        await screen.send(touch, {"type": "touchEnd", "touchPoints": []})


class Playing:
    """For a test case: a daemon, people at its pages, and players on UDP."""

    timeout = 180

    def serve(self, *settings):
        self.daemon = start_daemon(self, *ANY_SPEED, *settings)

    async def visit(self, path="/", guest=None, **options):
        page = await open_page(self, web_url(self.daemon, path), **{**WINDOW, **options})
        person = Person(page)
        if guest:
            await person.submit({"Your name": guest})
            await page.locator(".shell").wait_for()
        return person

    @property
    def _match(self):
        [match] = self.daemon.linbound.server.matches._by_room.values()
        return match

    def set_clock(self, seconds):
        """Let the only match's turn end, or its next tick come, in so many seconds."""
        if timer := self._match._timer:
            timer.reset(seconds)

    def age_match(self, seconds):
        """Have the only match report that so much more time has passed."""
        self._match._began -= seconds

    def on_udp(self, guest=None):
        return connect_client(self, self.daemon.linbound.listeners.port, guest, carrier="plain")

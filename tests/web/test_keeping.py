"""The browser client loses no account, and spends nothing, by surprise."""

from twisted.trial.unittest import TestCase

from linbound.store import accounts
from linbound.store.identity.names import name_key
from tests.store.support import outcome, play
from tests.support.browser import PHONE, expect, launch_in, open_page, web_url
from tests.support.daemons import TWISTD, scratch_folder, spawn_daemon
from tests.support.namespaces import Namespace
from tests.support.tcp_proxy import TcpProxy
from tests.support.waiting import until
from tests.web.players import PASSWORD, WINDOW, Person, Playing

GOLD = 1000
HAT_FOR_A_DAY = 30
# Each price in turn is put under a finger that has just opened its dialog.
_WHAT_A_SECOND_TAP_HITS = """async () => {
  const { closeDialog } = await import("/app/ui/dialogs.js");
  const hat = document.querySelector(".ware");
  hat.click();
  const boxes = [...document.querySelectorAll("dialog form button")]
    .map((each) => each.getBoundingClientRect());
  const hit = [];
  for (const { x, y, width, height } of boxes) {
    closeDialog();
    await new Promise((resolve) => setTimeout(resolve));
    const [clientX, clientY] = [x + width / 2, y + height / 2];
    hat.dispatchEvent(new MouseEvent("click", { clientX, clientY, detail: 1, bubbles: true }));
    hit.push(document.elementFromPoint(clientX, clientY).closest("button, dialog").localName);
  }
  return hit;
}"""


class Shopping(Playing):
    def account(self, login):
        return self.database.transact(accounts.find, name_key(login), 0)

    @property
    def database(self):
        return self.daemon.linbound.server.backend.database

    async def go_shopping(self, ann):
        play(self.database, outcome(self.account("ann"), "A", True, GOLD))
        await ann.page.reload()
        await ann.follow("Shop")
        await ann.page.locator(".wares").wait_for()


class SurpriseTests(Shopping, TestCase):
    async def test_double_tap(self):
        """No price can be pressed by the tap that opened it, and each can a moment later."""
        self.serve()
        ann = await self.visit(guest="ann", **PHONE)
        await self.go_shopping(ann)
        self.assertEqual(await ann.page.evaluate(_WHAT_A_SECOND_TAP_HITS), ["dialog"] * 5)
        await ann.page.get_by_role("button", name="A day").tap()
        await ann.sees("Worn", ".wares")
        self.assertEqual(self.account("ann").gold, GOLD - HAT_FOR_A_DAY)

    async def test_second_tab(self):
        """A tab that was left on the first page does not replace the guest of another."""
        self.serve()
        ann = await self.visit()
        second = Person(await ann.page.context.new_page())
        await second.page.goto(web_url(self.daemon))
        await second.sees("Your name")
        await ann.submit({"Your name": "ann"})
        await ann.is_called("ann")
        await second.submit({"Your name": "bob"})
        await second.sees("This browser already plays as ann")
        await second.press("Play here again")
        await second.is_called("ann")
        self.assertIsNone(self.account("bob"))

    async def test_guild(self):
        """Handing over, expelling and deleting ask first, and the guild's own link ends well."""
        self.serve()
        bob, cat = await self.on_udp("bob"), await self.on_udp("cat")
        ann = await self.visit("/#guild", guest="ann")
        await ann.submit({"Guild name": "Owls"})
        for other in bob, cat:
            await ann.submit({"Invite a player": other.login})
            await ann.sees(f"{other.login} is invited")
            await other.join_guild("Owls")
        await ann.page.goto(web_url(self.daemon, "/#guild=Owls"))
        await ann.press("bob", ".members")
        await ann.press("Make leader")
        await ann.sees("Make bob the leader?")
        await ann.press("Cancel")
        await ann.press("cat", ".members")
        await ann.press("Expel")
        await ann.sees("3 members")
        await ann.press("Expel", "dialog form")
        await ann.sees("2 members")
        await bob.leave_guild()
        await ann.sees("1 member")
        await ann.press("Leave")
        await ann.press("Leave and delete it")
        await ann.sees("You are in no guild")
        await expect(ann.page.locator("dialog, .toast.bad")).to_have_count(0)
        self.assertEqual(ann.page.errors, [])

    async def test_guest_on_the_lan(self):
        """A neighbour plays over HTTP, and signs up over HTTPS with the same account."""
        host, phone = Namespace(self), Namespace(self)
        host.connect("lan", "192.168.7.1", phone, "lan", "192.168.7.2")
        settings = "daemon.interface=192.168.7.1", "web.enabled=yes"
        ports = "web.port=8080", "web.tls_port=8443"
        command = [*host.prefix, *TWISTD]
        daemon = await spawn_daemon(self, scratch_folder(self), *settings, *ports, command=command)
        await daemon.expect(":8080")
        browser = await launch_in(self, phone)
        page = await open_page(self, "http://192.168.7.1:8080/#guild", browser=browser, **PHONE)
        ann = Person(page)
        addresses = []
        page.on("framenavigated", lambda frame: addresses.append(frame.url))
        await ann.submit({"Your name": "visitor"})
        await ann.submit({"Guild name": "Owls"})
        await ann.sees("1 member")
        ticket = await page.evaluate("JSON.parse(localStorage['linbound.pass']).ticket")
        await ann.press("Account of visitor")
        await ann.press("Sign up")
        await expect(page.locator("[type=password]")).to_have_count(0)
        await ann.press("Continue")
        await page.wait_for_url("https://192.168.7.1:8443/**")
        await ann.submit({"Name": "ann", "Password": PASSWORD})
        await ann.is_called("ann")
        await ann.follow("Guild")
        await ann.sees("Owls", ".crest")
        self.assertNotIn(ticket, "".join(addresses))

        await page.goto("http://192.168.7.1:8080/")
        await ann.sees("If you have signed up, use your password.")
        await ann.sees("Open the secure address")
        self.assertEqual(page.errors, [])


class LostAnswerTests(Shopping, TestCase):
    """The server restarts during each cut, so that no answer can be repeated."""

    async def arrive(self):
        self.state = f"daemon.state_dir={scratch_folder(self)}"
        self.serve(self.state)
        self.proxy = TcpProxy(self, self.daemon.getServiceNamed("web").port)
        return Person(await open_page(self, self.proxy.url, **WINDOW))

    async def lose_answer(self, ask, done):
        self.proxy.lose_answers()
        await ask()
        await until(done)
        await self.restart()

    async def lose_request(self, ask):
        self.proxy.stall()
        await ask()
        await self.restart()

    async def restart(self):
        self.proxy.cut()
        await self.daemon.stopService()
        self.serve(self.state)
        self.proxy.server_port = self.daemon.getServiceNamed("web").port
        self.proxy.mend()

    async def test_purchase(self):
        """The page says truly whether the item was bought, and puts it on if so."""
        ann = await self.arrive()
        await ann.submit({"Your name": "ann"})
        await ann.is_called("ann")
        await self.go_shopping(ann)
        await ann.page.get_by_role("button", name="Paper hat").click()
        buy = ann.page.get_by_role("button", name="A day").click
        await self.lose_request(buy)
        await ann.sees("Nothing was bought", "dialog")
        await self.lose_answer(buy, lambda: self.account("ann").gold < GOLD)
        await ann.sees("Paper hat is yours, and you are wearing it.")
        await ann.sees("Worn", ".wares")
        self.assertEqual(self.account("ann").gold, GOLD - HAT_FOR_A_DAY)

    async def test_guest_signs_up(self):
        """The guest's ticket has ended, so the page comes back by the new password."""
        ann = await self.arrive()
        await ann.submit({"Your name": "visitor"})
        await ann.press("Account of visitor")
        await ann.press("Sign up")
        await ann.sees("Create account")

        def sign_up():
            return ann.submit({"Name": "ann", "Password": PASSWORD})

        await self.lose_request(sign_up)
        await ann.sees("Your account was not made", "dialog")
        await self.lose_answer(sign_up, lambda: self.account("ann"))
        await ann.sees("Your account is ready.")
        await ann.page.reload()
        await ann.is_called("ann")

    async def test_newcomer_signs_up(self):
        """A newcomer whose account was made is logged in to it."""
        ann = await self.arrive()
        await ann.press("Sign up")
        # The form connects afresh, so the cut must wait for the request.
        credentials = self.daemon.linbound.server.credentials
        register = credentials.register

        def lose_answers_and_register(*arguments):
            self.proxy.lose_answers()
            return register(*arguments)

        self.patch(credentials, "register", lose_answers_and_register)
        await ann.submit({"Name": "ann", "Password": PASSWORD})
        await until(lambda: self.account("ann"))
        await self.restart()
        await ann.is_called("ann")

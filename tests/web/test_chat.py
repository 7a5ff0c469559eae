"""What is typed in the browser's chat boxes reaches only those whom it was meant for."""

from twisted.trial.unittest import TestCase

from linbound.wire.codes import Scope
from linbound.wire.lobby_events import Chat
from tests.support.browser import expect
from tests.support.examples import install_examples
from tests.web.players import Playing

WHISPERS = ["/w bob one", "/W bob two", " /w bob three", "/Whisper  bob four", "\uff0fw bob five"]
NOT_CHAT = ["/msg bob secret", "/wbob secret", "/w", "/w SERVER secret", "/ w bob secret"]


class ChatTests(Playing, TestCase):
    async def gather(self, **room):
        """Ann, in the browser, is in Bob's room. Cat watches it, and must overhear nothing."""
        self.serve()
        self.bob, self.cat = await self.on_udp("bob"), await self.on_udp("cat")
        self.overheard = []
        self.cat.listeners.append(lambda e: type(e) is Chat and self.overheard.append(e.text))
        number = (await self.bob.create_room("den", **room)).number
        await self.cat.spectate(number)
        self.ann = await self.visit(f"/#room={number}", guest="ann")
        await self.ann.sees("den", ".room")

    def control(self, label):
        return self.ann.page.get_by_label(label, exact=True).filter(visible=True)

    async def type(self, line):
        if not await self.control("Message").count():
            await self.ann.press("Chat", ".arena")
        await self.control("Message").fill(line)
        await self.ann.page.keyboard.press("Enter")

    async def try_commands(self, within):
        for line in NOT_CHAT:
            await self.type(line)
            await self.ann.sees("To whisper, type /w name", within)
            await expect(self.control("Message")).to_have_value(line)
        for line in WHISPERS:
            await self.type(line)
            text = line.split()[-1]
            self.assertEqual(await self.bob.next_event(Chat), Chat("bob", "ann", text))
            await self.ann.sees(text, f"{within} [role=log]")

    async def assert_nothing_overheard(self):
        await self.cat.player_info("ann")
        self.assertEqual(self.overheard, [])
        self.assertEqual(self.ann.page.errors, [])

    async def start(self):
        await self.ann.press("I'm ready")
        await self.bob.until(lambda: self.bob.room.can_start)
        await self.bob.start_match()

    async def test_battle(self):
        """A battle takes whispers and keeps Say to, its keys do not play, and markup stays text."""
        await self.gather()
        await self.start()
        await self.ann.battle()
        await self.try_commands(".arena")
        page = self.ann.page
        await page.keyboard.press("Enter")
        await self.control("Say to").select_option(Scope.TEAM)
        for line in "<img src=x> 2", "again":
            await self.control("Message").press_sequentially(line)
            await page.keyboard.press("Enter")
            await self.ann.sees(f"Team ann {line}", "[data-chat]")
            await page.keyboard.press("Enter")
        await expect(self.control("Say to")).to_have_value(Scope.TEAM)
        await expect(page.locator("[data-weapon='1']")).to_have_attribute("aria-pressed", "true")
        await self.assert_nothing_overheard()

    async def test_other_game(self):
        """The frame of any other game takes whispers too."""
        install_examples(self)
        await self.gather(game="four")
        await self.start()
        await self.ann.page.locator(".frame-chat").wait_for()
        await self.try_commands(".arena")
        await self.assert_nothing_overheard()

    async def test_half_typed(self):
        """A line keeps its audience when its author is kicked or expelled."""
        await self.gather()
        ann, bob = self.ann, self.bob
        await self.try_commands(".side")
        await bob.create_guild("Owls")
        await bob.invite_to_guild("ann")
        await ann.press("Look", "#toasts")
        await ann.press("Join", ".members")
        await self.control("Say to").select_option(label="Guild")
        await self.type("hoot")
        await ann.sees("hoot", ".guild-line")
        await expect(self.control("Say to")).to_have_value("#guild")
        await self.control("Message").fill("for owls")
        await bob.expel("ann")
        await ann.sees("You are in no guild")
        await self.control("Message").press("Enter")
        await ann.sees("You are not in a guild.", ".compose")

        await self.control("Say to").select_option(Scope.TEAM)
        await bob.kick("ann")
        await ann.sees("The room's owner has put you out.")
        await self.control("Message").press("Enter")
        await ann.sees("You are not in a room.", ".compose")
        await self.assert_nothing_overheard()

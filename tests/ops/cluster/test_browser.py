"""Several worlds, in Chromium."""

from linbound.store.authority import HOST
from linbound.wire.codes import CloseReason, Code, Status
from linbound.wire.community_events import Notice, Role
from tests.ops.cluster.support import ClusterTestCase, closed
from tests.support.browser import open_page, web_url
from tests.support.world import logged_in
from tests.web.layout import TIGHTEST, layout_faults
from tests.web.players import PASSWORD, WINDOW, Person


class BrowserTests(ClusterTestCase):
    async def test_changing_worlds(self):
        """A guest goes by the list and by an invitation, and no address holds the ticket."""
        ash = self.start_world("Ash", "web.enabled=yes")
        birch = self.start_world("Birch", "web.enabled=yes", "linbound.max_players=4")
        self.start_world("Cedar", "web.enabled=yes", "linbound.min_level=20")
        bob = await self.connect(ash, "bob")
        ann = Person(page := await open_page(self, web_url(ash), **WINDOW))
        addresses = []
        page.on("framenavigated", lambda frame: addresses.append(frame.url))
        await ann.sees("Birch", ".other-worlds")
        await ann.submit({"Your name": "ann"})
        await ann.follow("Worlds")
        await ann.sees("Not for your level")
        self.assertEqual(await layout_faults(page, "worlds", TIGHTEST), [])
        await ann.press("Enter Birch")
        await page.wait_for_url(web_url(birch, "/**"))
        await ann.is_called("ann")
        self.assertEqual(list(logged_in(birch.server)), ["ann"])

        await bob.create_room("den", "sesame")
        await bob.invite("ann")
        await ann.sees("on Ash")
        await ann.press("Join", "#toasts")
        await ann.sees("den", ".room")
        self.assertIn("ann", logged_in(ash.server))
        ticket = await page.evaluate("JSON.parse(localStorage['linbound.pass']).ticket")
        self.assertTrue(any("arrive=" in each for each in addresses))
        self.assertNotIn(ticket, "".join(addresses))

        [code] = (await bob.request(Code.SEND_TICKET, "Birch", "bob", bob.ticket)).fields
        await page.goto(web_url(birch, f"/#arrive={code}"))
        await ann.sees("This page would forget ann.")
        await ann.press("Cancel")
        await ann.is_called("ann")
        self.assertEqual(page.errors, [])

    async def test_moderating_another_world(self):
        """A moderator on one world is told of a report on another, and mutes and bans there."""
        ash, birch = self.start_world("Ash", "web.enabled=yes"), self.start_world("Birch")
        await ash.server.moderation.add_user(HOST, "ann", PASSWORD, Role.MODERATOR)
        ann = Person(await open_page(self, web_url(ash), **WINDOW))
        await ann.press("Log in")
        await ann.submit({"Name": "ann", "Password": PASSWORD})
        await ann.is_called("ann")
        bob, cat = await self.connect(birch, "bob"), await self.connect(birch, "cat")
        await bob.say("a rude word", "cat")
        await cat.report("bob", "rude")
        await ann.press("Read", "#toasts")
        await ann.sees("Read 1")
        self.assertEqual(await layout_faults(ann.page, "moderator with every menu entry"), [])
        await ann.press("Read 1")
        await ann.sees("Whisper a rude word", "dialog")
        await ann.sees("Online", "dialog")
        await ann.press("Mute")
        await ann.submit({"Reason, which they are told": "hush"})
        self.assertEqual((await bob.next_event(Notice)).kind, "muted")
        await self.assert_refused(Status.BANNED, bob.say("again"))
        await ann.press("Ban")
        await ann.submit({"Reason, which they are told": "out"})
        self.assertEqual(await closed(bob), CloseReason.KICKED)
        await ann.sees("Banned until", "dialog")
        self.assertEqual(ann.page.errors, [])

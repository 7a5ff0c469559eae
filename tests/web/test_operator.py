"""The operator's page, in Chromium against a real daemon."""

import json

from twisted.trial.unittest import TestCase

from linbound.client import Refusal
from linbound.store.authority import HOST, PAGE_SIZE
from linbound.wire.community_events import Measure, Notice, Role
from tests.support.browser import PHONE, expect
from tests.support.daemons import start_match
from tests.web.players import PASSWORD, Playing

MARKUP = "<img src=x>"
OVERFLOWS = "boxes => boxes.some((box) => box.scrollWidth > box.clientWidth)"
FETCHED = "performance.getEntriesByType('resource').map(({ name }) => name).join()"


class OperatorTests(Playing, TestCase):
    def setUp(self):
        self.serve()
        self.server = self.daemon.linbound.server
        self.moderation = self.server.moderation

    async def log_in(self, role=Role.ADMIN, **options):
        await self.server.moderation.add_user(HOST, "ann", PASSWORD, role)
        ann = await self.visit("/#operate", **options)
        await ann.press("Log in")
        await ann.submit({"Name": "ann", "Password": PASSWORD})
        await ann.is_called("ann")
        return ann

    async def choose(self, ann, name, action):
        await ann.press(name, ".lists")
        await ann.press(action, "dialog")

    async def test_admins_only(self):
        """A moderator gets neither the page nor its files; it comes and goes with the role."""
        ann = await self.log_in(Role.MODERATOR)
        await ann.sees("Create a room")
        await expect(ann.find("link", "Operate")).to_have_count(0)
        self.assertNotIn("operator", await ann.page.evaluate(FETCHED))

        await self.moderation.grant(HOST, "ann", Role.ADMIN)
        await ann.sees("Audit")
        await expect(ann.find("link", "Operate")).to_be_visible()
        self.assertIn("operator.css", await ann.page.evaluate(FETCHED))
        await self.moderation.grant(HOST, "ann", Role.PLAYER)
        await ann.sees("Create a room")
        self.assertEqual(ann.page.errors, [])

    async def test_watching(self):
        """The plots and lists follow the server, and narrow by name and by room."""
        ann = await self.log_in()
        rows = ann.page.locator(".lists tbody tr")
        await expect(rows).to_have_count(1)
        bob, _ = await self.on_udp("bob"), await self.on_udp("cat")
        await bob.create_room(MARKUP)
        await ann.sees("3 online", ".plots")
        await expect(rows).to_have_count(3)
        traffic = ann.find("figure", "Datagrams a second")
        await expect(traffic.locator("polyline")).to_have_count(2)
        await ann.find("searchbox", "Search").fill("CA")
        await expect(rows).to_contain_text(["cat"])
        await expect(rows).to_have_count(1)
        await ann.press("Rooms")
        await ann.press(MARKUP)
        await ann.sees("Room 1", ".listing")
        await expect(rows).to_have_count(1)
        await ann.press("Room 1 Show everyone")
        await expect(rows).to_have_count(3)

        for number in range(PAGE_SIZE + 1):
            await self.moderation.announce(HOST, f"notice {number}")
        await ann.press("Audit")
        await expect(rows).to_have_count(PAGE_SIZE)
        await ann.press("Next")
        await ann.sees("notice 0", ".listing")
        self.assertEqual(ann.page.errors, [])

    async def test_moderating(self):
        """On a phone, a report is read and closed, and its subject muted, kicked and banned."""
        bob, cat = await self.on_udp("bob"), await self.on_udp("cat")
        await bob.say(MARKUP)
        await cat.report("bob", "rude " * 50 + "words")
        ann = await self.log_in(**PHONE)
        await ann.press("Reports")
        await ann.press("Read 1")
        await ann.sees(MARKUP, "dialog")
        await ann.submit({"Note for the audit log": "seen to"})
        await ann.sees("No report is open.")

        await ann.press("Players")
        await self.choose(ann, "bob", "Mute")
        await ann.submit({"Reason, which they are told": "hush"})
        await ann.sees("bob is muted.")
        with self.assertRaises(Refusal):
            await bob.say("again")
        await self.choose(ann, "cat", "Kick")
        await ann.submit({"Reason, which they are told": "out"})
        await expect(ann.find("button", "cat", ".lists")).to_have_count(0)
        await self.choose(ann, "bob", "Ban")
        await ann.page.get_by_label("How long").select_option(label="For good")
        await ann.page.get_by_label("Reason, which they are told").fill("w" * 160)
        await ann.press("Ban", "dialog")
        await ann.sees("bob is banned.")
        await ann.press("Bans")
        await ann.sees("for good", ".listing")
        boxes = ann.page.locator("main, .tabs, .scroller")
        self.assertFalse(await boxes.evaluate_all(OVERFLOWS))
        await ann.press("Unban")
        await ann.press("Unban", "dialog")
        await expect(ann.page.locator(".lists tbody tr")).to_have_count(1)
        actions = [entry.action for entry in await self.moderation.audit(HOST, 0)]
        self.assertEqual(actions[:5], ["unban", "ban", "kick", "mute", "close report"])
        self.assertEqual(ann.page.errors, [])

    async def test_deleted_reporter(self):
        """A report whose reporter is gone is listed, with no card to open for them."""
        _, cat = await self.on_udp("bob"), await self.on_udp("cat")
        await cat.report("bob", "rude")
        await self.server.moderation.delete(HOST, "cat")
        ann = await self.log_in()
        await ann.press("Reports")
        await ann.sees("by a deleted account", ".listing")

    async def test_shortening(self):
        """A mute for good stands until the admin chooses to shorten it."""
        await self.on_udp("bob")
        await self.moderation.impose(HOST, Measure.MUTE, "bob", None, "spam")
        ann = await self.log_in()
        await self.choose(ann, "bob", "Mute")
        await ann.submit({"Reason, which they are told": "on appeal"})
        await ann.sees("A mute for good is on bob already", ".refusal")
        await ann.page.get_by_label("If a longer mute is in force").select_option("1")
        await ann.press("Mute", "dialog")
        await ann.sees("bob is muted.")
        [mute] = await self.moderation.sanctions(HOST)
        self.assertEqual(mute.until - mute.since, 3600)

    async def test_accounts(self):
        """An account is made, promoted, reset, traced, exported and deleted; a refusal shows."""
        ann = await self.log_in()
        await ann.press("Add a user")
        await ann.submit({"Name": "zoë", "Password": "short"})
        await ann.sees("8 to 128", ".refusal")
        await ann.submit({"Password": PASSWORD})
        await ann.sees("zoë can log in now.")
        zoe = await self.on_udp()
        await zoe.log_in("zoë", PASSWORD)
        await self.choose(ann, "zoë", "Set role")
        await ann.page.get_by_label("Role", exact=True).select_option("moderator")
        await ann.press("Set role", "dialog")
        await zoe.until(lambda: zoe.role == Role.MODERATOR)
        await self.choose(ann, "zoë", "Addresses")
        await ann.sees("127.0.0.1", "dialog")
        await ann.press("Close", "dialog")
        await self.choose(ann, "zoë", "Reset password")
        await ann.submit({"Password": "another good one"})
        await ann.sees("zoë has a new password.")
        await (await self.on_udp()).log_in("zoë", "another good one")

        await ann.press("Find offline")
        await ann.submit({"Name, address or CIDR block": "ZOË"})
        coming = ann.page.wait_for_event("download")
        await ann.press("Export", "dialog")
        saved = await (await coming).path()
        self.assertEqual(json.loads(saved.read_bytes())["account"]["login"], "zoë")
        await self.choose(ann, "zoë", "Delete")
        await ann.press("Delete", "dialog")
        await ann.sees("zoë is deleted.")
        self.assertEqual(ann.page.errors, [])

    async def test_whole_server(self):
        """An admin invites, announces and drains."""
        bob = await self.on_udp("bob")
        await start_match(bob, await self.on_udp("cat"))
        ann = await self.log_in()
        await ann.press("Invite")
        await expect(ann.page.locator("dialog code")).not_to_be_empty()
        await ann.press("Close", "dialog")
        await ann.press("Announce")
        await ann.submit({"Notice to everyone online": "Back soon."})
        self.assertEqual((await bob.next_event(Notice)).text, "Back soon.")
        await ann.press("Drain")
        await ann.press("Drain", "dialog")
        await ann.sees("when the last match ends; 1 under way")
        self.assertTrue(self.server.matches.draining)
        self.assertEqual(ann.page.errors, [])

"""The operator's page, in Chromium against a real daemon."""

import json
import re

from twisted.internet import reactor
from twisted.internet.task import Clock
from twisted.trial.unittest import TestCase

from linbound.client import Refusal
from linbound.store.authority import HOST, PAGE_SIZE
from linbound.wire.community_events import Measure, Notice, Role
from tests.support.browser import PHONE, expect
from tests.support.daemons import free_tcp_port, start_match
from tests.web.players import PASSWORD, Playing
from tests.web.support import forwarded

MARKUP = "<img src=x>"
ON_MEMBERS = ["Set role", "Reset password"]
ON_DATA = ["Password link", "Program", "Export", "Delete"]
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

    async def test_roles(self):
        """A player gets neither the page nor its files, and a moderator gets only a part."""
        ann = await self.log_in(Role.PLAYER)
        await ann.sees("Create a room")
        await expect(ann.find("link", "Operate")).to_have_count(0)
        self.assertNotIn("operator", await ann.page.evaluate(FETCHED))

        buttons = ann.page.locator(".operator button")
        await self.moderation.grant(HOST, "ann", Role.MODERATOR)
        await expect(buttons).to_have_text(
            [
                "Find a player",
                "Announce",
                "Invite",
                "Reports",
                "Bans",
                "Codes",
                "Announcements",
                "Audit",
            ]
        )
        await self.moderation.grant(HOST, "ann", Role.ADMIN)
        await ann.sees("Drain")
        await self.moderation.grant(HOST, "ann", Role.PLAYER)
        await ann.sees("Create a room")
        self.assertEqual(ann.page.errors, [])

    async def test_cards(self):
        """A card shows the role and what is in force, and offers only what can be done."""
        await self.on_udp("bob")
        await self.moderation.impose(HOST, Measure.MUTE, "bob", None, "spam")
        await self.moderation.add_user(HOST, "cat", PASSWORD, Role.MODERATOR)
        ann = await self.log_in()
        offers = ann.page.locator("dialog .options button")
        for target, shown, offered in [
            ("ann", "Admin", []),
            ("127.0.0.1", "your own address", ["Addresses"]),
            ("bob", "Muted for good", ["Kick", "Change mute", "Ban", "Addresses", *ON_DATA]),
            ("cat", "Moderator", ["Mute", "Ban", "Addresses", *ON_MEMBERS, *ON_DATA]),
        ]:
            await ann.page.keyboard.press("Escape")
            await ann.press("Find a player")
            await ann.submit({"Name, address or CIDR block": target})
            await ann.sees(shown, "dialog")
            await expect(offers).to_have_text(offered)
        await ann.press("Set role")
        await expect(ann.page.get_by_label("Role", exact=True)).to_have_value(Role.MODERATOR)

    async def test_acting_on_a_report(self):
        """A moderator is led to a report, sees its whispers, and mutes without losing it."""
        bob, cat = await self.on_udp("bob"), await self.on_udp("cat")
        ann = await self.log_in(Role.MODERATOR)
        await ann.follow("Play")
        await bob.say("in the open")
        await bob.say("in secret", "cat")
        await cat.report("bob", "rude")
        await ann.press("Read", "#toasts")
        await ann.press("Read 1")
        lines = ann.page.locator(".quoted-chat li")
        await expect(lines).to_contain_text(["Lobby in the open", "Whisper in secret"])
        await ann.fill("Note for the audit log", "seen to")
        await ann.press("Ban")
        await ann.press("Cancel", "dialog[aria-label='Ban bob']")
        await ann.press("Mute")
        await ann.submit({"Reason, which they are told": "hush"})
        await ann.sees("Muted until", "dialog")
        await ann.press("Close the report")
        await ann.sees("No report is open.")
        self.assertEqual((await self.moderation.audit(HOST, 0))[0].detail, "1: seen to")
        self.assertEqual(ann.page.errors, [])

    async def test_address_behind_a_proxy(self):
        """A ban falls on the address that the proxy names, and spares its other visitors."""
        port = free_tcp_port()
        origin = f"web.allowed_origins=http://127.0.0.1:{port}"
        self.serve("web.trusted_proxies=127.0.0.1", f"web.port={port}", origin)
        self.server = self.daemon.linbound.server
        ann = await self.log_in(extra_http_headers=forwarded("198.51.100.1", "https"))
        bob, cat = [
            await self.visit(guest=name, extra_http_headers=forwarded(address, "https"))
            for name, address in [("bob", "198.51.100.2"), ("cat", "198.51.100.3")]
        ]
        await self.choose(ann, "198.51.100.2", "Ban")
        await ann.submit({"Reason, which they are told": "flooding"})
        await bob.sees("flooding", ".entrance")
        await bob.page.evaluate("localStorage.clear()")
        await bob.page.reload()
        await bob.submit({"Your name": "rob"})
        await bob.sees("You are banned", ".refusal")
        await cat.page.reload()
        await cat.is_called("cat")

    async def test_watching(self):
        """The plots and lists follow the server, and narrow by name and by room."""
        history, past = self.server.history, Clock()
        patch = self.patch(history, "_clock", past)
        past.advance(reactor.seconds() - 60)
        history._samples.clear()
        history.sample()
        patch.restore()
        ann = await self.log_in()
        await ann.sees(re.compile(r"Last ([6-9]\d|1\d\d) s"), ".plots")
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
        await ann.fill("Reason, which they are told", "w" * 160)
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
        """A mute for good is replaced by a shorter one, and the dialog says so first."""
        await self.on_udp("bob")
        await self.moderation.impose(HOST, Measure.MUTE, "bob", None, "spam")
        ann = await self.log_in()
        await self.choose(ann, "bob", "Change mute")
        await ann.sees("This replaces the mute that is in force")
        await ann.submit({"Reason, which they are told": "on appeal"})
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

        await ann.press("Find a player")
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
        await ann.press("Make a code")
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

"""Reaching people, letting them in, and their own accounts, in Chromium against a real daemon."""

import json
from pathlib import Path
from urllib.parse import unquote

from twisted.trial.unittest import TestCase

from linbound.store.authority import HOST, PAGE_SIZE
from linbound.web.links import qr_code
from linbound.wire.community_events import Role
from tests.support.browser import expect, web_url
from tests.web.players import PASSWORD, Playing

NEW_PASSWORD = "another good one"


class MemberTests(Playing, TestCase):
    @property
    def server(self):
        return self.daemon.linbound.server

    async def member(self, login, role=Role.PLAYER, path="/"):
        await self.server.moderation.add_user(HOST, login, PASSWORD, role)
        return await self.log_in(login, path)

    async def log_in(self, login, path="/"):
        person = await self.visit(path)
        await person.press("Log in")
        await person.submit({"Name": login, "Password": PASSWORD})
        await person.is_called(login)
        return person

    async def shown_link(self, person):
        """The address in a dialog, which its QR code must hold too."""
        link = await person.page.locator("dialog .share-link a").inner_text()
        picture = await person.page.locator("dialog .qr[src]").get_attribute("src")
        self.assertEqual(unquote(picture.partition(",")[2]), qr_code(link).decode())
        await person.press("Close")
        return link.removeprefix(web_url(self.daemon, ""))

    async def test_what_waits_is_in_the_chat(self):
        """The day's message, an announcement and a whisper all come before the page has a chat."""
        self.serve("community.motd=Welcome <b>back</b>")
        ann, bob = await self.on_udp("ann"), await self.on_udp("bob")
        await bob.register("bob", PASSWORD)
        await ann.add_friend("bob")
        await bob.add_friend("ann")
        await bob.log_out()
        await ann.say("Cup at eight", "bob")
        await self.server.moderation.announce_for(HOST, "Bring cake", 60)
        bob = await self.log_in("bob")
        for text in "Welcome <b>back</b>", "Bring cake", "While you were away", "Cup at eight":
            await bob.sees(text, ".log")
        await ann.log_out()
        await bob.submit({"Message": "/w ann Fine"})
        await bob.sees("ann is offline", ".log")

    async def test_own_account(self):
        self.serve()
        ann = await self.member("ann")
        await ann.press("Account of ann")
        await ann.press("Change name")
        await ann.submit({"New name": "Anna", "Your password": "wrong"})
        await ann.sees("password", "dialog .refusal")
        await ann.submit({"Your password": PASSWORD})
        await ann.is_called("Anna")
        await ann.page.reload()
        await ann.press("Account of Anna")
        await ann.press("Download my data")
        saving = ann.page.wait_for_event("download")
        await ann.submit({"Your password": PASSWORD})
        saved = json.loads(Path(await (await saving).path()).read_text())
        self.assertEqual(saved["account"]["login"], "Anna")
        await ann.press("Account of Anna")
        await ann.press("Delete account")
        await ann.submit({"Your name, to confirm": "anna", "Your password": PASSWORD})
        await ann.press("Guest")
        await ann.submit({"Your name": "ann"})
        await ann.is_called("ann")
        self.assertEqual(ann.page.errors, [])

    async def test_codes_and_announcements(self):
        self.serve("community.registration=invitation")
        mod = await self.member("mod", Role.MODERATOR, "/#operate=codes")
        await mod.press("Invite")
        await mod.submit({"For how many people": "2"})
        newcomer = await self.visit(await self.shown_link(mod))
        await mod.press("Announce")
        await mod.page.get_by_label("Show it to those").select_option(label="For a week")
        await mod.submit({"Notice to everyone online": "Cup on Friday"})
        await mod.sees("Cup on Friday", ".log")
        await newcomer.submit({"Name": "ann", "Password": PASSWORD})
        await newcomer.sees("Cup on Friday", "#toasts")
        await mod.sees("1 of 2 used")
        await mod.press("Revoke")
        await mod.press("Revoke", "dialog")
        await mod.sees("No invitation code works.")
        await mod.press("Announcements")
        await mod.press("Withdraw")
        await mod.sees("No announcement lasts.")

    async def test_accounts_and_password_link(self):
        self.serve()
        for number in range(PAGE_SIZE):
            await self.on_udp(f"guest{number:02}")
        await self.server.moderation.add_user(HOST, "zoe", PASSWORD, Role.PLAYER)
        root = await self.member("root", Role.ADMIN, "/#operate=accounts")
        await root.press("Next")
        await root.press("zoe", ".lists")
        await root.press("Program")
        await root.page.get_by_label("It is").select_option(label="A program, off the boards")
        await root.press("Mark")
        await root.submit({"Search": "Z"})
        await expect(root.page.locator(".lists tbody tr")).to_have_text(
            ["zoeprogramnever seenLevel 0"]
        )
        await root.press("zoe", ".lists")
        await root.press("Password link")
        zoe = await self.visit(link := await self.shown_link(root))
        await zoe.submit({"New password": "short"})
        await zoe.sees("password", ".refusal")
        await zoe.submit({"New password": NEW_PASSWORD})
        await zoe.is_called("zoe")
        self.assertNotIn("password", zoe.page.url)
        await (await self.visit(link)).sees("That link has been used")

    async def test_password_link_while_logged_in(self):
        """It costs a guest nothing, and its own account stays logged in."""
        self.serve()
        zoe, guest = await self.member("zoe"), await self.visit(guest="visitor")
        for person, login in (zoe, "zoe"), (guest, "visitor"):
            link = await self.server.registry.make_password_link(HOST, "zoe", 60)
            await person.page.goto(web_url(self.daemon, f"/#password={link.secret}"))
            await person.submit({"New password": NEW_PASSWORD + login})
            await person.sees("zoe has a new password.")
            await person.page.reload()
            await person.is_called(login)
        await (await self.on_udp()).log_in("zoe", f"{NEW_PASSWORD}visitor")

    async def test_club_room(self):
        """Three play for themselves, unrated, and one is shown as a program."""
        self.serve()
        ann = await self.visit(guest="ann")
        bot, cat = await self.on_udp("bot"), await self.on_udp("cat")
        await bot.mark_program()
        await ann.create_room("den")
        await ann.page.get_by_label("Teams").select_option(label="Free-for-all")
        await ann.sees("1/8")
        await ann.press("Unrated")
        await expect(ann.find("button", "Unrated")).to_have_attribute("aria-pressed", "true")
        await (await self.visit(guest="dan")).sees("Unrated", ".room-card")
        for client in bot, cat:
            await client.join_room(1)
            await client.take_seat()
        self.assertEqual((cat.room.rated, cat.room.programs), (False, {"bot"}))
        await ann.sees("Program", ".seat:has-text('bot')")
        await ann.press("Start")
        await ann.battle()
        for client in bot, cat:
            await client.leave_room()
        await ann.sees("Victory!", ".results")

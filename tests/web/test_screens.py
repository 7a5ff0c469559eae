"""The browser client's accounts, rooms and community, in Chromium against a real daemon."""

from twisted.trial.unittest import TestCase

from linbound.client import Refusal
from linbound.store.authority import HOST
from linbound.wire.lobby_events import Chat
from tests.support.browser import PHONE, expect, web_url
from tests.support.daemons import scratch_folder
from tests.support.world import logged_in
from tests.web.players import PASSWORD, Person, Playing


class AccountTests(Playing, TestCase):
    @property
    def moderation(self):
        return self.daemon.linbound.server.moderation

    async def test_guest_to_member(self):
        """A guest is warned of logging out, signs up, changes password and stays logged in."""
        self.serve()
        await self.on_udp("taken")
        ann = await self.visit()
        await ann.submit({"Your name": "taken"})
        await ann.sees("taken", ".refusal")
        await ann.submit({"Your name": "visitor"})
        await ann.press("Account of visitor")
        await ann.press("Log out")
        await ann.sees("A guest cannot log in again.")
        await ann.press("Cancel")
        await ann.press("Account of visitor")
        await ann.sign_up("ann")

        await ann.press("Account of ann")
        await ann.press("Change password")
        await ann.submit({"Present password": PASSWORD, "New password": "another good one"})
        await ann.sees("Your password is changed.")
        await ann.page.reload()
        await ann.press("Account of ann")
        await ann.press("Log out")
        await ann.press("Log in")
        await ann.submit({"Name": "ann", "Password": PASSWORD})
        await ann.sees("password", ".refusal")
        await ann.submit({"Password": "another good one"})
        await ann.is_called("ann")
        self.assertEqual(ann.page.errors, [])

    async def test_log_out_ends_the_ticket(self):
        """The key that a browser held opens nothing once Log out has been pressed."""
        self.serve()
        ann = await self.visit(guest="ann")
        await ann.press("Account of ann")
        await ann.sign_up("ann")
        await ann.sees("Your account is ready.")
        held = await ann.page.evaluate("JSON.parse(localStorage['linbound.pass'])")
        await ann.page.reload()
        await ann.press("Account of ann")
        await ann.press("Log out")
        await ann.find("button", "Log in").wait_for()
        with self.assertRaisesRegex(Refusal, "login has ended"):
            await (await self.on_udp()).log_in_by_ticket("ann", held["ticket"])

    async def test_invitation_code(self):
        """A server that wants a code offers no guest's way in, and takes the code."""
        self.serve("community.registration=invitation")
        code = await self.daemon.linbound.server.registry.make_code(HOST)
        ann = await self.visit()
        await ann.press("Sign up")
        await expect(ann.find("button", "Guest")).to_have_count(0)
        await ann.submit({"Name": "ann", "Password": PASSWORD, "Invitation code": code.secret})
        await ann.is_called("ann")

    async def test_no_password_in_the_clear(self):
        """Where a password could be overheard, a link to HTTPS takes the field's place."""
        self.serve("web.trusted_proxies=127.0.0.1", "web.public_url=https://play.example.org")
        neighbour = {"X-Forwarded-For": "192.168.1.20", "X-Forwarded-Proto": "http"}
        ann = await self.visit("/#room=7", extra_http_headers=neighbour)
        for way in "Log in", "Sign up":
            await ann.press(way)
            link = await ann.find("link", "Open the secure address").get_attribute("href")
            self.assertEqual(link, "https://play.example.org/#room=7")
            self.assertEqual(await ann.page.locator("input").count(), 0)

    async def test_replaced_and_kicked(self):
        """A page that was replaced or kicked says why, and comes back only when asked."""
        self.serve()
        ann = await self.visit(guest="ann")
        await ann.create_room("den")
        second = Person(await ann.page.context.new_page())
        await second.page.goto(web_url(self.daemon))
        await second.sees("den", ".room")
        await ann.sees("You have logged in somewhere else.")
        await ann.press("Play here again")
        await ann.sees("den", ".room")
        await second.sees("You have logged in somewhere else.")

        await self.moderation.announce(HOST, "Closing at six.")
        await ann.sees("Closing at six.", "#toasts")
        await self.moderation.disconnect(HOST, "ann", "Cool off")
        await ann.sees("Cool off", ".entrance")
        self.assertEqual(logged_in(self.daemon.linbound.server), {})

    async def test_restart(self):
        """After the server restarts, the page logs in by itself and is back in its room."""
        state = f"daemon.state_dir={scratch_folder(self)}"
        self.serve(state)
        port = self.daemon.getServiceNamed("web").port
        ann = await self.visit(guest="ann")
        await ann.create_room("den")
        await self.daemon.stopService()
        await ann.sees("Reconnecting…")
        self.serve(state, f"web.port={port}")
        await expect(ann.page.locator(".trouble")).to_be_empty()
        await ann.press("Leave", ".room")
        await ann.sees("No rooms are open.")


class RoomTests(Playing, TestCase):
    async def test_arranging(self):
        """The owner's choices reach the server, and a link brings a newcomer straight in."""
        self.serve()
        ann = await self.visit(guest="ann")
        await ann.create_room("den")
        bob = await self.on_udp("bob")
        number = (await bob.list_rooms())[0].number
        room = await bob.join_room(number)
        await ann.page.get_by_role("combobox", name="Mode").select_option("duo")
        await ann.press("Duck")
        await ann.press("Reserve")
        await ann.press("Sheep")
        await ann.page.get_by_role("button", name="Change map").click()
        await ann.press("Red Canyon · B")
        await ann.press("Take Health pack")
        await ann.press("Allowed items")
        await ann.page.get_by_role("checkbox", name="Health pack").uncheck()
        await ann.press("Save")
        await expect(ann.find("button", "Take Health pack")).to_be_disabled()
        await expect(ann.find("button", "Put down Health pack")).to_have_count(0)
        await ann.press("Add computer", ".team-B")
        await ann.press("Hard")
        await bob.until(lambda: len(room.seats) == 3)
        settings, seat = room.settings, room.seats["ann"]
        self.assertEqual((settings.type, settings.map, settings.side), ("duo", "canyon", "B"))
        self.assertEqual((seat.mobile, seat.second_mobile), ("duck", "sheep"))
        self.assertNotIn("health_pack", room.allowed_items)
        await ann.page.get_by_role("combobox", name="Teams").select_option("1v1")
        await ann.sees("The room has more members than that would seat.")

        await ann.press("Invite")
        link = await ann.page.locator("dialog a").get_attribute("href")
        self.assertTrue(link.endswith(f"/#room={number}"), link)
        await ann.page.keyboard.press("Escape")
        cat = await self.visit(f"/#room={number}", guest="cat", **PHONE)
        await cat.sees("den", ".room")
        await ann.press("cat", ".teams")
        await ann.press("Kick")
        await cat.sees("The room's owner has put you out.")
        await ann.press("bob", ".teams")
        await ann.press("Make owner")
        await bob.until(lambda: room.owner == "bob")
        self.assertEqual(ann.page.errors + cat.page.errors, [])

    async def test_spectating(self):
        """An invitation asks for a locked room's password, and a match there is watched."""
        self.serve()
        bob = await self.on_udp("bob")
        room = await bob.create_room("den", "sesame")
        cat = await self.on_udp("cat")
        await cat.join_room(room.number, "sesame")
        await cat.take_seat()
        await bob.start_match()
        ann = await self.visit(f"/#room={room.number}", guest="ann")
        await ann.submit({"Room password": "barley"})
        await ann.sees("Wrong password for this room.")
        await ann.submit({"Room password": "sesame"})
        await ann.press("Watch", "dialog")
        await ann.battle()
        await cat.leave_room()
        await ann.sees("Red team wins")
        await ann.press("Back to the room")
        await ann.press("Take a seat")
        await bob.until(lambda: "ann" in room.seats)
        self.assertEqual(ann.page.errors, [])

    async def test_quick_match(self):
        """A lone player in the queue is offered a computer, and still meets whoever comes."""
        self.serve("battle.computer_offer_seconds=0.1")
        ann = await self.visit(guest="ann")
        await ann.press("Quick match")
        await ann.sees("Nobody yet. Take on a computer?")
        bob = await self.on_udp("bob")
        await bob.join_queue()
        await ann.battle()
        await ann.sees("bob", ".arena")


class CommunityTests(Playing, TestCase):
    async def test_friends_and_guild(self):
        """One makes a friend, whispers, founds a guild, reports and blocks."""
        self.serve("netgame.enabled=yes")
        ann = await self.visit(guest="ann")
        await expect(ann.find("link", "netgame")).to_have_attribute("href", "/netgame.html")
        await expect(ann.find("link", "winter")).to_have_count(0)
        bob = await self.on_udp("bob")
        await bob.add_friend("ann")
        await ann.press("Accept", "#toasts")
        await ann.press("Friends")
        await ann.sees("In the lobby")
        room = await bob.create_room("den")
        await ann.sees(f"In room {room.number}")

        await ann.press("bob", ".friends")
        await ann.press("Whisper")
        await ann.submit({"Message": "psst"})
        self.assertEqual(await bob.next_event(Chat), Chat("bob", "ann", "psst"))
        await ann.submit({"Message": "/w nobody hello"})
        await ann.sees("That player is not online.")

        await ann.follow("Guild")
        await ann.submit({"Guild name": "Lobbers"})
        await ann.submit({"Invite a player": "bob"})
        await ann.sees("bob is invited to Lobbers.")
        await bob.join_guild("Lobbers")
        await ann.sees("2 members")
        await bob.say_to_guild("a rude word")
        await ann.sees("a rude word", ".guild-line")

        await ann.press("bob", ".members")
        await ann.press("Report")
        await ann.submit({"What happened?": "Rude"})
        await ann.sees("Your report is with the moderators.")
        await ann.press("bob", ".members")
        await ann.press("Block")
        await ann.press("Block", "dialog form")
        await ann.page.get_by_role("button", name="Friends").click()
        await ann.sees("Blocked")
        self.assertEqual(await bob.list_friends(), [])
        self.assertEqual(ann.page.errors, [])

"""Journeys through the browser client that need something of other players."""

from twisted.trial.unittest import TestCase

from linbound.client import play_match
from linbound.store.authority import HOST
from linbound.wire.community_events import Role
from tests.store.support import outcome, play
from tests.support.browser import expect, until, web_url
from tests.support.examples import install_examples
from tests.web.players import PASSWORD
from tests.web.test_keeping import GOLD, Shopping

_PORTRAIT = "document.querySelector('.seat:not(.own) .avatar.face').toDataURL()"


class FlowTests(Shopping, TestCase):
    async def win_four(self, ann, bob):
        """Each keeps to a column, so whoever begins wins."""
        match = await bob.wait_for_match()
        while not match.results:
            if match.moves:
                await bob.act("drop", column=1)
                await bob.until(lambda: match.results or not match.moves)
            else:
                await ann.page.get_by_role("button", name="column 7").click()
                await bob.until(lambda: match.results or match.moves)
        await ann.press("Continue")

    async def test_play_again(self):
        """A rematch starts once all have asked, whoever is first, and a leaver is named."""
        install_examples(self)
        self.serve()
        ann = await self.visit("/#create=four", guest="ann")
        await ann.sees("ann's room", ".room")
        bob = await self.on_udp("bob")
        await bob.join_room(1)
        await bob.take_seat()
        await ann.press("Start")
        await self.win_four(ann, bob)
        await ann.press("Play again")
        await ann.sees("Waiting for bob")
        await bob.take_seat()
        await bob.until(lambda: not bob.match.results)
        await self.win_four(ann, bob)

        await bob.take_seat()
        await ann.sees("bob would like to play again.")
        await bob.leave_room()
        await ann.sees("bob has left.", ".results")
        await ann.press("Play again")
        await ann.sees("bob has left.", ".starter")
        await expect(ann.page.locator(".toast.bad")).to_have_count(0)
        self.assertEqual(ann.page.errors, [])

    async def test_full_room(self):
        """A spectator who asks for a seat too soon goes on watching, and sees new clothes."""
        install_examples(self)
        self.serve()
        bob, cat = await self.on_udp("bob"), await self.on_udp("cat")
        room = await bob.create_room("den", game="four")
        await cat.join_room(room.number)
        ann = await self.visit(f"/#watch={room.number}", guest="ann")
        await ann.press("Take a seat")
        await ann.sees("The room is full.")
        self.assertIn("ann", room.spectators)

        play(self.database, outcome(self.account("bob"), "A", True, GOLD))
        for item in "paper_hat", "tea_towel":
            before = await ann.page.evaluate(_PORTRAIT)
            await bob.buy(item, "day")
            await bob.wear(item)
            await until(ann.page, f"(before) => {_PORTRAIT} !== before", before)

        await cat.leave_room()
        await ann.press("Take a seat")
        await ann.press("I'm ready")
        await bob.until(lambda: room.can_start)
        await expect(ann.page.get_by_text("The room has closed.")).to_have_count(0)
        self.assertEqual(ann.page.errors, [])

    async def test_news_from_while_away(self):
        """A request and an invitation that came meanwhile are pointed out at the next visit."""
        self.serve()
        ann, bob = await self.visit(guest="ann"), await self.on_udp("bob")
        await ann.page.goto("about:blank")
        await bob.add_friend("ann")
        await bob.create_guild("Owls")
        await bob.invite_to_guild("ann")
        await ann.page.goto(web_url(self.daemon))
        await ann.sees("bob invites you to the guild Owls.", "#toasts")
        await ann.press("Accept", "#toasts")
        await ann.sees("You and bob are now friends.")

    async def test_replay_after_rename(self):
        """A replay's names lead to those who played, and never to whoever has such a name now."""
        install_examples(self)
        self.serve()
        bob, cat = await self.on_udp("bob"), await self.on_udp("cat")
        await cat.join_room((await bob.create_room("den", game="four")).number)
        await cat.take_seat()
        await bob.start_match()
        match = await bob.wait_for_match()
        await cat.leave_room()
        await play_match(bob)
        await bob.leave_room()
        await bob.register("robert", PASSWORD)
        await self.daemon.linbound.server.moderation.delete(HOST, "cat")
        await self.on_udp("bob"), await self.on_udp("cat")
        ann = await self.visit(f"/#replay={match.id}", guest="ann")
        await ann.sees("then bob", "dialog")
        await ann.sees("cat", "dialog table")
        await expect(ann.page.locator("dialog table button")).to_have_text(["robert"])

    async def test_invitation_only(self):
        """No link is offered that cannot work, and a moderator makes one that does."""
        self.serve("community.registration=invitation")
        moderation = self.daemon.linbound.server.moderation
        await moderation.add_user(HOST, "ann", PASSWORD, Role.MODERATOR)
        ann = await self.visit()
        await ann.submit({"Name": "ann", "Password": PASSWORD})
        await ann.press("Make an invitation")
        await ann.press("Make a code")
        link = await ann.page.locator("dialog a").get_attribute("href")
        bob = await self.visit(f"/#{link.partition('#')[2]}")
        await bob.submit({"Name": "bob", "Password": PASSWORD})
        await bob.sees("A newcomer needs an invitation from a moderator.", ".share")
        await expect(bob.page.locator(".share :is(.share-link, .qr)")).to_have_count(0)
        self.assertEqual(ann.page.errors + bob.page.errors, [])

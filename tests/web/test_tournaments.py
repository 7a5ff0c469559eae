"""A small cup in Chromium: a player on a phone, a referee and a projector."""

from twisted.trial.unittest import TestCase

from linbound.store.authority import HOST
from linbound.wire.community_events import Role
from tests.support.browser import PHONE, expect
from tests.support.examples import install_examples
from tests.web.layout import TIGHTEST, layout_faults
from tests.web.players import PASSWORD, Playing


class TournamentTests(Playing, TestCase):
    async def referee(self):
        await self.daemon.linbound.server.moderation.add_user(HOST, "ref", PASSWORD, Role.MODERATOR)
        referee = await self.visit("/#tournaments")
        await referee.press("Log in")
        await referee.submit({"Name": "ref", "Password": PASSWORD})
        return referee

    async def test_enter_play_and_follow(self):
        install_examples(self)
        self.serve()
        referee = await self.referee()
        await referee.press("New")
        await referee.page.get_by_label("Game", exact=False).first.select_option("four")
        await referee.submit({"Name": "<b>Cup</b>"})
        await referee.press("Projector")
        link = await referee.page.locator("dialog a").get_attribute("href")
        await referee.press("Close")
        projector = await self.visit(f"/#{link.partition('#')[2]}")
        await projector.sees("<b>Cup</b>")

        bob, cat = await self.on_udp("bob"), await self.on_udp("cat")
        await cat.check_in(1)
        ann = await self.visit("/#tournaments=1", guest="ann", **PHONE)
        await ann.press("Enter")
        await ann.press("Check in")
        await ann.sees("You are checked in.")
        await bob.check_in(1)
        await referee.sees("3 entrants")
        await referee.press("Start")
        await referee.press("Start", "dialog")

        await ann.sees("semi-final: you play bob.")
        await ann.sees("It starts when both are ready.")
        await ann.press("I'm ready")
        await bob.until(lambda: bob.room and bob.login in bob.room.seats)
        await bob.take_seat()
        await projector.sees("Playing")
        await expect(referee.find("link", "Watch")).to_be_visible()
        for turn in range(4):
            await ann.press("Drop in column 1")
            if turn < 3:
                await bob.wait_for_turn()
                await bob.act("drop", column="2")
        await ann.sees("final: you play cat.")

        await referee.press("Result", "[aria-label='Pairing 3']")
        await referee.press("Set the result")
        await projector.sees("cat wins")
        await ann.sees("You are in place 2.")
        self.assertEqual(await layout_faults(ann.page, "tournament", TIGHTEST), [])
        await ann.follow("Replay")
        await ann.sees("ann, bob", ".replay-bar")

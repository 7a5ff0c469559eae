"""In the browser client, nobody is booked a loss or a desertion unawares."""

import json

from twisted.trial.unittest import TestCase

from linbound.battle import hosted
from linbound.wire.match_events import Died, Results
from tests.support.browser import expect
from tests.support.daemons import scratch_folder
from tests.web.players import Playing
from tests.web.test_play import skip_until_turn_of

FRAIL_TANKS = "[mobiles tank]\nlife = 10\n"
WARNING = "missing this turn is desertion"


class DeadPlayerTests(Playing, TestCase):
    async def set_up(self):
        balance = scratch_folder(self) / "balance.txt"
        balance.write_text(FRAIL_TANKS)
        self.serve(f"battle.balance={balance}")
        ann = await self.on_udp("ann")
        await ann.create_room("den")
        await ann.choose_mobile("tank")
        return ann

    async def die_and_open_page(self, ann):
        """Ann fires at her own feet, and then carries on in a browser."""
        await ann.wait_for_turn()
        await ann.shoot(0, 45)
        self.assertEqual((await ann.next_event(Died)).login, "ann")
        key = json.dumps({"login": "ann", "ticket": ann.ticket, "guest": True})
        person = await self.visit(init_script=f"localStorage['linbound.pass'] = '{key}'")
        await person.page.locator("[data-player=ann][data-dead=true]").wait_for()
        return person

    async def test_people_play_on(self):
        """One who is out leaves with no question, and still wins with the team."""
        ann = await self.set_up()
        bob, cat, dan = others = [await self.on_udp(name) for name in ("bob", "cat", "dan")]
        for other, team in zip(others, "ABB", strict=True):
            await other.join_room(1)
            await other.choose_mobile("rock")
            await other.take_seat(team)
        await ann.start_match()
        players = {each.login: each for each in others}
        await ann.until(lambda: ann.match.turn)
        while (turn := ann.match.turn).login != "ann":
            await players[turn.login].wait_for_match()
            await players[turn.login].wait_for_turn()
            await players[turn.login].skip()
            await ann.until(lambda: ann.match.turn not in (turn, None))
        ann = await self.die_and_open_page(ann)
        await ann.press("Leave")
        await ann.sees("Create a room")
        await cat.leave_room()
        await dan.leave_room()
        results = await bob.next_event(Results)
        self.assertEqual({each.login for each in results.players if each.won}, {"ann", "bob"})

    async def test_computers_play_on(self):
        """Where leaving would end the match as a loss, the page asks first."""
        # The computers skip their turns while Ann lives, and then never decide.
        plan = hosted.ArtilleryMatch.plan
        self.patch(hosted, "plan_turn", lambda *_: ())
        self.patch(
            hosted.ArtilleryMatch,
            "plan",
            lambda match: plan(match) if match.battle.players["ann"].alive else None,
        )
        ann = await self.set_up()
        for team in "ABB":
            await ann.add_computer("easy", team, "rock")
        await ann.start_match()
        ann = await self.die_and_open_page(ann)
        await ann.press("Leave")
        await ann.sees("ends the match as a loss", "dialog")
        await ann.press("Keep watching")
        self.assertEqual(len(self.daemon.linbound.server.matches), 1)
        await ann.press("Leave")
        await ann.press("Give up")
        await ann.follow("Profile")
        await ann.sees("Lost", ".past-match")


class MissedTurnTests(Playing, TestCase):
    async def test_last_chance(self):
        """The third turn warns of desertion, also after a reload, until it is played."""
        self.serve()
        ann, bob = await self.visit(guest="ann"), await self.on_udp("bob")
        await ann.create_room("den")
        await bob.join_room(1)
        await bob.take_seat()
        await ann.press("Start")
        match = await bob.wait_for_match()
        prompt = expect(ann.page.locator("[data-prompt]"))
        for _ in range(2):
            await skip_until_turn_of("ann", bob)
            turn = match.turn
            await ann.battle(my_turn="true", turn_number=turn.number)
            await prompt.to_be_empty()
            self.set_clock(0)
            await bob.until(lambda turn=turn: match.turn is not turn)
        await skip_until_turn_of("ann", bob)
        await prompt.to_contain_text(WARNING)
        await ann.page.reload()
        await prompt.to_contain_text(WARNING)
        await ann.press("Skip this turn")
        await prompt.to_be_empty()

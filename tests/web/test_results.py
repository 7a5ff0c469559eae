"""Results and history in the browser client, in Chromium against a real daemon."""

from twisted.trial.unittest import TestCase

from linbound.wire.match_events import Results
from tests.support.browser import expect
from tests.web.players import Playing


class ResultTests(Playing, TestCase):
    async def test_private_replay(self):
        """A profile offers a stranger no replay of a private match, but its link opens it."""
        self.serve()
        ann, bob = await self.on_udp("ann"), await self.on_udp("bob")
        room = await ann.create_room("attic", "sesame")
        await bob.join_room(room.number, "sesame")
        await bob.take_seat()
        await ann.start_match()
        await bob.leave_room()
        await ann.next_event(Results)

        eve = await self.visit("/#profile=ann", guest="eve")
        await eve.sees("Private", ".past-match")
        await expect(eve.find("link", "Replay")).to_have_count(0)
        await eve.page.evaluate("(id) => { location.hash = `replay=${id}` }", ann.match.id)
        await eve.sees("ann, bob", ".replay-bar")
        self.assertEqual(eve.page.errors, [])

    async def test_unpaid(self):
        """The winner of a match that was not played is told why it paid nothing."""
        self.serve()
        ann, bob = await self.visit(guest="ann"), await self.on_udp("bob")
        await ann.create_room("attic")
        await bob.join_room(1)
        await bob.take_seat()
        await ann.press("Start")
        await ann.battle()
        await bob.leave_room()
        await ann.sees("This match paid nothing.", ".results")

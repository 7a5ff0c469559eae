"""One rated match of an example, with everyone on a different kind of client."""

from twisted.trial.unittest import TestCase

from tests.cli.test_play import Player
from tests.support.browser import expect
from tests.support.daemons import connect_client
from tests.support.examples import install_examples
from tests.support.terminals import LINBOUND
from tests.support.waiting import until
from tests.web.players import Playing


class MixedMatchTests(Playing, TestCase):
    async def watch_in_terminal(self, port):
        watcher = Player(self, [*LINBOUND, "play", f"127.0.0.1:{port}"])
        await watcher.choose("Play as a guest")
        await watcher.answer("call you", "cat")
        for label in "Four in a Row", "Room 1", "Watch":
            await watcher.choose(label)
        return watcher

    async def test_browser_against_dtls_with_a_spectator_in_a_terminal(self):
        install_examples(self)
        self.serve()
        port = self.daemon.linbound.listeners.port
        bob = await connect_client(self, port, carrier="dtls")
        await bob.register("bob", "correct horse battery")
        await bob.log_in("bob", "correct horse battery")
        room = await bob.create_room("table", game="four")
        ann = await self.visit(f"/#room={room.number}", guest="ann")
        await ann.page.get_by_role("button", name="ready").click()
        await until(lambda: "ann" in room.seats and room.seats["ann"].ready)
        match = await bob.start_match()
        cat = await self.watch_in_terminal(port)

        for column in "1127":
            self.assertTrue(await bob.wait_for_turn())
            await bob.act("drop", column=column)
            await ann.press("Drop in column 4")
        self.assertFalse(await bob.wait_for_turn())

        self.assertEqual([each.login for each in match.results.players if each.won], ["ann"])
        await expect(ann.page.locator(".wins")).to_have_count(4)
        await cat.see(r"X X \. O \. \. X")
        await cat.see(r"ann (wins|won)")
        winner, loser = [await bob.career(login, game="four") for login in ("ann", "bob")]
        self.assertTrue(winner.rated and loser.rated)
        self.assertGreater(winner.rating, loser.rating)
        self.assertFalse((await bob.career("ann")).rated)
        self.assertEqual(ann.page.errors, [])

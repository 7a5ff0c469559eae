"""Dungeon Escape in the daemon's own rooms, with no homeserver."""

from twisted.trial.unittest import TestCase

from tests.matrix.support import greedy_action
from tests.support.daemons import connect_client, start_daemon


class RoomTests(TestCase):
    timeout = 120

    async def test_against_the_computer(self):
        """A guest and a computer gather the gold and escape, and the richer one is placed first."""
        port = start_daemon(self).linbound.listeners.port
        ann = await connect_client(self, port, "ann")
        match = await ann.play_computer(game="dungeon")
        while await ann.wait_for_turn():
            action = greedy_action(match.visible)
            await ann.act(action.pop("verb"), **action)
        poorer, richer = sorted(match.visible["characters"], key=lambda each: each["gold"])
        self.assertEqual(poorer["gold"] + richer["gold"], 7)
        self.assertEqual(match.places, {richer["id"]: 1, poorer["id"]: 2})

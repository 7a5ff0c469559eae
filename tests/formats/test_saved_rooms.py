"""Rooms that an earlier version saved go on. A later format adds a sample, and changes none."""

import json
import shutil
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from linbound.store import replays
from linbound.store.journal import FOLDER
from linbound.wire.codes import Code
from linbound.wire.replay import unpack
from tests.formats.saved_rooms import populated_world, shown_on_return
from tests.formats.test_opening import like
from tests.support.games import act, results

SAMPLES = sorted(Path(__file__).resolve().parent.glob("saved/*/shown.json"))


def says_as_much(new, old):
    """Fields may have been added at a message's end, and keys to a document."""
    found, expected = (
        [json.loads(field) if field.startswith("{") else field for field in line.split("|")]
        for line in (new, old)
    )
    return like(found[: len(expected)], expected) == expected


class SavedRoomTests(SynchronousTestCase):
    def restore(self, sample):
        self.world, self.clients = populated_world(self)
        shutil.copytree(sample / FOLDER, self.world.folder / FOLDER)
        self.world.restart()

    def assert_shown(self, lines, expected):
        """Other messages may have been added since."""
        remaining = iter(lines)
        for old in expected:
            self.assertTrue(any(says_as_much(new, old) for new in remaining), (old, lines))

    def replay_codes(self, name):
        match_id = self.clients[name].heard.only(Code.MATCH)[0].fields[1]
        packed = self.world.database.transact(replays.find, match_id)
        return [each.event.code for each in unpack(packed)]

    def test_every_sample(self):
        """Each player is shown the same, and every match is played out and paid once."""
        self.assertTrue(SAMPLES)
        for path in SAMPLES:
            self.restore(path.parent)
            world, clients = self.world, self.clients
            shown = shown_on_return(world, clients)
            for name, expected in json.loads(path.read_text()).items():
                self.assert_shown(shown[name], expected)

            for name in "leaver", "taker", "leaver":
                act(clients[name], "take", count=2 if name == "leaver" else 1)
            clients["target"].do(Code.LEAVE_ROOM)
            world.advance(30)
            for name in "gunner", "leaver", "runner", "winner":
                self.assertTrue(results(clients[name])[name].won, name)
                self.assertEqual(
                    sum(each.games for each in world.account(name).records.values()), 1
                )
            self.assertEqual(self.replay_codes("gunner").count(Code.SHOT), 4)
            self.assertEqual(world.log, [])

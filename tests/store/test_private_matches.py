import shutil
from pathlib import Path

from linbound.store import careers, replays
from linbound.wire.codes import DEFAULT_GAME
from tests.store.support import StoreTestCase

RELEASED = Path(__file__).resolve().parents[1] / "formats" / "1" / "state.zip"


class ReleasedReplayTests(StoreTestCase):
    def open(self, url=None):
        shutil.unpack_archive(RELEASED, self.folder)
        return super().open(url)

    def test_taken_for_private(self):
        """Replays from before rooms' passwords were noted are all kept from outsiders."""
        ann, outsider = self.find("ann"), self.create("outsider")
        played = [match for match, _ in self.db.transact(careers.history, ann, DEFAULT_GAME, 0, 20)]
        kept = {each.match_id for each in played if self.db.transact(replays.find, each.match_id)}
        self.assertTrue(kept)
        self.assertEqual(self.db.transact(careers.withheld, played, outsider.id), kept)
        self.assertEqual(self.db.transact(careers.withheld, played, ann.id), set())

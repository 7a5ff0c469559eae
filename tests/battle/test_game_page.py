"""The tables of docs/game.md hold the figures of balance.ini."""

from twisted.trial.unittest import SynchronousTestCase

from tests.battle.support import BALANCE
from tests.docs.pages import rows_with


class GamePageTests(SynchronousTestCase):
    def assert_table(self, heading, figures, keys):
        written = {
            row[heading].strip("`"): [int(row[column]) for column in keys.values()]
            for row in rows_with(heading, "game.md")
        }
        wanted = {name: [getattr(each, key) for key in keys] for name, each in figures.items()}
        self.assertEqual(written, wanted)

    def test_mobiles(self):
        """Each mobile has a row."""
        self.assert_table(
            "mobile", BALANCE.mobiles, {key: key for key in ("life", "walk", "climb")}
        )

    def test_weapons(self):
        """Each weapon has a row."""
        keys = {key: key.replace("_", " ") for key in ("blast_radius", "crater_radius", "delay")}
        self.assert_table("weapon", BALANCE.weapons, keys | {"damage": "damage of each"})

    def test_items(self):
        """Each item has a row."""
        self.assert_table("item", BALANCE.items, {"slots": "slots", "delay": "delay"})

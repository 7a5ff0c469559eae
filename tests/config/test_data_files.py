"""Files that settings name may lie among the settings."""

from linbound.config import load
from tests.config.support import ConfigTestCase


class DataFileTests(ConfigTestCase):
    def setUp(self):
        super().setUp()
        self.figures = self.write("[mobiles duck]\nlife = 900", "conf/figures.ini")
        self.conf = self.figures.parent

    def test_named_in_a_file(self):
        wares = self.write("[saucepan]\nday = 5", "conf/wares.ini")
        main = self.write("[battle]\nbalance = figures.ini\n[shop]\ncatalogue = ../conf/wares.ini")
        configuration = load(self.conf, ())
        self.assertEqual(configuration.files, (main,))
        self.assertEqual(configuration.settings.battle.balance, self.figures)
        self.assertEqual(configuration.settings.shop.catalogue, wares)
        self.assertEqual(load(self.conf, ["battle.balance=none"]).files, (main,))

    def test_named_by_an_override(self):
        main = self.write("")
        self.assertEqual(load(self.conf, ["battle.balance=conf/figures.ini"]).files, (main,))

    def test_not_named(self):
        """Only a setting for a file counts."""
        self.write("[daemon]\nname = figures.ini")
        self.assertIn("figures.ini: [mobiles duck]: unknown section", self.refusal(self.conf))

    def test_mistake_in_the_settings(self):
        """The data file does not get the blame for it."""
        self.write("[battle]\npaec = 1\nbalance = figures.ini")
        self.assertIn("did you mean pace?", self.refusal(self.conf))

    def test_naming_itself(self):
        """A file's settings are never dropped on its own word."""
        self.figures.unlink()
        main = self.write("[battle]\nbalance = linbound.ini")
        self.assertEqual(load(self.conf, ()).files, (main,))

"""Names and numbers follow one rule in every file that a host writes."""

from linbound.battle.game import Artillery
from linbound.battle.host_balance import load_balance
from linbound.config import ConfigError, Settings
from linbound.server.shop.catalogue import load_catalogue
from tests.config.support import ConfigTestCase

SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
NAMES = ["🧑\u200d🌾 farm", "🐻\u200d❄\ufe0f", "نیم\u200cروز", SCOTLAND, "\U0001fa77"]


class TextTests(ConfigTestCase):
    def weapon(self, key, text):
        path = self.write(f"[weapons duck 2]\n{key} = {text}", "balance")
        return getattr(load_balance(path).weapon("duck", 2), key)

    def item(self, key, text):
        path = self.write(f"[saucepan]\n{key} = {text}", "catalogue")
        return load_catalogue([Artillery(Settings().battle)], path)["saucepan"]

    def name_readers(self):
        return [
            lambda name: self.read(f"[daemon]\nname = {name}").daemon.name,
            lambda name: self.read(f"[winter]\ngames = {name}").winter.games[0],
            lambda name: self.weapon("name", name),
            lambda name: self.weapon("description", name),
            lambda name: self.item("name", name).name,
            lambda name: self.item("description", name).description,
        ]

    def test_names(self):
        """Emoji, and scripts that need joiners, are kept as typed."""
        for read in self.name_readers():
            self.assertEqual([read(name) for name in NAMES], NAMES)

    def test_pasted_spaces(self):
        for read in self.name_readers():
            self.assertEqual(read("north\xa0pole"), "north pole")

    def test_unprintable(self):
        """What a terminal would obey or hide is refused."""
        for read in self.name_readers():
            for name in "a\x1bb", "a\u202eb", "a\u200bb":
                self.assertIn("not printable", str(self.assertRaises(ConfigError, read, name)))

    def test_thousands(self):
        """A point that may separate thousands is refused."""
        for read in [
            lambda text: self.read(f"[community]\nserver_chat_cooldown = {text}"),
            lambda text: self.read(f"[linbound]\nidle_timeout = {text}"),
            lambda text: self.weapon("damage", text),
            lambda text: self.item("attack", text),
            lambda text: self.item("week", text),
        ]:
            self.assertIn("'3.000'", str(self.assertRaises(ConfigError, read, "3.000")))

    def test_fractions(self):
        """Seconds may still have a fraction."""
        for text in "1.5", "1.50", "0.250", "1.125":
            settings = self.read(f"[battle]\nturn_seconds = {text}")
            self.assertEqual(settings.battle.turn_seconds, float(text))

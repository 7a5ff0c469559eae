from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from twisted.trial.unittest import SynchronousTestCase

from linbound.battle.game import Artillery
from linbound.battle.settings import ArtillerySettings
from linbound.config import ConfigError
from linbound.server.shop.catalogue import MAX_ITEMS, PERIODS, SLOTS, Item, load_catalogue

GAMES = [Artillery(ArtillerySettings())]


class CatalogueTests(SynchronousTestCase):
    def load(self, text):
        self.path = Path(self.enterContext(TemporaryDirectory()), "shop.ini")
        self.path.write_bytes(text.encode())
        return load_catalogue(GAMES, self.path)

    def test_built_in(self):
        """Each slot has six items, and a longer period always costs more, but less a day."""
        items = load_catalogue(GAMES, None).values()
        self.assertEqual(Counter(item.slot for item in items), dict.fromkeys(SLOTS, 6))
        for item in items:
            prices = [item.prices[period] for period in PERIODS]
            daily = [item.prices[period] / length for period, length in PERIODS.items() if length]
            self.assertEqual((prices, daily), (sorted(prices), sorted(daily, reverse=True)))
            self.assertNotEqual(item.effects, {})

    def test_changes(self):
        """A file as Notepad saves it adds an item, and changes only the keys that it gives."""
        items = self.load(
            "\ufeff[Fez]\r\nName = 100% fez\r\nslot = Head\r\nweek = 9 ; cheap\r\npit = -2\r\n"
            "[saucepan]\r\nday = None\r\n[monocle]\r\nfor_sale = No\r\n"
        )
        pan = load_catalogue(GAMES, None)["saucepan"]
        prices = {period: price for period, price in pan.prices.items() if period != "day"}
        fez = Item("fez", "100% fez", "head", "", {"pit": -2}, {"week": 9})
        self.assertEqual(items["fez"], fez)
        self.assertEqual(items["saucepan"], replace(pan, prices=prices))
        self.assertEqual(items["monocle"].prices, {})

    def test_mistakes(self):
        """A mistake is told in one line, by file and key."""
        many = "".join(f"[i{n}]\nname=x\nslot=head\nday=1\n" for n in range(MAX_ITEMS))
        for text, message in {
            "[saucepan]\nday = 1.000": "[saucepan] day: '1.000' is not a whole number",
            "[saucepan]\nday = 0": "[saucepan] day: '0' should be greater than or equal to 1",
            "[saucepan]\nattack = 101": "[saucepan] attack: '101' should be less",
            "[saucepan]\nslot = foot": "[saucepan] slot: 'foot' should be 'head', ",
            "[saucepan]\ndefence = 1": "[saucepan] defence: unknown key; expected one of",
            "[saucepan]\ndescription = a\x03b": r"[saucepan] description: 'a\x03b' holds",
            "[sausepan]\nday = 5": "[sausepan] name: missing",
            "[fez]\nname = Fez\nslot = head": "[fez] day: missing",
            "[a,b]": "[a,b]: an id is",
            many: "[i176]: the shop holds at most 200 items",
        }.items():
            error = self.assertRaises(ConfigError, self.load, text)
            self.assertIn(f"{self.path}: {message}", str(error))
            self.assertNotIn("\n", str(error))

"""A host's own figures."""

from pathlib import Path
from tempfile import TemporaryDirectory

from twisted.trial.unittest import SynchronousTestCase

from linbound.battle.host_balance import load_balance
from linbound.config.errors import ConfigError
from tests.battle.support import BALANCE


class BalanceFileTests(SynchronousTestCase):
    def setUp(self):
        folder = TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name, "balance.ini")

    def load(self, text):
        self.path.write_text(text, "utf-8-sig", newline="\r\n")
        return load_balance(self.path)

    def test_partial(self):
        """A file changes what it names and nothing else, however it is typed."""
        balance = self.load("[Weapons  tank 1]\n  Damage = 300  # ouch\nbounces = 2\n")
        changed = BALANCE.weapon("tank", 1).model_copy(update={"damage": 300, "bounces": 2})
        weapons = {**BALANCE.weapons, "tank 1": changed}
        self.assertEqual(balance, BALANCE.model_copy(update={"weapons": weapons}))
        self.assertEqual((self.load(""), load_balance(None)), (BALANCE, BALANCE))

    def test_pasted_text(self):
        """A no-break space reads as a space."""
        self.assertEqual(self.load("[items dual]\nname = a\xa0b").items["dual"].name, "a b")

    def test_projectile_in_capitals(self):
        """Clients know a projectile by its name in lower case."""
        balance = self.load("[weapons tank 1]\nprojectile = Golden Egg")
        self.assertEqual(balance.weapon("tank", 1).projectile, "golden egg")

    def test_mistakes(self):
        """A mistake is told by file, section and key."""
        for text, expected in {
            "[mobile tank]": "[mobile tank]: unknown section; the nearest is mobiles tank",
            "[turns]\nskipdelay = 1": "[turns] skipdelay: unknown key; the nearest is skip_delay",
            "[sudden_death]\ndrain = 0": "[sudden_death] drain: '0' should be greater than or",
            "[weapons duck 55]\ndamage = lots": "[weapons duck 55] damage: 'lots' is not a whole",
            "[weapons teapot 55]\nshells = 2": "[weapons teapot 55] shells: shells times fragments",
            "[mobiles teapot]\nmax_angle = 9": "[mobiles teapot] max_angle: min_angle must be",
            "[mobiles duck]\nlife = 2.000": "[mobiles duck] life: '2.000' is not a whole number",
            "[rewards kill]\ngold = 1,500": "[rewards kill] gold: '1,500' is not a whole number",
            "[physics]\ngravity = 100": "[physics] gravity: wind_pull times",
            "[items dual]\nname = a\x03b": "[items dual] name: 'a\\x03b' holds '\\x03'",
            f"[items dual]\ndescription = {'é' * 161}": "[items dual] description: String should",
            "[rewards double kill]\ngold = -1": "[rewards double kill] gold: '-1' should",
        }.items():
            error = self.assertRaises(ConfigError, self.load, text)
            self.assertIn(f"{self.path}: {expected}", str(error))

from twisted.trial.unittest import SynchronousTestCase

from tests.support.world import World

RESET = b"LB" + bytes(24)
LONG_NAMES = [letter * 16 for letter in "山川海空森林花鳥"]


class LobbyTestCase(SynchronousTestCase):
    """Gives each test a world with the class's `overrides`."""

    overrides = ()

    def setUp(self):
        self.world = World(self, *self.overrides)

    def rebuild(self, *overrides):
        self.world = World(self, *self.overrides, *overrides)
        return self.world

    def assert_refused(self, answer, status):
        """The status came alone, with a sentence for a person."""
        self.assertEqual(answer.codes, [status], answer.lines)
        self.assertRegex(answer.fields[0], r"^[A-Z].* .*\w.*")

    def assert_drops(self, **counts):
        self.assertEqual(dict(self.world.drops.totals), counts)

    def duel(self):
        """Start a match for two, and return whose turn it is and the other."""
        self.owner, guest = self.world.guests("ann", "bob")
        self.world.match(self.owner, guest)
        return (self.owner, guest) if self.owner.prompt else (guest, self.owner)

from twisted.trial.unittest import SynchronousTestCase

from linbound.store.identity.levels import level_for


class LevelTests(SynchronousTestCase):
    def test_start(self):
        """The starting points, or fewer, are level 0."""
        self.assertEqual([level_for(points) for points in (0, 999, 1000)], [0, 0, 0])

    def test_steps(self):
        """Level n begins exactly n * (n + 9) points above the start."""
        for level in range(1, 256):
            points = 1000 + level * (level + 9)
            self.assertEqual((level_for(points - 1), level_for(points)), (level - 1, level))

    def test_ceiling(self):
        """No level is above 255."""
        self.assertEqual(level_for(10**12), 255)

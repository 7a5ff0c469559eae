"""The zombie's walk."""

from itertools import pairwise
from random import Random

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from linbound.winter.rules import ZombieField
from tests.support.properties import seeded


def walk(game):
    cells = [game.zombie]
    while game.zombie is not None:
        cells.append(game.step())
    return cells


class RulesTests(SynchronousTestCase):
    @seeded()
    @given(st.integers())
    def test_walk(self, seed):
        """A zombie goes from y 0 to 29 a cell at a time, forward at least half the time."""
        cells = walk(ZombieField(Random(seed)))
        moves = [(b.x - a.x, b.y - a.y) for a, b in pairwise(cells)]
        self.assertEqual((cells[0].y, cells[-1].y), (0, 29))
        self.assertLessEqual({*moves}, {(0, 1), (1, 0), (-1, 0)})
        self.assertLessEqual({cell.x for cell in cells}, {*range(10)})
        self.assertLessEqual(len(moves), 2 * 29)

    def test_seed(self):
        """A seed fixes the walk, which has steps to both sides."""
        cells = walk(ZombieField(Random(1)))
        self.assertEqual(walk(ZombieField(Random(1))), cells)
        self.assertEqual({b.x - a.x for a, b in pairwise(cells)}, {-1, 0, 1})

    def test_first_shot_hits(self):
        """Only the first shot at the zombie's cell hits."""
        game = ZombieField(Random(1))
        x = game.zombie.x
        shots = [(x, 1), ((x + 1) % 10, 0), (x, 0), (x, 0)]
        self.assertEqual([game.shoot(*cell) for cell in shots], [False, False, True, False])

    def test_next_zombie(self):
        """After either ending, a new zombie starts on the third step."""
        for end in walk, lambda game: game.shoot(game.zombie.x, 0):
            game = ZombieField(Random(1))
            end(game)
            self.assertEqual([game.step(), game.step(), game.step().y], [None, None, 0])

"""Walking and spawning."""

from itertools import pairwise
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from linbound.battle.maps import load_maps
from linbound.battle.spawns import choose_spawns
from linbound.battle.terrain import Terrain
from linbound.battle.walking import walk
from tests.battle.support import BALANCE, LEVEL, PLAIN, mask_of


def walk_from(start, terrain, goal):
    trail, spent = walk(terrain, start, goal, 160, BALANCE.mobiles["tank"], BALANCE)
    return trail[-1], 160 - spent


def walk_right(*boxes, goal=300):
    return walk_from((200, LEVEL), Terrain(mask_of(*boxes)), goal)


class WalkTests(SynchronousTestCase):
    def test_allowance(self):
        """A walk ends at its goal, or where the allowance runs out."""
        self.assertEqual(walk_right(PLAIN, goal=150), ((150, LEVEL), 110))
        self.assertEqual(walk_right(PLAIN, goal=10**30), ((360, LEVEL), 0))

    def test_step(self):
        """A low step is climbed, and its height counts as distance."""
        self.assertEqual(walk_right(PLAIN, (250, 490, 400, LEVEL)), ((300, 490), 50))

    def test_wall(self):
        """A higher step is a wall, however thin."""
        self.assertEqual(walk_right(PLAIN, (250, 489, 250, LEVEL))[0], (249, LEVEL))

    def test_roof(self):
        """A mobile passes under a roof only if it fits, on a step too."""
        roof = (250, 400, 280, 467)
        self.assertEqual(walk_right(PLAIN, roof)[0], (300, LEVEL))
        self.assertEqual(walk_right(PLAIN, (250, 400, 280, 468))[0], (249, LEVEL))
        self.assertEqual(walk_right(PLAIN, roof, (260, 495, 270, LEVEL))[0], (259, LEVEL))

    def test_ledge(self):
        """A fall from a ledge ends the walk."""
        self.assertEqual(walk_right((0, LEVEL, 250, 799), (0, 600, 500, 799))[0], (251, 600))

    def test_out_of_crater(self):
        """A mobile can climb out of a single crater."""
        terrain = Terrain(mask_of(PLAIN))
        terrain.carve(200, LEVEL, 36)
        position, _ = walk_from((200, terrain.floor(200, 0)), terrain, 260)
        self.assertEqual(position, (260, LEVEL))


class SpawnTests(SynchronousTestCase):
    def test_open_sky(self):
        """Any number of players start apart, on ground, with nothing above them."""
        for mask in load_maps(None)[0]["highlands"].sides.values():
            for seed in range(140):
                spawns = choose_spawns(mask, 2 + seed % 7, Random(seed))
                for x, y in spawns:
                    self.assertEqual(Terrain(mask).floor(x, 0), y)
                    self.assertLess(y, mask.height)
                self.assertGreater(min(b[0] - a[0] for a, b in pairwise(spawns)), 80)

    def test_cavern(self):
        """On a map with no open sky, players start on the floor beneath the roof."""
        spawns = choose_spawns(mask_of(PLAIN, (0, 0, 1199, 100)), 8, Random(0))
        self.assertEqual({y for _, y in spawns}, {LEVEL})

    def test_flimsy_ground(self):
        """Nobody starts on a spike or on a wisp of ground."""
        mask = mask_of((0, LEVEL, 599, 799), (600, LEVEL, 899, 503), (1007, 300, 1009, 799))
        for seed in range(20):
            self.assertLess(choose_spawns(mask, 8, Random(seed))[-1][0], 600)

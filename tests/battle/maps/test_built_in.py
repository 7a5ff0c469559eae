"""The maps that come with the server."""

from itertools import combinations, pairwise
from math import cos, radians, tan
from random import Random

from PIL import Image
from twisted.trial.unittest import SynchronousTestCase

from linbound.battle.balance_file import default_balance
from linbound.battle.maps import load_maps
from linbound.battle.spawns import MAX_PLAYERS, choose_spawns, standing_places
from linbound.battle.terrain import Terrain

MAPS = load_maps(None)[0]
SIDES = {(name, side): mask for name in MAPS for side, mask in MAPS[name].sides.items()}
KIB_LIMITS = {"A": 200, "B": 200, "background": 60, "preview": 30}


def lob_is_clear(terrain, left, right, angle):
    physics = default_balance().physics
    x, y = left[0], left[1] - physics.mobile_radius
    span, slope = right[0] - x, tan(radians(angle))
    sag = (right[1] - left[1] + slope * span) / span**2
    least_sag = physics.gravity / (2 * (physics.full_power_speed * cos(radians(angle))) ** 2)
    path = ((x + dx, round(y - slope * dx + sag * dx * dx)) for dx in range(0, span, 4))
    return sag >= least_sag and not any(terrain.solid(*point) for point in path)


class BuiltInTests(SynchronousTestCase):
    def test_pictures(self):
        """Each map has all four pictures, as small palette PNGs."""
        for game_map in MAPS.values():
            self.assertEqual((list(game_map.pictures), game_map.flaws), (list(KIB_LIMITS), ()))
            for key, path in game_map.pictures.items():
                with Image.open(path) as picture:
                    self.assertEqual((picture.format, picture.mode), ("PNG", "P"), path)
                self.assertLess(path.stat().st_size, KIB_LIMITS[key] * 1024, path)

    def test_shared_ground(self):
        """Every match on a side is given the same mask."""
        sides = load_maps(None)[0]["canyon"].sides
        self.assertIs(sides["B"], sides["B"])
        self.assertEqual(["B" in sides, "C" in sides, len(sides)], [True, False, 2])

    def test_spread(self):
        """A full room starts across most of the map, with nobody touching."""
        for name, mask in SIDES.items():
            for seed in range(50):
                columns = [x for x, _ in choose_spawns(mask, MAX_PLAYERS, Random(seed))]
                self.assertGreater(columns[-1] - columns[0], 0.7 * mask.width, name)
                self.assertGreater(min(b - a for a, b in pairwise(columns)), 100, name)

    def test_lobs(self):
        """In still air, at most two of a full room's 28 pairs lack a clear lob at each other."""
        for name, mask in SIDES.items():
            terrain = Terrain(mask)
            for seed in range(10):
                blocked = [
                    pair
                    for pair in combinations(choose_spawns(mask, MAX_PLAYERS, Random(seed)), 2)
                    if not any(lob_is_clear(terrain, *pair, angle) for angle in range(20, 90))
                ]
                self.assertLessEqual(len(blocked), 2, (name, blocked))

    def test_slopes(self):
        """Around nearly every standing place, no step is higher than two pixels."""
        for name, mask in SIDES.items():
            terrain, places = Terrain(mask), standing_places(mask)
            gentle = 0
            for x, y in places:
                floors = [terrain.floor(column, y - 32) for column in range(x - 8, x + 9)]
                gentle += all(abs(a - b) <= 2 for a, b in pairwise(floors))
            self.assertGreater(gentle, 0.9 * len(places), name)

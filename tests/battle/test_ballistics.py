"""Flights, blasts and aiming."""

from math import cos, dist, radians, sin
from random import Random

from PIL import Image, ImageDraw
from twisted.trial.unittest import SynchronousTestCase

from linbound.battle.aim import choose_shot
from linbound.battle.ballistics import Airspace, Ending, Flight, acceleration, blast_damage, centre
from linbound.battle.projectiles import muzzle_velocity
from linbound.battle.terrain import Mask, Terrain
from linbound.wire.match_events import Wind
from tests.battle.support import BALANCE, CALM, FLAT, LEVEL, PLAIN, mask_of

SHOOTER = (200, LEVEL)
SHELL = BALANCE.weapon("tank", 1)


def fly(power, angle, mask=FLAT, wind=CALM, mobiles=(), shooter=SHOOTER):
    """A plain shell's points, and whether it burst."""
    bodies = [centre(position, BALANCE) for position in mobiles]
    pull = acceleration(wind, 100, BALANCE.physics)
    airspace = Airspace(Terrain(mask), bodies, pull, (), BALANCE)
    flight = Flight([centre(shooter, BALANCE)])
    airspace.glide(flight, muzzle_velocity(airspace, power, angle))
    return flight.points, flight.ending is Ending.BURST


class FlightTests(SynchronousTestCase):
    def test_formula(self):
        """Every point before the impact follows the documented formula."""
        points, hit = fly(500, 60, wind=Wind(20, 150))
        for step, point in enumerate(points[:-1]):
            t = step * 0.05
            x = 200 + 700 * cos(radians(60)) * t + 80 * cos(radians(150)) * t * t / 2
            y = 484 - 700 * sin(radians(60)) * t + (600 - 80 * sin(radians(150))) * t * t / 2
            self.assertLess(dist(point, (x, y)), 0.71)
        self.assertEqual((hit, points[-1][1]), (True, LEVEL))

    def test_no_tunnelling(self):
        """No shell leaves a diamond drawn with a line one pixel thick."""
        picture = Image.new("1", (600, 800))
        ImageDraw.Draw(picture).polygon([(50, 484), (200, 334), (350, 484), (200, 634)], outline=1)
        mask = Mask(600, 800, picture.tobytes())
        for power in 0, 130, 777, 1000:
            for angle in range(181):
                points, hit = fly(power, angle, mask)
                self.assertTrue(hit and Terrain(mask).solid(*points[-1]), (power, angle))

    def test_mobile_stops_shell(self):
        """A shell bursts on the near side of a mobile in its way."""
        points, hit = fly(1000, 0, mobiles=[(300, LEVEL)])
        self.assertEqual((hit, points[-1][0]), (True, 285))

    def test_lost(self):
        """A shell that leaves the map hits nothing."""
        self.assertFalse(fly(1000, 135)[1])

    def test_blown_back(self):
        """The wind can return a shell that has left by the side."""
        points, hit = fly(1000, 97, wind=Wind(25, 0), shooter=(5, LEVEL))
        self.assertLess(min(x for x, _ in points), 0)
        self.assertTrue(hit)

    def test_blast_fades(self):
        """Damage is full at a mobile's edge and fades evenly to nothing at the blast's radius."""
        damage = [blast_damage((x, 84), (0, 100), SHELL, BALANCE) for x in (0, 16, 51, 86, 500)]
        self.assertEqual(damage, [220, 220, 110, 0, 0])


class AimTests(SynchronousTestCase):
    def landing(self, target, mask=FLAT, wind=CALM, friends=(), error=0.0, seed=0):
        shot = choose_shot(
            Terrain(mask), SHOOTER, [target], friends, wind, BALANCE, Random(seed), error
        )
        return fly(*shot, mask, wind, [target, *friends])[0][-1]

    def test_wind(self):
        """A target on either side is hit in the strongest wind from any quarter."""
        for target in (1100, LEVEL), (30, LEVEL):
            for angle in range(0, 360, 30):
                impact = self.landing(target, wind=Wind(25, angle))
                self.assertGreater(blast_damage(impact, target, SHELL, BALANCE), 175)

    def test_over_wall(self):
        """The shot goes over ground that is in the way."""
        impact = self.landing((800, LEVEL), mask_of(PLAIN, (480, 50, 520, LEVEL)))
        self.assertGreater(blast_damage(impact, (800, LEVEL), SHELL, BALANCE), 175)

    def test_spares_friend(self):
        """A target who shares a spot with a friend is not worth the friend's life."""
        impact = self.landing((800, LEVEL), friends=[(800, LEVEL)])
        self.assertEqual(blast_damage(impact, (800, LEVEL), SHELL, BALANCE), 0)

    def test_spares_self(self):
        """The shooter does not fire into a roof just overhead."""
        impact = self.landing((600, LEVEL), mask_of(PLAIN, (100, 440, 260, 450)))
        self.assertEqual(blast_damage(impact, SHOOTER, SHELL, BALANCE), 0)
        self.assertGreater(blast_damage(impact, (600, LEVEL), SHELL, BALANCE), 175)

    def test_error(self):
        """The larger the error, the wider the misses."""
        target = (800, LEVEL)
        small, large = (
            sum(dist(self.landing(target, error=error, seed=seed), target) for seed in range(30))
            for error in (0.2, 1)
        )
        self.assertGreater(large, 2 * small)

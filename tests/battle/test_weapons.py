"""What sets the mobiles apart, and what the weather does to their shots."""

from twisted.trial.unittest import SynchronousTestCase

from linbound.battle.arsenal import arsenal
from linbound.wire.match_events import (
    Bolt,
    Column,
    Crater,
    Hit,
    MobileInfo,
    MobileState,
    Path,
    Projectile,
    Reward,
    WeaponInfo,
    Weather,
    Wind,
)
from tests.battle.support import (
    BALANCE,
    CALM,
    FLAT,
    LEVEL,
    PLAIN,
    arrange,
    assert_refused,
    mask_of,
    only,
)

# From x 200 in calm air, a plain shell of this power and angle lands here.
LOB, LANDING = (400, 45), 738


def fire(mobile="tank", weapon=1, foe=1150, mask=FLAT, wind=CALM, columns=(), shot=LOB):
    match = arrange({"ann": 200, "bob": 1150}, mask, mobiles=(mobile, mobile))
    match.players["bob"].position = (foe, LEVEL)
    match.field.wind, match.field.columns = wind, columns
    return match.shoot("ann", *shot, weapon, 0)


def landing(*arguments, **keywords):
    return only(Crater, fire(*arguments, **keywords))[0]


def damage(events):
    return sum(hit.damage for hit in only(Hit, events))


class MobileTests(SynchronousTestCase):
    def test_angles(self):
        """A mobile fires only within its elevations, facing either way."""
        for angle in 0, 70, 110, 180:
            self.assertEqual(fire("iceberg", shot=(500, angle))[0].angle, angle)
        match = arrange({"ann": 200, "bob": 800}, mobiles=("iceberg", "tank"))
        for angle in -1, 71, 109, 181:
            sentence = assert_refused(self, match, match.shoot, "ann", 500, angle, 1, 0)
            self.assertEqual(sentence, "The angle goes from 0 to 70, or from 110 to 180.")

    def test_weight(self):
        """The wind moves ice less than shells."""
        ice, shell = (landing(name, wind=Wind(25, 0)).x - LANDING for name in ("iceberg", "tank"))
        self.assertApproximates(ice, 0.35 * shell, tolerance=2)

    def test_bounce(self):
        """An egg bounces on from flat ground, and back from a wall."""
        self.assertGreater(landing("duck").x, LANDING + 40)
        self.assertLess(landing("duck", mask=mask_of(PLAIN, (600, 0, 640, LEVEL))).x, 560)

    def test_split(self):
        """Tea splits at the top of its flight, into fragments that start there and then."""
        events = fire("teapot", 2)
        shell, *fragments = only(Path, events)
        told = only(Projectile, events)
        self.assertEqual([each.ending for each in told], ["split"] + ["burst"] * 4)
        self.assertApproximates(shell.coordinates[-1], min(shell.coordinates[1::2]), tolerance=1)
        for fragment in fragments:
            self.assertEqual(fragment.coordinates[:2], shell.coordinates[-2:])
            self.assertEqual(fragment.start_ms, told[0].end_ms)
        self.assertEqual(len({crater.x for crater in only(Crater, events)}), 4)

    def test_roll(self):
        """A lamb runs its distance, unless it meets a mobile or a wall first."""
        lamb = BALANCE.weapon("sheep", 1)
        self.assertEqual(landing("sheep").x, LANDING + lamb.roll)
        self.assertGreater(damage(fire("sheep", foe=LANDING + 70)), 0.9 * lamb.damage)
        wall = mask_of(PLAIN, (LANDING + 35, 470, 900, LEVEL))
        self.assertEqual(landing("sheep", mask=wall).x, LANDING + 30)

    def test_burrow(self):
        """A drill bursts deep in the ground."""
        self.assertGreater(landing("rock", 2).y, LEVEL + 25)

    def test_homing(self):
        """A star dives at an opponent whom it would have flown over."""
        self.assertEqual(damage(fire("tank", 2, foe=LANDING - 75)), 0)
        star = BALANCE.weapon("unicorn", 2)
        self.assertEqual(damage(fire("unicorn", 2, foe=LANDING - 75)), star.damage)

    def test_bolt(self):
        """Lightning follows a spark, and strikes the first thing under the sky."""
        spark = BALANCE.weapon("unicorn", 1)
        events = fire("unicorn", foe=LANDING - 10)
        self.assertEqual([hit.damage for hit in only(Hit, events)], [spark.damage, spark.bolt])
        roofed = fire("unicorn", foe=LANDING - 10, mask=mask_of(PLAIN, (600, 100, 900, 120)))
        self.assertEqual((only(Bolt, roofed)[0].y, damage(roofed)), (100, spark.damage))

    def test_chill(self):
        """Ice adds to the delay of whoever it hurts."""
        match = arrange({"ann": 200, "bob": LANDING}, mobiles=("iceberg", "tank"))
        [hit] = only(Hit, match.shoot("ann", *LOB, 1, 0))
        self.assertEqual((hit.delay, match.players["bob"].delay), (80, 81))

    def test_random(self):
        """The match draws a real mobile for each `random`."""
        anything = {"mobiles": ("random", "random")}
        places = {f"{team}{seat}": 100 for team in "ab" for seat in range(4)}
        match = arrange(places, **{login: dict(anything) for login in places})
        drawn = {state.mobile for state in only(MobileState, match.snapshot(0))}
        self.assertTrue(len(drawn) > 1 and drawn <= BALANCE.mobiles.keys())

    def test_arsenal(self):
        """The arsenal tells of each mobile's three weapons, and of how many projectiles fly."""
        rows = arsenal(BALANCE)
        self.assertEqual(len(only(WeaponInfo, rows)), 3 * len(only(MobileInfo, rows)))
        for row in only(WeaponInfo, rows):
            flown = only(Projectile, fire(row.mobile, row.weapon))
            kinds = [each.kind for each in flown if each.ending != "split"]
            self.assertEqual(kinds, [row.projectile] * row.projectiles)


class WeatherTests(SynchronousTestCase):
    def test_hurricane(self):
        """A hurricane lifts a shot, and a hit through it is rewarded."""
        columns = [Column("hurricane", 400, 469)]
        x = landing(columns=columns).x
        self.assertGreater(x, LANDING + 100)
        names = [each.name for each in only(Reward, fire(foe=x, columns=columns))]
        self.assertIn("hurricane", names)

    def test_mirror(self):
        """A mirror reflects a shot from outside, and lets out one fired within it."""
        self.assertApproximates(landing(columns=[Column("mirror", 600, 669)]).x, 462, tolerance=2)
        self.assertEqual(landing(columns=[Column("mirror", 180, 249)]).x, LANDING)

    def test_thunder(self):
        """Thunder adds one bolt to a shot, however many of its projectiles pass."""
        self.assertEqual(len(only(Bolt, fire("tank", 2, columns=[Column("thunder", 400, 469)]))), 1)

    def test_force(self):
        """Force adds damage to a shot that passes through it, and to no other."""
        for left, expected in (400, 308), (900, 220):
            events = fire(foe=LANDING, columns=[Column("force", left, left + 69)])
            self.assertEqual(damage(events), expected)

    def test_changes(self):
        """The weather changes after every sixth turn, and in time shows all four kinds."""
        match = arrange({"ann": 200, "bob": 800}, sudden_death=(1000, "ss"))
        kinds = set()
        for _ in range(120):
            match.skip(match.current, 0)
            changes = only(Weather, match.begin_turn(0))
            self.assertEqual(bool(changes), match.turn_number % 6 == 1)
            kinds |= {column.kind for change in changes for column in change.columns}
        self.assertEqual(kinds, {"hurricane", "thunder", "mirror", "force"})

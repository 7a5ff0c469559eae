"""Turns, shots, desertion and sudden death."""

from twisted.trial.unittest import SynchronousTestCase

from linbound.wire.codes import Refusal
from linbound.wire.match_events import (
    Crater,
    Damage,
    Died,
    Hit,
    MobileState,
    Path,
    Penalty,
    Position,
    Projectile,
    Reward,
    Shot,
    Skipped,
    SuddenDeath,
    Turn,
    TurnOrder,
    Wind,
)
from tests.battle.support import (
    BRIDGE,
    CALM,
    LEVEL,
    arrange,
    assert_refused,
    only,
    shoot_at,
    skip_to,
)

DUEL = {"ann": 200, "bob": 800}
AWAY = (1000, 150)


class TurnTests(SynchronousTestCase):
    def test_delay(self):
        """A turn costs its weapon's delay, and ten for each whole second."""
        for weapon, delay in (1, 750), (2, 900), (55, 1300):
            match = arrange(DUEL)
            match.shoot("ann", *AWAY, weapon, 3.9)
            self.assertEqual(match.players["ann"].delay, delay + 30)

    def test_least_delay_plays(self):
        """A player with less delay plays twice in a row."""
        match = arrange(DUEL)
        match.shoot("ann", *AWAY, 55, 0)
        self.assertIsNone(match.current)
        self.assertEqual(
            match.begin_turn(0), [TurnOrder((("bob", 0), ("ann", 1299))), Turn("bob", 2, 20)]
        )
        match.shoot("bob", 1000, 30, 1, 0)
        self.assertEqual(match.begin_turn(0)[-1], Turn("bob", 3, 20))

    def test_wind(self):
        """The wind changes after every third turn."""
        match = arrange(DUEL)
        changes = []
        for _ in range(10):
            match.skip(match.current, 0)
            events = match.begin_turn(0)
            changes += [events[-1].number for _ in only(Wind, events)]
        self.assertEqual(changes, [4, 7, 10])

    def test_refusals(self):
        """What is out of turn or out of range is refused, and changes nothing."""
        match = arrange(DUEL)
        for action, *arguments in [
            (match.shoot, "bob", 500, 45, 1, 0),
            (match.shoot, "ann", 1001, 45, 1, 0),
            (match.shoot, "ann", -1, 45, 1, 0),
            (match.shoot, "ann", 500, 181, 1, 0),
            (match.shoot, "ann", 500, -1, 1, 0),
            (match.shoot, "ann", 500, 45, 3, 0),
            (match.walk, "bob", 0),
            (match.use_item, "bob", "dual"),
            (match.use_item, "ann", "dual"),
            (match.switch_mobile, "ann"),
            (match.choose_drop, "ann", 300),
            (match.skip, "bob", 0),
            (match.desert, "eve"),
            (match.begin_turn, 0),
        ]:
            assert_refused(self, match, action, *arguments)
        self.assertIsNone(match.result())

    def test_one_shot(self):
        """After a shot, nothing more happens in that turn."""
        match = arrange(DUEL)
        match.shoot("ann", *AWAY, 1, 0)
        self.assertRaises(Refusal, match.shoot, "ann", *AWAY, 1, 0)
        self.assertRaises(Refusal, match.time_out, 0)

    def test_cooldown(self):
        """The super shot is unavailable for the next four of one's turns."""
        match = arrange(DUEL)
        match.shoot("ann", *AWAY, 55, 0)
        for _ in range(4):
            skip_to(match, "ann")
            self.assertRaises(Refusal, match.shoot, "ann", *AWAY, 55, 0)
            match.skip("ann", 0)
        skip_to(match, "ann")
        self.assertEqual(match.shoot("ann", *AWAY, 55, 0)[0], Shot("ann", *AWAY, 55))

    def test_walk_allowance(self):
        """A turn's walks share one allowance, which the next turn renews."""
        match = arrange(DUEL)
        position, way, state = match.walk("ann", 300)
        self.assertEqual(position, Position("ann", 300, LEVEL, 1000))
        self.assertEqual(way.coordinates[::2], (*range(200, 300, 8), 300))
        self.assertEqual(state.walk_left, 60)
        self.assertEqual(match.walk("ann", 0)[0].x, 240)
        match.skip("ann", 0)
        skip_to(match, "ann")
        self.assertEqual(match.walk("ann", 0)[0].x, 80)

    def test_walk_off(self):
        """Walking off the map is suicide, and ends the turn."""
        match = arrange({"ann": 20, "bob": 800, "cat": 900})
        position, _, *rest = match.walk("ann", -5)
        self.assertEqual(
            [position, *rest],
            [Position("ann", -1, 800, 0), Died("ann"), Penalty("ann", "suicide", 50, 2)],
        )
        self.assertIsNone(match.current)

    def test_snapshot(self):
        """A returning player learns of sudden death, craters, players, wind and the time left."""
        match = arrange({**DUEL, "cat": 1100}, sudden_death=(1, "ss"))
        [crater] = only(Crater, match.shoot("ann", 300, 45, 1, 0))
        match.desert("cat")
        match.begin_turn(100)
        self.assertEqual(
            match.snapshot(107.5),
            [
                SuddenDeath("ss"),
                crater,
                Position("ann", 200, LEVEL, 1000),
                Position("bob", 800, LEVEL, 1000),
                Position("cat", 1100, LEVEL, 0),
                Died("cat"),
                CALM,
                *(
                    MobileState(login, "tank", 1000, 0, 90, 0, 160, 0, "", 0, False, "", ())
                    for login in match.players
                ),
                TurnOrder((("bob", 0), ("ann", 749))),
                Turn("bob", 2, 13),
            ],
        )


class ShotTests(SynchronousTestCase):
    def test_hit(self):
        """A hit is told in order: shot, path, crater, damage, the fall into the crater, reward."""
        match = arrange(DUEL)
        events = shoot_at(match, "bob")
        self.assertEqual(
            list(map(type, events)), [Shot, Projectile, Path, Crater, Hit, Damage, Position, Reward]
        )
        _, projectile, path, crater, hit, damage, position, _ = events
        self.assertEqual(projectile, Projectile(0, "shell", "burst", crater.time_ms))
        self.assertEqual(hit, Hit("bob", 220, 0, 0, crater.time_ms))
        self.assertEqual(path.coordinates[-2:], (crater.x, crater.y))
        self.assertEqual(crater.time_ms, path.step_ms * (len(path.coordinates) // 2 - 1))
        self.assertEqual(damage.players, (("ann", 0), ("bob", 220)))
        self.assertEqual(position, Position("bob", 800, match.terrain.floor(800, 0), 780))
        self.assertGreater(position.y, LEVEL)
        self.assertGreater(match.pause_seconds, crater.time_ms / 1000)

    def test_two_shells(self):
        """Weapon 2's second shell lands in the first one's crater."""
        first, second = only(Crater, arrange(DUEL).shoot("ann", 400, 60, 2, 0))
        self.assertGreater(second.y, first.y)

    def test_long_path(self):
        """A long path continues in a further message, from the next step."""
        first, second = only(Path, arrange(DUEL).shoot("ann", 1000, 88, 1, 0))
        self.assertEqual(second.start_ms, first.step_ms * len(first.coordinates) // 2)
        self.assertEqual(second.projectile, first.projectile)

    def test_fall_off(self):
        """A player whose ground is shot away dies, and the shooter has the kill."""
        match = arrange(DUEL, BRIDGE)
        events = shoot_at(match, "bob", 55)
        self.assertIn(Position("bob", 800, 800, 0), events)
        self.assertIn(Reward("ann", "kill", 100, 1), events)
        self.assertTrue(match.over)


class DesertionTests(SynchronousTestCase):
    def test_timeouts(self):
        """Only the third timeout in a row is desertion."""
        match = arrange(DUEL)
        for times_out in True, True, False, True, True:
            events = match.time_out(20) if times_out else match.skip("ann", 0)
            self.assertEqual(events, [Skipped("ann")])
            skip_to(match, "ann")
        self.assertIn(Penalty("ann", "desertion", 100, 0), match.time_out(20))
        self.assertTrue(match.over)

    def test_turn(self):
        """Desertion ends the deserter's own turn, but not another's."""
        match = arrange({**DUEL, "cat": 900, "dan": 1000})
        match.desert("cat")
        self.assertEqual(match.current, "ann")
        match.desert("ann")
        self.assertIsNone(match.current)

    def test_last_opponent(self):
        """The last opponent's desertion ends the turn and the match; later leavers pay nothing."""
        match = arrange(DUEL)
        match.desert("bob")
        self.assertEqual((match.over, match.current, match.desert("ann")), (True, None, []))
        self.assertRaises(Refusal, match.begin_turn, 0)

    def test_winners(self):
        """The dead of the winning team win, even if they leave; its deserters do not."""
        match = arrange({"ann": 20, "abe": 300, "amy": 400, "bob": 800})
        match.walk("ann", -1)
        self.assertEqual(match.desert("ann"), [])
        match.desert("abe")
        match.desert("bob")
        self.assertEqual(
            tuple(
                (e.login, e.team, e.won, e.figures["damage"], e.gold, e.points)
                for e in match.result().outcomes
            ),
            (
                ("ann", "A", True, 0, 50, 0),
                ("abe", "A", False, 0, -100, 0),
                ("amy", "A", True, 0, 100, 2),
                ("bob", "B", False, 0, -100, 0),
            ),
        )


class SuddenDeathTests(SynchronousTestCase):
    def craters_before_and_after(self, kind):
        match = arrange(DUEL, sudden_death=(1, kind))
        before = only(Crater, match.shoot("ann", 200, 45, 1, 0))
        self.assertEqual(match.begin_turn(0)[0], SuddenDeath(kind))
        after = only(Crater, match.shoot("bob", 200, 45, 1, 0))
        return [crater.radius for crater in before], [crater.radius for crater in after]

    def test_bigbomb(self):
        """bigbomb makes craters larger."""
        self.assertEqual(self.craters_before_and_after("bigbomb"), ([36], [61]))

    def test_double(self):
        """double fires every shot twice."""
        self.assertEqual(self.craters_before_and_after("double"), ([36], [36, 36]))

    def test_super_shots(self):
        """ss lifts the super shot's cooldown, even one that is running."""
        match = arrange(DUEL, sudden_death=(1, "ss"))
        for _ in range(3):
            self.assertEqual(match.shoot("ann", *AWAY, 55, 0)[0].weapon, 55)
            skip_to(match, "ann")

    def test_drain(self):
        """The drain ends a match in which nobody fires; those who die together all lose."""
        match = arrange(DUEL, sudden_death=(2, "ss"))
        turns = 0
        while not match.over:
            match.skip(match.current, 0)
            events = match.begin_turn(0)
            turns += 1
        self.assertEqual(turns, 2 + 8 + 19)
        self.assertEqual((len(only(Died, events)), only(Turn, events)), (2, []))
        self.assertEqual(
            [(row.won, row.gold) for row in match.result().outcomes], [(False, 10)] * 2
        )

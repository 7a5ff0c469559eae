"""Items that are brought, items that fall, and the bonuses of what is worn."""

from twisted.trial.unittest import SynchronousTestCase

from linbound.battle.arsenal import check_loadout
from linbound.battle.bonuses import Bonuses
from linbound.wire.codes import Refusal
from linbound.wire.match_events import (
    Bolt,
    Crater,
    Drop,
    Healed,
    Hit,
    ItemUsed,
    MobileState,
    Pickup,
    Position,
    Projectile,
    Teleported,
)
from tests.battle.support import (
    BALANCE,
    BRIDGE,
    FLAT,
    LEVEL,
    PLAIN,
    arrange,
    assert_refused,
    mask_of,
    only,
    shoot_at,
    shoot_towards,
    skip_to,
)

DUEL = {"ann": 200, "bob": 1100}
LOB = (400, 45)


def armed(item, mask=FLAT):
    match = arrange(DUEL, mask, items=(item,))
    match.use_item("ann", item)
    return match


def radii(events):
    return [crater.radius for crater in only(Crater, events)]


class LoadoutTests(SynchronousTestCase):
    def test_check(self):
        """A loadout holds six slots' worth of known, allowed items."""
        check_loadout(["dual", "dual", "health", "bunge"], BALANCE, None)
        for items, allowed, words in [
            (["dual", "dual", "dual", "bunge"], None, "7 slots"),
            (["nuke"], None, "must be one of dual"),
            (["dual"], [], "does not allow dual"),
        ]:
            refusal = self.assertRaises(Refusal, check_loadout, items, BALANCE, allowed)
            self.assertIn(words, refusal.sentence)

    def test_not_allowed(self):
        """What the room does not allow is left behind, and never falls."""
        match = arrange(DUEL, items=("dual", "bunge"), rules={"allowed_items": ["bunge"]})
        for _ in range(20):
            match.skip(match.current, 0)
            match.begin_turn(0)
        self.assertNotIn("dual", match.players["ann"].items)
        self.assertEqual({drop.item for drop in only(Drop, match.snapshot(0))}, {"bunge"})


class UseTests(SynchronousTestCase):
    def test_one_a_turn(self):
        """An item is spent and charged at once, one a turn, and does not outlast the turn."""
        match = arrange(DUEL, items=("dual", "bunge"))
        used, state = match.use_item("ann", "dual")
        self.assertEqual(used, ItemUsed("ann", "dual"))
        self.assertEqual((state.item_in_use, state.items), ("dual", ("bunge",)))
        self.assertEqual(match.players["ann"].delay, 600)
        assert_refused(self, match, match.use_item, "ann", "bunge")
        match.skip("ann", 0)
        skip_to(match, "ann")
        assert_refused(self, match, match.use_item, "ann", "dual")
        self.assertEqual(radii(match.shoot("ann", *LOB, 1, 0)), [36])

    def test_shots(self):
        """dual repeats the shot, dual_plus adds the other weapon, and bunge digs wider."""
        for item, weapon, expected in [
            ("dual", 1, [36, 36]),
            ("dual_plus", 1, [36, 26, 26]),
            ("dual_plus", 2, [26, 26, 36]),
            ("bunge", 1, [54]),
        ]:
            self.assertEqual(radii(armed(item).shoot("ann", *LOB, weapon, 0)), expected)

    def test_no_double_super_shot(self):
        """The super shot cannot be doubled, or thrown as a beacon."""
        for item in "dual", "dual_plus", "teleport":
            match = armed(item)
            assert_refused(self, match, match.shoot, "ann", *LOB, 55, 0)

    def test_thunder(self):
        """thunder strikes just after the burst, for damage of its own."""
        events = shoot_at(armed("thunder"), "bob")
        shell, bolt = only(Hit, events)
        self.assertEqual((bolt.damage, bolt.time_ms), (90, only(Bolt, events)[0].time_ms))
        self.assertGreater(bolt.time_ms, shell.time_ms)

    def test_teleport(self):
        """The mobile appears where the beacon lands, and no ground is lost."""
        events = armed("teleport").shoot("ann", *LOB, 1, 0)
        [beacon] = only(Projectile, events)
        self.assertEqual((beacon.kind, beacon.ending, radii(events)), ("beacon", "land", []))
        self.assertIn(Teleported("ann", 738, LEVEL, beacon.end_ms), events)
        self.assertIn(Position("ann", 738, LEVEL, 1000), events)

    def test_teleport_astray(self):
        """A beacon that hits a wall puts the mobile at its foot; one that is lost does nothing."""
        match = armed("teleport", mask_of(PLAIN, (600, 100, 700, LEVEL)))
        self.assertIn(Position("ann", 584, LEVEL, 1000), match.shoot("ann", *LOB, 1, 0))
        self.assertEqual(only(Position, armed("teleport").shoot("ann", 1000, 150, 1, 0)), [])

    def test_team_teleport(self):
        """Places are changed with the mate who is named, or else with the weakest."""
        for mate, x in ("", 400), ("abe", 300):
            match = arrange({**DUEL, "abe": 300, "amy": 400}, items=("team_teleport",))
            match.players["amy"].hurt(1)
            assert_refused(self, match, match.use_item, "ann", "team_teleport", "bob")
            moved = only(Position, match.use_item("ann", "team_teleport", mate))
            self.assertEqual([(at.login, at.x) for at in moved], [("ann", x), (mate or "amy", 200)])

    def test_useless(self):
        """An item that could do nothing is refused, and kept."""
        match = arrange(DUEL, items=("team_teleport", "health"))
        for item in "team_teleport", "health":
            assert_refused(self, match, match.use_item, "ann", item)

    def test_healing(self):
        """Healing restores its amount, up to full life."""
        for item, lost, gain in ("health", 400, 100), ("health_pack", 400, 250), ("health", 30, 30):
            match = arrange(DUEL, items=(item,))
            match.players["ann"].hurt(lost)
            self.assertEqual(
                match.use_item("ann", item)[1:3],
                [Healed("ann", gain), Position("ann", 200, LEVEL, 1000 - lost + gain)],
            )


class DropTests(SynchronousTestCase):
    def with_drop(self, x, mask=FLAT):
        match = arrange(DUEL, mask)
        match.field.loot.lying[9] = Drop("dual", x, LEVEL, 9)
        return match

    def test_walk_over(self):
        """Whoever walks by an item has it, and can use it at once."""
        match = self.with_drop(270)
        self.assertEqual(only(Pickup, match.walk("ann", 230)), [])
        self.assertIn(Pickup("ann", "dual", 9), match.walk("ann", 350))
        self.assertEqual(match.use_item("ann", "dual")[0], ItemUsed("ann", "dual"))
        self.assertEqual(only(Drop, match.snapshot(0)), [])

    def test_teleport_onto(self):
        """An item also goes to a mobile that appears beside it."""
        match = armed("teleport")
        match.field.loot.lying[9] = Drop("dual", 750, LEVEL, 9)
        self.assertIn(Pickup("ann", "dual", 9), match.shoot("ann", *LOB, 1, 0))

    def test_undermined(self):
        """An item whose ground is shot away falls further, or off the map."""
        [drop] = only(Drop, shoot_towards(self.with_drop(700), (700, LEVEL)))
        self.assertEqual((drop.number, drop.y > LEVEL), (9, True))
        self.assertIn(
            Pickup("", "dual", 9), shoot_towards(self.with_drop(700, BRIDGE), (700, LEVEL))
        )


class BonusTests(SynchronousTestCase):
    def test_caps(self):
        """Bonuses count no further than the caps either way."""
        worn = Bonuses(energy=30, attack=-90, pit=1)
        match = arrange(DUEL, bonuses=worn)
        self.assertEqual(match.players["ann"].bonuses, Bonuses(energy=20, attack=-20, pit=1))
        self.assertEqual(only(MobileState, match.snapshot(0))[0].max_life, 1200)

    def test_damage_and_digging(self):
        """Attack adds to damage, defense takes from it, and pit widens the crater."""
        defended = {"bonuses": Bonuses(defense=10)}
        events = shoot_at(arrange(DUEL, bonuses=Bonuses(attack=20, pit=25), bob=defended), "bob")
        self.assertEqual((only(Hit, events)[0].damage, radii(events)), (237, [45]))

    def test_shield(self):
        """A shield absorbs its amount once, and is full again at its player's turn."""
        match = arrange(DUEL, bob={"bonuses": Bonuses(shield=30)})
        events = shoot_at(match, "bob", 2)
        self.assertEqual([hit.absorbed for hit in only(Hit, events)], [30, 0])
        self.assertEqual(only(Hit, events)[0].damage, 125)
        self.assertEqual([state.shield for state in only(MobileState, events)], [0])
        self.assertEqual([state.shield for state in only(MobileState, match.begin_turn(0))], [30])

    def test_delays(self):
        """Each of the two delay bonuses shortens its own kind of delay."""
        match = arrange(DUEL, items=("dual",), bonuses=Bonuses(delay=10, item_delay=50))
        match.use_item("ann", "dual")
        match.shoot("ann", *LOB, 1, 0)
        self.assertEqual(match.players["ann"].delay, 300 + 675)

"""What a computer player does with a turn."""

from random import Random

from twisted.trial.unittest import SynchronousTestCase

from linbound.battle.arsenal import check_loadout
from linbound.battle.computer import choose_loadout, plan_turn
from linbound.battle.hosted import perform
from linbound.wire.codes import STRENGTHS
from linbound.wire.match_events import (
    Column,
    Drop,
    Hit,
    ItemUsed,
    Pickup,
    Skipped,
    Switched,
    Target,
    TargetHit,
    Teleported,
)
from tests.battle.support import BALANCE, LEVEL, PLAIN, arrange, mask_of, only, shoot_at

DUEL = {"ann": 200, "bob": 700}


def take_turn(match, seed=0):
    login, events = match.current, []
    for action in plan_turn(match, login, "hard", Random(seed)):
        events += perform(match, login, action, 0) if action else []
    return events


def victims(events):
    return {hit.login for hit in only(Hit, events)}


class TurnTests(SynchronousTestCase):
    def test_every_mobile(self):
        """It hits with every mobile, and that ends its turn."""
        for mobile in BALANCE.mobiles:
            match = arrange(DUEL, mobiles=(mobile, mobile))
            self.assertEqual((victims(take_turn(match)), match.current), ({"bob"}, None), mobile)

    def test_hurricane(self):
        """It allows for the weather."""
        match = arrange(DUEL)
        match.field.columns = (Column("hurricane", 400, 469),)
        self.assertEqual(victims(take_turn(match)), {"bob"})

    def test_fetches(self):
        """It walks to an item that it can reach."""
        match = arrange(DUEL)
        match.field.loot.lying[1] = Drop("bunge", 60, LEVEL, 1)
        self.assertIn(Pickup("ann", "bunge", 1), take_turn(match))

    def test_items(self):
        """It heals when its life is low, and otherwise strengthens a sure shot."""
        for lost, item in (600, "health_pack"), (0, "thunder"):
            match = arrange(DUEL, items=("health_pack", "thunder"))
            match.players["ann"].hurt(lost)
            self.assertEqual(only(ItemUsed, take_turn(match)), [ItemUsed("ann", item)])

    def test_switches(self):
        """It takes a battered mobile off the field."""
        match = arrange(DUEL, rules={"type": "duo"}, mobiles=("tank", "sheep"))
        match.players["ann"].hurt(900)
        self.assertEqual(take_turn(match)[0], Switched("ann", "sheep"))

    def test_leaves_cover(self):
        """It walks out from under a roof that spoils its shots."""
        match = arrange(DUEL, mask_of(PLAIN, (120, 440, 260, 460), (240, 440, 260, LEVEL)))
        match.players["ann"].position = (200, LEVEL)
        self.assertEqual(victims(take_turn(match)), {"bob"})
        self.assertLess(match.players["ann"].position[0], 120)

    def test_teleports(self):
        """It teleports when no shot can reach."""
        bunker = mask_of(PLAIN, (1000, 200, 1199, LEVEL - 40), (1000, 200, 1020, LEVEL))
        match = arrange({"ann": 50, "bob": 1180}, bunker, items=("teleport",))
        match.players["bob"].position = (1180, LEVEL)
        self.assertGreater(only(Teleported, take_turn(match))[0].x, 500)

    def test_keeps_off_cliffs(self):
        """It does not walk off the map, even after an item."""
        match = arrange(DUEL, mask_of((0, LEVEL, 250, 799), (300, LEVEL, 1199, 799)))
        match.field.loot.lying[1] = Drop("bunge", 310, LEVEL, 1)
        take_turn(match)
        self.assertTrue(match.players["ann"].alive)

    def test_targets(self):
        """In `points` it goes for the best target, rather than a dud or an opponent."""
        match = arrange(DUEL, rules={"type": "points"})
        match.field.gallery.up[:] = [Target(1, 350, 484, 16, -5), Target(2, 550, 400, 16, 25)]
        self.assertEqual([hit.value for hit in only(TargetHit, take_turn(match))], [25])

    def test_nobody_to_shoot(self):
        """It skips while every opponent is waiting to drop in."""
        match = arrange(DUEL, rules={"type": "multi"})
        match.players["bob"].vehicle.life = 1
        shoot_at(match, "bob")
        match.begin_turn(0)
        self.assertEqual(take_turn(match), [Skipped("ann")])

    def test_interrupted(self):
        """A plan pauses while it thinks, and ends with its turn even if the next is its own."""
        match = arrange(DUEL, mask_of(PLAIN, (400, 0, 500, LEVEL)))
        plan = plan_turn(match, "ann", "hard", Random(0))
        self.assertIsNone(next(plan))
        match.players["bob"].delay = 9999
        match.time_out(20)
        match.begin_turn(20)
        self.assertEqual((match.current, list(plan)), ("ann", []))


class LoadoutTests(SynchronousTestCase):
    def test_allowed(self):
        """Every strength brings items that fit and that the room allows."""
        for strength in STRENGTHS:
            for allowed in None, ["bunge", "teleport"], []:
                items = choose_loadout(strength, BALANCE, allowed, Random(0))
                check_loadout(items, BALANCE, allowed)
                self.assertEqual(bool(items), allowed != [])

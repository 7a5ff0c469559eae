"""`duo`, `multi` and `points`."""

from random import Random
from statistics import mean

from twisted.trial.unittest import SynchronousTestCase

from linbound.wire.match_events import (
    Died,
    DroppedIn,
    MobileState,
    Penalty,
    Position,
    Respawn,
    Score,
    Switched,
    Target,
    TargetHit,
    Targets,
)
from tests.battle.support import (
    BRIDGE,
    FLAT,
    LEVEL,
    arrange,
    assert_refused,
    only,
    shoot_at,
    shoot_towards,
    skip_to,
)

DUEL = {"ann": 200, "bob": 800}
PAIRS = {**DUEL, "abe": 100, "ben": 1100}


def room(kind, places=DUEL, mask=FLAT, **choices):
    match = arrange(places, mask, rules={"type": kind}, **choices)
    match.field.gallery.up.clear()
    return match


def kill(match, login):
    match.players[login].vehicle.life = 1
    return shoot_at(match, login)


def winners(match):
    return [row.login for row in match.result().outcomes if row.won]


def skip_to_the_end(match):
    while not match.over:
        match.skip(match.current, 0)
        match.begin_turn(0)


class DuoTests(SynchronousTestCase):
    def test_switch(self):
        """Once a turn a player changes mobiles, each of which keeps its own life."""
        match = room("duo", mobiles=("tank", "duck"))
        match.players["ann"].hurt(100)
        switched, position, state = match.switch_mobile("ann")
        self.assertEqual((switched, position.life), (Switched("ann", "duck"), 450))
        self.assertEqual(
            (state.reserve, state.reserve_life, state.can_switch), ("tank", 900, False)
        )
        assert_refused(self, match, match.switch_mobile, "ann")
        match.skip("ann", 0)
        skip_to(match, "ann")
        self.assertEqual(match.switch_mobile("ann")[1].life, 900)

    def test_one_walk(self):
        """A switch does not renew the turn's walk."""
        match = room("duo")
        match.walk("ann", 300)
        self.assertEqual(only(MobileState, match.switch_mobile("ann"))[0].walk_left, 60)

    def test_reserve_takes_over(self):
        """The reserve replaces a mobile that is destroyed, and only its loss is a death."""
        match = room("duo")
        events = kill(match, "bob")
        self.assertEqual(
            (only(Switched, events), only(Died, events)), ([Switched("bob", "tank")], [])
        )
        self.assertEqual(only(Position, events)[0].life, 450)
        skip_to(match, "ann")
        self.assertIn(Died("bob"), kill(match, "bob"))
        ann = match.outcome("ann")
        self.assertEqual(ann.figures, {"kills": 1, "deaths": 0, "shots": 2, "hits": 2, "damage": 2})
        self.assertEqual(
            (ann.deserted, ann.role, ann.moves, ann.passes, ann.beaten),
            (False, "tank", 2, 0, False),
        )

    def test_fall(self):
        """A fall off the map takes both mobiles."""
        self.assertIn(Died("bob"), shoot_at(room("duo", mask=BRIDGE), "bob", 55))


class MultiTests(SynchronousTestCase):
    def test_drop_in(self):
        """A death costs a life, and the player drops in four turns later where they chose."""
        match = room("multi", PAIRS)
        events = kill(match, "bob")
        self.assertIn(Score("lives", 0, (("A", 3), ("B", 2))), events)
        self.assertEqual(only(Respawn, events)[0].turns, 4)
        assert_refused(self, match, match.choose_drop, "bob", 1200)
        self.assertEqual(match.choose_drop("bob", 600), [Respawn("bob", 600, 4)])
        self.assertIn(Respawn("bob", 600, 4), match.snapshot(0))
        for turns in 3, 2, 1:
            self.assertIn(Respawn("bob", 600, turns), match.begin_turn(0))
            match.skip(match.current, 0)
        events = match.begin_turn(0)
        self.assertIn(DroppedIn("bob", 600, LEVEL), events)
        self.assertIn(Position("bob", 600, LEVEL, 1000), events)
        self.assertEqual(match.players["bob"].delay, match.players[match.current].delay)

    def test_ground_gone(self):
        """If the chosen ground is shot away meanwhile, the player lands on the nearest."""
        match = room("multi", mask=BRIDGE)
        kill(match, "bob")
        match.choose_drop("bob", 500)
        match.terrain.carve(500, LEVEL, 40)
        self.assertEqual(only(DroppedIn, skip_to(match, "bob")), [DroppedIn("bob", 548, LEVEL)])

    def test_nobody_alive(self):
        """With nobody alive, the next player due drops in at once."""
        match = room("multi", {"ann": 20, "bob": 800})
        match.players["bob"].vehicle.life = 1
        match.players["ann"].position = match.players["bob"].position
        match.players["ann"].vehicle.life = 1
        self.assertEqual(len(only(Died, match.shoot("ann", 0, 90, 1, 0))), 2)
        [arrival] = only(DroppedIn, match.begin_turn(0))
        self.assertEqual(match.current, arrival.login)

    def test_last_life(self):
        """With its last life a team is out, those of it who live included."""
        match = room("multi", {**PAIRS, "cat": 500})
        for _ in range(2):
            kill(match, "bob")
            skip_to(match, "bob")
            match.skip("bob", 0)
            skip_to(match, "ann")
        self.assertEqual(only(Died, kill(match, "bob")), [Died("bob"), Died("ben")])
        self.assertEqual(
            [match.outcome(login).figures["deaths"] for login in ("bob", "ben")], [3, 0]
        )
        match.desert("cat")
        self.assertEqual(winners(match), ["ann", "abe"])

    def test_leaving_while_dead(self):
        """Leaving while waiting to drop in is desertion, and a loss."""
        match = room("multi")
        kill(match, "bob")
        events = match.desert("bob")
        self.assertEqual(events[0].turns, 0)
        self.assertIn(Penalty("bob", "desertion", 100, 0), events)
        self.assertEqual((winners(match), match.outcome("bob").deserted), (["ann"], True))


class PointsTests(SynchronousTestCase):
    def score(self, match, value):
        """Let ann burst a target."""
        if match.current is None:
            skip_to(match, "ann")
        match.field.columns = ()
        match.field.gallery.up[:] = [Target(99, 500, 400, 16, value)]
        return shoot_towards(match, (500, 416))

    def test_score(self):
        """A target's value goes to the team, whose points stop at 0, and others replace it."""
        match = room("points")
        events = self.score(match, 10)
        self.assertEqual([(hit.number, hit.value) for hit in only(TargetHit, events)], [(99, 10)])
        self.assertIn(Score("points", 100, (("A", 10), ("B", 0))), events)
        self.assertIn(Targets(()), events)
        self.assertGreater(len(only(Targets, match.begin_turn(0))[0].targets), 4)
        match.skip("bob", 0)
        totals = [only(Score, self.score(match, -5)) for _ in range(3)]
        self.assertEqual(
            [[each.teams[0].amount for each in told] for told in totals], [[5], [0], []]
        )

    def test_goal(self):
        """The first team to 100 wins."""
        match = room("points")
        for _ in range(4):
            self.assertFalse(match.over)
            self.score(match, 25)
        self.assertEqual(winners(match), ["ann"])

    def test_large_teams(self):
        """The larger the teams, the less a target is worth on average."""
        means = []
        for size in 1, 2, 4:
            places = {f"{team}{seat}": 100 for team in "ab" for seat in range(size)}
            gallery, random, values = room("points", places).field.gallery, Random(0), []
            for _ in range(50):
                gallery.up.clear()
                gallery.restock([], random)
                values += [target.value for target in gallery.up if target.value > 0]
            means.append(mean(values))
        for found, expected in zip(means, (11.7, 9.8, 7.3), strict=True):
            self.assertApproximates(found, expected, 1)

    def test_deaths_do_not_end_it(self):
        """The dead come back, however often."""
        match = room("points")
        for _ in range(4):
            match.field.gallery.up.clear()
            match.field.columns = ()
            self.assertIn(Died("bob"), kill(match, "bob"))
            skip_to(match, "bob")
            match.skip("bob", 0)
            skip_to(match, "ann")

    def test_drain(self):
        """When the drain has killed everyone, the team ahead wins; with none ahead, all lose."""
        ahead, level = room("points"), room("points")
        self.score(ahead, 5)
        ahead.begin_turn(0)
        for match in ahead, level:
            skip_to_the_end(match)
        self.assertEqual((winners(ahead), winners(level)), (["ann"], []))

    def test_leaving_ahead(self):
        """A team that leaves while ahead loses."""
        match = room("points")
        self.score(match, 25)
        match.desert("ann")
        self.assertEqual(winners(match), ["bob"])

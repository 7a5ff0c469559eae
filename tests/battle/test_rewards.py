"""Each row of the table of rewards and penalties."""

from twisted.trial.unittest import SynchronousTestCase

from linbound.battle.bonuses import Bonuses
from linbound.battle.rewards import penalize_shot, reward_shot
from linbound.battle.salvo import load
from linbound.battle.standings import RaceForPoints
from linbound.battle.volley import Volley
from linbound.wire.match_events import Crater, Penalty, Reward, Shot
from tests.battle.support import BALANCE, BRIDGE, arrange, only, shoot_at, skip_to


def earnings(damage, killed=(), angle=45, lands_at=900, dealt=0):
    """What ann, at x 500, gets for a shot. A login's first letter is its team."""
    match = arrange({"ann": 500, "abe": 100, "bob": 800, "cat": 900})
    players = match.players
    players["ann"].damage = dealt
    volley = Volley(Shot("ann", 500, angle, 1), load(players["ann"], 1, None, BALANCE), match.field)
    volley.damage = {players[login]: lost for login, lost in damage.items()}
    volley.craters = [Crater(lands_at, 0, 36, 0)]
    volley.killed = [players[login] for login in killed]
    gains = [(each.name, each.gold, each.points) for each in reward_shot(volley, BALANCE)]
    losses = [(each.name, -each.gold, -each.points) for each in penalize_shot(volley, BALANCE)]
    return gains + losses


class RewardTests(SynchronousTestCase):
    def test_shot_tiers(self):
        """A shot earns the best tier that its damage is over."""
        for damage, gold in (150, []), (151, [15]), (300, [15]), (301, [30]), (501, [50]):
            self.assertEqual([prize[1] for prize in earnings({"bob": damage})], gold)

    def test_match_totals(self):
        """Each total of damage pays once, when it is reached."""
        for total, gold in (1000, 100), (2000, 150), (3000, 200):
            self.assertEqual(earnings({"bob": 1}, dealt=total - 1), [(f"{total} damage", gold, 1)])
            self.assertEqual(earnings({"bob": 1}, dealt=total), [])

    def test_kills(self):
        """Two kills with one shot pay more than twice one."""
        damage = {"bob": 1, "cat": 1}
        self.assertEqual(earnings(damage, killed=["bob"]), [("kill", 100, 1)])
        self.assertEqual(earnings(damage, killed=damage), [("double kill", 300, 3)])

    def test_high_angle(self):
        """Over 50 damage from above 60 degrees pays, to either side."""
        for angle, x, paid in (60, 900, 0), (61, 900, 1), (119, 0, 1), (120, 0, 0):
            prizes = earnings({"bob": 51}, angle=angle, lands_at=x)
            self.assertEqual(prizes, [("high angle", 15, 0)] * paid)
        self.assertEqual(earnings({"bob": 50}, angle=70), [])

    def test_boomerang(self):
        """Over 50 damage that lands behind the shooter pays."""
        for angle, x in (85, 400), (95, 600):
            self.assertIn(("boomerang", 30, 0), earnings({"bob": 51}, angle=angle, lands_at=x))

    def test_team_damage(self):
        """Damage to one's own team earns nothing, and over 50 is fined."""
        self.assertEqual(earnings({"abe": 50}), [])
        self.assertEqual(earnings({"abe": 400}), [("team damage", -25, 0)])
        self.assertEqual(earnings({"abe": 30, "ann": 21}), [("team damage", -25, 0)])

    def test_own_kills(self):
        """Killing oneself or a team-mate is fined."""
        self.assertEqual(
            earnings({"ann": 1, "abe": 1}, killed=["ann", "abe"]),
            [("suicide", -50, -2), ("team kill", -50, -2)],
        )

    def test_outcome(self):
        """The shot that ends a match pays winners and losers for each two players."""
        match = arrange({"ann": 100, "abe": 200, "amy": 300, "bob": 800, "ben": 800})
        match.players["bob"].vehicle.life = match.players["ben"].vehicle.life = 10
        self.assertEqual(
            only(Reward, shoot_at(match, "bob")),
            [
                Reward("ann", "double kill", 300, 3),
                *(Reward(login, "victory", 200, 4) for login in ("ann", "abe", "amy")),
                *(Reward(login, "defeat", 20, 2) for login in ("bob", "ben")),
            ],
        )

    def test_padded_match(self):
        """Those who leave without playing add nothing to the prize."""
        match = arrange({"ann": 100, "abe": 200, "bob": 800, "ben": 900})
        match.desert("ben")
        self.assertEqual(match.desert("bob")[-1], Reward("abe", "victory", 100, 2))

    def test_endless_match(self):
        """Shots past the fiftieth earn nothing, though they count in the statistics."""
        for fired, rewards in (49, ["kill"]), (50, []):
            match = arrange({"ann": 200, "bob": 800}, rules={"type": "multi"})
            match.players["ann"].shots, match.players["bob"].vehicle.life = fired, 1
            self.assertEqual([each.name for each in only(Reward, shoot_at(match, "bob"))], rewards)
            self.assertEqual(match.outcome("ann").defeated, 1)

    def test_against_computer(self):
        """Against a computer player rewards are halved, and penalties are not."""
        match = arrange({"ann": 200, "bob": 800}, rules={"against_computer": True})
        self.assertEqual(
            match.desert("bob")[-2:],
            [Penalty("bob", "desertion", 100, 0), Reward("ann", "victory", 50, 1)],
        )

    def test_popularity(self):
        """Popularity adds to gold, not to points."""
        match = arrange({"ann": 200, "bob": 800}, bonuses=Bonuses(popularity=30))
        self.assertEqual(match.desert("bob")[-1], Reward("ann", "victory", 130, 2))


class EffortTests(SynchronousTestCase):
    """The facts by which the store tells whether a match was really played."""

    def test_moves_and_passes(self):
        """A shot is a move, and a skip or a timeout is a pass."""
        match = arrange({"ann": 200, "bob": 800})
        match.skip("ann", 0)
        match.begin_turn(0)
        shoot_at(match, "ann")
        match.begin_turn(0)
        match.time_out(0)
        counts = [(each.moves, each.passes) for each in map(match.outcome, match.players)]
        self.assertEqual(counts, [(0, 2), (1, 0)])

    def test_half_of_life(self):
        """A player is beaten once opponents have taken half of their life."""
        match, beaten = arrange({"ann": 200, "bob": 800}), []
        for _ in range(3):
            shoot_at(match, "bob")
            beaten.append(match.outcome("bob").beaten)
            skip_to(match, "ann")
        self.assertEqual(beaten, [False, False, True])

    def test_knocked_off(self):
        """Being shot off the map is being beaten, unless a team-mate fired."""
        for victim, beaten in ("bob", True), ("abe", False):
            match = arrange({"ann": 200, victim: 800, "ben": 1100}, BRIDGE)
            shoot_at(match, victim, 55)
            outcome = match.outcome(victim)
            self.assertEqual((outcome.figures["deaths"], outcome.beaten), (1, beaten))

    def test_own_doing(self):
        """One who walks off the map or leaves is not beaten."""
        match = arrange({"ann": 5, "bob": 800, "cat": 900})
        match.walk("ann", -50)
        match.desert("bob")
        for outcome in map(match.outcome, ["ann", "bob"]):
            self.assertEqual((outcome.figures["deaths"], outcome.beaten), (1, False))

    def test_points(self):
        """In a race for points, all are beaten whose opponents are half way to the goal."""
        players = arrange({"ann": 200, "bob": 800}).players.values()
        race = RaceForPoints(players, 100)
        for value, beaten in (45, [False, False]), (5, [False, True]):
            race.count_target("A", value)
            self.assertEqual([race.is_beaten(player) for player in players], beaten)

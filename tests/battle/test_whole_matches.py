"""Seeded matches from start to end, followed as a client would follow them."""

from random import Random

from twisted.trial.unittest import SynchronousTestCase

from benchmarks.auditor import Auditor, Discrepancy
from benchmarks.tournament import built_in_sides, fixture
from linbound.battle.balance_file import balance_from, built_in_sections
from linbound.wire.codes import Refusal
from linbound.wire.match_events import Hit, ItemUsed, Reward
from tests.battle.support import BALANCE, BRIDGE, only

SIDES = built_in_sides()


def blunder(match, random):
    """Any action, fit or not, mostly by the player whose turn it is."""
    anyone = random.choice(list(match.players))
    login = match.current if random.random() < 0.9 else anyone
    x = random.randint(-100, match.terrain.width + 100)
    shot = random.randint(0, 700), random.randint(-5, 185), random.choice([1, 2, 55])
    return random.choices(
        [
            lambda: match.shoot(login, *shot, 1),
            lambda: match.walk(login, x),
            lambda: match.use_item(login, random.choice(list(BALANCE.items))),
            lambda: match.switch_mobile(login),
            lambda: match.choose_drop(anyone, x),
            lambda: match.skip(login, 1),
            lambda: match.time_out(20),
            lambda: match.desert(anyone),
        ],
        weights=[30, 20, 40, 5, 5, 3, 6, 1],
    )[0]()


def extreme_balance():
    """Figures at the bounds that make for the longest flights and the largest messages."""
    sections = built_in_sections()
    sections["physics"] |= {"gravity": 100, "full_power_speed": 3000, "wind_pull": 1}
    sections["physics"] |= {"bounce_percent": 100}
    sections["weather"] |= {"turns_per_change": 1, "most_columns": 4, "hurricane_lift": 500}
    sections["carrying"] |= {"turns_per_drop": 1, "most_drops": 8, "reach": 200, "slots": 12}
    sections["room_types"] |= {"targets": 16, "points_to_win": 10_000, "spare_lives": 3}
    sections["items health"]["amount"] = 1000
    for name, keys in sections.items():
        if name.startswith("mobiles"):
            keys |= {"walk": 500, "climb": 30, "wind_percent": 200}
        elif name.startswith("weapons"):
            keys |= {"shells": 1, "fragments": 2, "bounces": 5, "roll": 500, "homing": 100}
            keys |= {"crater_radius": 200, "bolt": 10, "chill": 10_000}
    return balance_from(sections)


class WholeMatchTests(SynchronousTestCase):
    def blunder_through(self, seed, sides, balance):
        match, random = fixture(seed, sides, balance).match, Random(seed)
        auditor = Auditor(match)
        auditor.watch(match.start())
        while not match.over:
            before = repr(match.players)
            try:
                auditor.watch(blunder(match, random) if match.current else match.begin_turn(0))
            except Refusal:
                self.assertEqual(repr(match.players), before)
            self.assertLess(match.turn_number, 500)
        auditor.close()

    def test_computers(self):
        """Computer players finish matches of every type, in which life, gold and items add up."""
        for seed in range(28):
            played = fixture(seed, SIDES, BALANCE)
            played.play(Auditor(played.match))
            self.assertTrue(played.match.over)

    def test_blunders(self):
        """So do players who try anything, and what is refused changes nothing."""
        for seed in range(40):
            self.blunder_through(seed, [*SIDES, BRIDGE, BRIDGE], BALANCE)

    def test_extreme_balance(self):
        """With a host's figures at their bounds, matches still end and messages still fit."""
        balance = extreme_balance()
        for seed in range(12):
            self.blunder_through(seed, [SIDES[0], BRIDGE], balance)

    def test_auditor(self):
        """The audit notices a blow, an item or a reward that goes untold."""
        for kind in Hit, ItemUsed, Reward:
            played = fixture(0, SIDES, BALANCE, ("hard", "hard"))
            auditor = Auditor(played.match)
            with self.assertRaises(Discrepancy):
                for step in played.steps():
                    events = step()
                    auditor.watch(each for each in events if each not in only(kind, events))
                auditor.close()

    def test_deterministic(self):
        """The same seed gives the same match, and another seed another."""
        first, again, other = (fixture(seed, SIDES, BALANCE).play() for seed in (2, 2, 6))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_strengths(self):
        """`hard` beats `easy` nine times in ten, and `normal` beats it more often than not."""
        for strength, least in ("hard", 27), ("normal", 18):
            duels = [fixture(seed, SIDES, BALANCE, (strength, "easy")) for seed in range(30)]
            for duel in duels:
                duel.play()
            self.assertGreaterEqual(
                sum(duel.match.result().outcomes[0].won for duel in duels), least
            )

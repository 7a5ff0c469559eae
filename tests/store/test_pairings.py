"""Pairings and standings, for every number of entrants from 2 to 128."""

from collections import Counter
from itertools import combinations
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from linbound.store.tournaments.pairings import MOST_DRAWS, advance, draw_up
from linbound.store.tournaments.standings import standings
from linbound.wire.tournament_events import NOBODY, DecidedBy, Format

SIZES = range(2, 129)


def decide(pairings, pairing, winner):
    pairings[pairing.number - 1] = pairing.decided(winner, DecidedBy.PLAY)


class PairingTestCase(SynchronousTestCase):
    def play(self, size, choose, random, removed=frozenset()):
        """Decide some of the called pairings at a time, until none is left."""
        pairings = draw_up(self.format, size)
        while True:
            pairings = advance(self.format, pairings, removed, 0)
            if not (live := [each for each in pairings if each.is_live]):
                self.assertTrue(all(each.is_decided for each in pairings))
                return pairings
            called = [seed for each in live for seed in each.seeds]
            self.assertEqual(len(called), len(set(called) - removed - {NOBODY}))
            for pairing in random.sample(live, (len(live) + 1) // 2):
                decide(pairings, pairing, choose(pairing.seeds))


class KnockoutTests(PairingTestCase):
    format = Format.KNOCKOUT

    def test_byes_go_to_the_best_seeds(self):
        for size in SIZES:
            first_round = [each for each in draw_up(self.format, size) if each.round == 1]
            seeds = [seed for each in first_round for seed in each.seeds if seed]
            self.assertEqual(sorted(seeds), list(range(1, size + 1)))
            byes = sorted(each.first for each in first_round if each.second == NOBODY)
            self.assertEqual(byes, list(range(1, 2 ** (size - 1).bit_length() - size + 1)))

    def test_favourites_meet_as_late_as_they_can(self):
        for size in SIZES:
            scores = standings(self.format, size, self.play(size, min, Random(size)), ())
            for seed, score in scores.items():
                self.assertEqual(
                    score.place, seed if seed < 3 else 2 ** ((seed - 1).bit_length() - 1) + 1
                )

    def test_all_but_one_lose_once(self):
        for size in SIZES:
            random = Random(size)
            scores = standings(self.format, size, self.play(size, random.choice, random), ())
            self.assertEqual(Counter(each.losses for each in scores.values()), {0: 1, 1: size - 1})
            self.assertEqual([each.losses for each in scores.values() if each.place == 1], [0])

    def test_the_removed_are_never_called_and_never_win(self):
        for size in SIZES:
            random = Random(size)
            removed = set(random.sample(range(1, size + 1), random.randrange(size)))
            final = self.play(size, random.choice, random, removed)[-1]
            self.assertNotIn(final.winner, removed | {NOBODY})

    def test_correction_changes_only_its_own_way_to_the_final(self):
        for size in SIZES:
            random = Random(size)
            before = self.play(size, random.choice, random)
            wrong, pairings = random.choice([each for each in before if each.second]), list(before)
            decide(pairings, wrong, sum(wrong.seeds) - wrong.winner)
            after = advance(self.format, pairings, (), 0)
            changed = [new for old, new in zip(before, after, strict=True) if old != new]
            rounds = range(wrong.round, before[-1].round + 1)
            self.assertEqual([each.round for each in changed], list(rounds))
            self.assertFalse(any(wrong.winner in each.seeds for each in changed[1:]))

    def test_draws_are_played_again_but_not_for_ever(self):
        [pairing] = draw_up(self.format, 2)
        for _ in range(MOST_DRAWS):
            self.assertFalse(pairing.is_decided)
            pairing = pairing.played(self.format, NOBODY, "id")
        self.assertEqual((pairing.winner, pairing.decided_by), (1, DecidedBy.SEED))


class RoundRobinTests(PairingTestCase):
    format = Format.ROUND_ROBIN

    def test_everyone_meets_everyone_once_and_sides_are_even(self):
        for size in SIZES:
            pairings, seeds = draw_up(self.format, size), range(1, size + 1)
            met = sorted(tuple(sorted(each.seeds)) for each in pairings)
            self.assertEqual(met, list(combinations(seeds, 2)))
            self.assertEqual(pairings[-1].round, size - 1 + size % 2)
            turns = {(each.round, seed) for each in pairings for seed in each.seeds}
            self.assertEqual(len(turns), 2 * len(pairings))
            firsts = Counter(each.first for each in pairings)
            self.assertLessEqual({firsts[seed] for seed in seeds}, {(size - 1) // 2, size // 2})

    def test_nobody_is_called_twice_at_once(self):
        for size in range(2, 20):
            scores = standings(self.format, size, self.play(size, max, Random(size)), ())
            self.assertEqual([each.place for each in scores.values()], list(range(size, 0, -1)))

    def test_tie_goes_to_the_winner_of_the_meeting(self):
        winners = {(1, 2): 2, (1, 3): 1, (1, 4): 1, (2, 3): 2, (2, 4): 4, (3, 4): 3}
        pairings = self.play(4, lambda seeds: winners[tuple(sorted(seeds))], Random(1))
        scores = standings(self.format, 4, pairings, ())
        self.assertEqual([each.place for each in scores.values()], [2, 1, 3, 4])

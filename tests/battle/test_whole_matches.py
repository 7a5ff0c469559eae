"""Seeded matches from start to end, followed as a client would follow them."""

from random import Random
from statistics import median

from twisted.trial.unittest import SynchronousTestCase

from linbound.battle.aim import choose_shot
from linbound.battle.match import Match, MatchRules
from linbound.battle.terrain import Mask, Terrain
from linbound.maps import load_maps
from linbound.wire.envelope import MAX_CONTENT, join_fields
from linbound.wire.match_events import Crater, Damage, Died, Penalty, Position, Reward, Turn
from tests.battle.support import BALANCE, only

SIDES = list(load_maps(None)[0]["highlands"].sides.values())


def aimed_turn(match, random):
    me = match.players[match.current]
    living = [player for player in match.players.values() if player.alive]
    targets = [player.position for player in living if player.team != me.team]
    friends = [player.position for player in living if player.team == me.team]
    weapon = random.choice([1, 2] if me.cooldown else [1, 2, 55])
    shot = choose_shot(
        match.terrain, me.position, targets, friends, match.wind, BALANCE, random, 0.25, weapon
    )
    return match.shoot(me.login, *shot, weapon, 5)


def erratic_turn(match, random):
    login = match.current
    return random.choices(
        [
            lambda: aimed_turn(match, random),
            lambda: match.shoot(login, random.randint(0, 1000), random.randint(0, 180), 2, 1),
            lambda: match.walk(login, random.randint(-500, 2300)),
            lambda: match.skip(login, 1),
            lambda: match.time_out(20),
            lambda: match.desert(random.choice(list(match.players))),
        ],
        weights=[30, 30, 30, 5, 10, 1],
    )[0]()


def play(seed, act, players, teams):
    """Return a finished match and all of its events. The logins are as long as any can be."""
    random = Random(seed)
    seats = {f"{seat:x>48}": "ABCD"[seat % teams] for seat in range(players)}
    rules = MatchRules(20, random.choice([10, 40]), random.choice(["bigbomb", "double", "ss"]))
    match = Match(SIDES[seed % 2], seats, rules, BALANCE, Random(seed))
    events = match.start()
    while not match.over:
        events += act(match, random) if match.current else match.begin_turn(0)
    return match, events


class WholeMatchTests(SynchronousTestCase):
    def matches(self):
        for seed in range(40):
            yield play(seed, erratic_turn, *[(2, 2), (3, 3), (4, 2), (8, 2), (8, 4)][seed % 5])

    def test_client_agrees(self):
        """To a client that applies each event, the living stand on ground and never heal."""
        for match, events in self.matches():
            mask = match.terrain.mask
            terrain = Terrain(Mask.from_packed(mask.width, mask.height, mask.packed))
            seen = {}
            for event in events:
                if isinstance(event, Crater):
                    terrain.carve(event.x, event.y, event.radius)
                elif isinstance(event, Position):
                    self.assertTrue(0 <= event.life <= seen.get(event.login, event).life)
                    seen[event.login] = event
                elif isinstance(event, Turn):
                    self.assertGreater(seen[event.login].life, 0)
                    for each in seen.values():
                        if each.life:
                            self.assertEqual(terrain.floor(each.x, each.y - 32), each.y)
            self.assertEqual(list(seen.values()), only(Position, match.snapshot(0)))
            dead = [Died(login) for login, each in seen.items() if not each.life]
            self.assertCountEqual(only(Died, events), dead)

    def test_results(self):
        """Every match ends in time with one winning team at most, and pays what it announced."""
        for match, events in self.matches():
            self.assertLess(len(only(Turn, events)), 40 + 8 + 20)
            results = match.results()
            self.assertLessEqual(len({row.team for row in results if row.won}), 1)
            for row in results:
                signed = [(1, each) for each in only(Reward, events) if each.login == row.login]
                signed += [(-1, each) for each in only(Penalty, events) if each.login == row.login]
                self.assertEqual(row.gold, sum(sign * each.gold for sign, each in signed))
                self.assertEqual(row.points, sum(sign * each.points for sign, each in signed))
            for damage in only(Damage, events):
                self.assertEqual(len(damage.players), len(results))

    def test_events_fit(self):
        """Every event fits in one message."""
        for _, events in self.matches():
            longest = max(len(join_fields(event.values())) for event in events)
            self.assertLessEqual(longest, MAX_CONTENT)

    def test_deterministic(self):
        """The same seed and inputs give the same match, and another seed another."""
        first, again, other = (play(seed, erratic_turn, 8, 4)[1] for seed in (2, 2, 4))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_duels(self):
        """Two decent players need 8 to 16 turns, and neither seat is favoured."""
        duels = [play(seed, aimed_turn, 2, 2) for seed in range(100)]
        self.assertTrue(8 <= median(len(only(Turn, events)) for _, events in duels) <= 16)
        self.assertTrue(35 <= sum(match.results()[0].won for match, _ in duels) <= 65)

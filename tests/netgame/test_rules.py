"""One turn."""

from twisted.trial.unittest import SynchronousTestCase

from linbound.netgame import rules
from linbound.netgame.codec import PlayerAction
from linbound.netgame.rules import EXPLOSION, SOLID
from tests.netgame.support import EAST, NORTH, SOUTH, WEST, board, player, rocket

WALK, SHOOT = PlayerAction.WALK, PlayerAction.SHOOT


class TurnTestCase(SynchronousTestCase):
    def assert_turn(self, before, after, actions=None):
        played = rules.play_turn(board(before), 0, actions or {})
        self.assertEqual({position: tile for position, tile in enumerate(played) if tile}, after)


class RocketTests(TurnTestCase):
    def test_explosions_vanish(self):
        """An explosion lasts one turn, and does not stop the next turn's rocket."""
        self.assert_turn({5: EXPLOSION, 6: EXPLOSION, 7: rocket(WEST)}, {6: rocket(WEST, 4)})

    def test_flight(self):
        """A rocket moves a tile and loses a point, and wraps at every edge."""
        for way, start, end in (NORTH, 3, 93), (SOUTH, 93, 3), (EAST, 19, 10), (WEST, 10, 19):
            self.assert_turn({start: rocket(way, 5)}, {end: rocket(way, 4)})

    def test_spent(self):
        """Its last point takes it one more tile, where it is an explosion."""
        self.assert_turn({1: rocket(EAST, 1)}, {2: 0x02})

    def test_solid(self):
        """Facing a solid, it explodes where it is, with any rocket that follows it."""
        self.assert_turn({1: rocket(EAST), 2: SOLID}, {1: EXPLOSION, 2: SOLID})
        self.assert_turn({0: rocket(EAST), 1: rocket(EAST), 2: SOLID}, {1: EXPLOSION, 2: SOLID})
        self.assert_turn({2: rocket(WEST), 1: rocket(WEST), 0: SOLID}, {1: EXPLOSION, 0: SOLID})

    def test_meeting(self):
        """Rockets that reach one tile explode there."""
        self.assert_turn({10: rocket(EAST), 12: rocket(WEST), 1: rocket(SOUTH)}, {11: EXPLOSION})

    def test_swapping(self):
        """Rockets cannot pass through each other."""
        self.assert_turn({1: rocket(EAST), 2: rocket(WEST)}, {1: EXPLOSION, 2: EXPLOSION})

    def test_following(self):
        """They move at once, so one may take the tile that another leaves."""
        self.assert_turn(
            {1: rocket(EAST), 2: rocket(SOUTH)}, {2: rocket(EAST, 4), 12: rocket(SOUTH, 4)}
        )

    def test_kill(self):
        """A rocket kills before its victim can act."""
        self.assert_turn({1: rocket(EAST), 2: player(7)}, {2: EXPLOSION}, {7: WALK})


class ActionTests(TurnTestCase):
    def test_facing(self):
        """Actions 0 to 3 turn a player on the spot."""
        for way in NORTH, SOUTH, EAST, WEST:
            self.assert_turn({5: player(9, WEST)}, {5: player(9, way)}, {9: PlayerAction(way)})

    def test_walking(self):
        """Walking goes a tile ahead, around the edge too."""
        self.assert_turn({5: player(1)}, {95: player(1)}, {1: WALK})

    def test_blocked(self):
        """Solids and players block the way."""
        for obstacle in SOLID, player(2):
            tiles = {5: player(1, EAST), 6: obstacle}
            self.assert_turn(tiles, tiles, {1: WALK})

    def test_fatal_walk(self):
        """Walking into a rocket or a fresh explosion kills."""
        for points in 5, 1:
            self.assert_turn(
                {5: player(1, EAST), 16: rocket(NORTH, points)}, {6: EXPLOSION}, {1: WALK}
            )

    def test_order(self):
        """The lower position acts first, whatever the ids, and the dead do not shoot back."""
        east, west = player(9, EAST), player(0, WEST)
        self.assert_turn({4: east, 6: west}, {5: east, 6: west}, {0: WALK, 9: WALK})
        self.assert_turn({4: east, 5: west}, {4: east, 5: EXPLOSION}, {0: SHOOT, 9: SHOOT})

    def test_shot(self):
        """A shot is first seen with 8 points; a solid swallows it and a rocket explodes."""
        gunner = {5: player(1, EAST)}
        self.assert_turn(gunner, gunner | {6: rocket(EAST, 8)}, {1: SHOOT})
        self.assert_turn(gunner | {6: SOLID}, gunner | {6: SOLID}, {1: SHOOT})
        self.assert_turn(gunner | {7: rocket(WEST)}, gunner | {6: EXPLOSION}, {1: SHOOT})


class SpawnTests(SynchronousTestCase):
    def test_safe(self):
        """A player appears neither on something nor in front of a rocket."""
        tiles = {99: rocket(EAST), 91: SOLID}
        self.assertEqual(rules.spawn(board(tiles), 3, 90), board(tiles | {92: player(3)}))

    def test_last_tile(self):
        """A dangerous tile is better than none."""
        tiles = dict.fromkeys(range(2, 100), SOLID) | {0: rocket(EAST)}
        self.assertEqual(rules.locate(rules.spawn(board(tiles), 3, 50), 3), 1)

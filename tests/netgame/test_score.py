"""Kills and deaths, as read from the boards."""

from twisted.trial.unittest import SynchronousTestCase

from linbound.netgame import rules
from linbound.netgame.codec import Direction, PlayerAction, Tile, TileKind
from linbound.netgame.score import Scoreboard

SHOOT, WALK = PlayerAction.SHOOT, PlayerAction.WALK


def play(poses, *turns):
    """Play turns on an empty board, where each player has a position and a direction."""
    tiles, score = bytearray(rules.new_board(["." * 100])), Scoreboard()
    for player, (position, direction) in enumerate(poses):
        tiles[position] = Tile(TileKind.PLAYER, direction, player).encode()
    score.follow(board := bytes(tiles))
    for turn, actions in enumerate(turns):
        score.follow(board := rules.play_turn(board, turn, actions))
    return dict(score.kills), dict(score.deaths), score.ranking()


class ScoreTests(SynchronousTestCase):
    def test_long_shot(self):
        """A rocket counts for its shooter, who has walked on, not for one who faces the victim."""
        poses = (4, Direction.NORTH), (0, Direction.EAST), (5, Direction.WEST)
        score = play(poses, {1: SHOOT}, {1: WALK}, {}, {})
        self.assertEqual(score, ({1: 1}, {0: 1}, [1, 2, 0]))

    def test_point_blank(self):
        """So does a shot that never flies."""
        score = play([(0, Direction.EAST), (1, Direction.SOUTH)], {0: SHOOT})
        self.assertEqual(score, ({0: 1}, {1: 1}, [0, 1]))

    def test_walking_into_a_rocket(self):
        """And a rocket that someone steps on."""
        score = play([(0, Direction.EAST), (12, Direction.NORTH)], {0: SHOOT}, {1: WALK})
        self.assertEqual(score, ({0: 1}, {1: 1}, [0, 1]))

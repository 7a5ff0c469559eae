"""The computer player's judgement."""

from random import Random

from linbound.netgame import rules
from linbound.netgame.codec import TILE_OF, Direction, PlayerAction, TileKind
from linbound.netgame.pilot import Pose

_WANDERLUST = 0.75


def choose_action(board: bytes, pose: Pose, random: Random) -> PlayerAction:
    """Shoot at whoever is ahead, turn to whoever is in line, and otherwise roam."""
    in_line = [way for way in Direction if _sees_player(board, pose.position, way)]
    if pose.direction in in_line:
        return PlayerAction.SHOOT
    if in_line:
        return PlayerAction(random.choice(in_line))
    soon = rules.move_rockets(board)
    ahead = rules.AHEAD[pose.direction][pose.position]
    if soon[ahead] == rules.EMPTY and random.random() < _WANDERLUST:
        return PlayerAction.WALK
    return PlayerAction(random.choice([way for way in Direction if way is not pose.direction]))


def _sees_player(board: bytes, position: int, direction: Direction) -> bool:
    for _ in range(rules.SHOT_POINTS):
        position = rules.AHEAD[direction][position]
        kind = TILE_OF[board[position]].kind
        if kind is not TileKind.EMPTY:
            return kind is TileKind.PLAYER
    return False

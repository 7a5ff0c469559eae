"""Levels, which follow from points."""

from math import isqrt

STARTING_POINTS = 1000
MAX_LEVEL = 255


def points_for(level: int) -> int:
    """The points at which a level begins."""
    return STARTING_POINTS + level * (level + 9)


def level_for(points: int) -> int:
    """Level n takes n * (n + 9) points beyond the starting ones: 10, 22, 36, 52 and so on."""
    earned = max(0, points - STARTING_POINTS)
    return min(MAX_LEVEL, (isqrt(81 + 4 * earned) - 9) // 2)


def progress_in_level(points: int) -> tuple[int, int]:
    """The points earned since the level began, and those to the next; at the top, none."""
    level = level_for(points)
    to_next = 0 if level == MAX_LEVEL else points_for(level + 1) - points
    return max(0, points - points_for(level)), to_next

"""The computer player. The way out is too long for a search of the rules to find."""

from collections import deque

from linbound.dungeon.picture import GOLD, STEPS, WALLS
from linbound.game import State


def way_to_go(visible: State, player: str) -> str | None:
    """The first step toward the nearest gold or the exit, or None if others block every way."""
    inside = {
        each["id"]: (each["position"]["x"], each["position"]["y"])
        for each in visible["characters"]
        if each["status"] in ("playing", "away")
    }
    blocked = set(inside.values())
    frontier: deque[tuple[tuple[int, int], str | None]] = deque([(inside[player], None)])
    while frontier:
        (x, y), first = frontier.popleft()
        if visible["map"][y][x] == GOLD or {"x": x, "y": y} == visible["exit"]:
            return first
        for direction, (across, down) in STEPS.items():
            step = x + across, y + down
            if step not in blocked and visible["map"][step[1]][step[0]] not in WALLS:
                blocked.add(step)
                frontier.append((step, first or direction))
    return None

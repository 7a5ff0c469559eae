"""A visible state as tiles and words, for both the message and the terminal."""

from linbound.game import State

WALLS = "XV<>"
GOLD = "G"
FLOOR = " "
FULL_HEALTH = 10
STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
ARROWS = {"up": "^", "down": "v", "left": "<", "right": ">"}

WALL_TILE, GOLD_TILE, FLOOR_TILE, EXIT_TILE = "##", "$ ", ". ", "[]"
_TILES = {GOLD: GOLD_TILE, FLOOR: FLOOR_TILE} | dict.fromkeys(WALLS, WALL_TILE)


def tiles(visible: State) -> list[list[str]]:
    """Rows of tiles two columns wide. A character's tile starts with its number."""
    marks = {}
    numbered = list(enumerate(visible["characters"], 1))
    # The living are drawn last, since they may stand on the dead.
    for number, character in sorted(numbered, key=lambda each: each[1]["health"]):
        if character["status"] != "escaped":
            marks[character["position"]["x"], character["position"]["y"]] = badge(number, character)
    if way_out := visible["exit"]:
        marks[way_out["x"], way_out["y"]] = EXIT_TILE
    return [
        [marks.get((x, y)) or _TILES.get(tile, FLOOR_TILE) for x, tile in enumerate(row)]
        for y, row in enumerate(visible["map"])
    ]


def badge(number: int, character: State) -> str:
    """A character's number, and the way it faces."""
    return f"{number}{ARROWS[character['direction']] if character['health'] else '+'}"


def remark(visible: State, character: State) -> str:
    """What the tiles do not show: why a character takes no turns, or the gold that it hides."""
    if character["status"] != "playing":
        return f" ({character['status']})"
    x, y = character["position"]["x"], character["position"]["y"]
    return " (on gold)" if "".join(visible["map"][y : y + 1])[x : x + 1] == GOLD else ""


def headline(visible: State) -> str:
    """What there is to do, or how it ended."""
    if visible["over"]:
        winners = [each for each in visible["characters"] if each["id"] in visible["winners"]]
        if not winners:
            return "Nobody escaped."
        names, verb = (
            " and ".join(each["name"] for each in winners),
            "win" + "s" * (not winners[1:]),
        )
        return f"{names} {verb} with {winners[0]['gold']} gold!"
    if visible["rounds_left"] is not None:
        return f"The exit {EXIT_TILE} is closing. Rounds left: {visible['rounds_left']}."
    if visible["exit"]:
        return f"The exit {EXIT_TILE} is open. The richest to escape wins."
    return f"Gold ($) left to pick up: {''.join(visible['map']).count(GOLD)}."


def whose_turn(visible: State) -> str:
    """A sentence that names the current player, if there is one."""
    current = (each for each in visible["characters"] if each["id"] == visible["current_player"])
    return "".join(f"It is {each['name']}'s turn." for each in current)


def describe(visible: State) -> str:
    """The whole board as text."""
    lines = ["".join(row) for row in tiles(visible)]
    lines += [
        f"{badge(number, each)} health {each['health']:2}  gold {each['gold']}"
        f"  {each['name']}{remark(visible, each)}"
        for number, each in enumerate(visible["characters"], 1)
    ]
    return "\n".join(filter(None, [*lines, headline(visible), whose_turn(visible)]))

"""Games that are awkward to show, and a way to install them."""

import sys
from importlib import invalidate_caches

from linbound.game import Action, Game, Joined, Refused, TimeUp
from tests.support.daemons import scratch_folder

MARKUP = "<b>bold</b><img src=x>"


class Graffiti(Game):
    """It lists no moves, and all that it says looks like markup."""

    title = f"Graffiti {MARKUP}"
    verbs = {
        "write": {"wall": ["north", MARKUP], "text": None},
        "turn": {"way": ["left", "right"]},
        "end": {},
    }

    def start(self, random):
        return {"lines": ["A wall stands here, and anyone who passes may write what they like."]}

    def update(self, state, event, random):
        if isinstance(event, Action):
            if event.arguments.get("text") == "rude":
                raise Refused(f"Not that. {MARKUP}")
            state["lines"].append(" ".join([event.verb, *event.arguments.values()]))
        return state

    def private(self, state, player):
        return {"spray_cans": [{"colour": MARKUP, "full": True}], "gloves": []}

    def visible(self, state):
        return state

    def describe(self, visible):
        return "\n".join(visible["lines"])

    def is_over(self, state):
        return "end" in state["lines"]


class Stones(Game):
    """Up to twelve players have hundreds of moves each, on a large board.

    It fails soon after anyone boasts "enough".
    """

    title = "Stones on a Very Large Board"
    seats = range(1, 13)
    verbs = {"put": {"column": None, "row": None}, "pass": {}, "boast": {"words": None}}
    options = {"motto": None}

    def start(self, random):
        return {"players": [], "taken": [], "turn": 0}

    def update(self, state, event, random):
        if isinstance(event, Joined):
            state["players"].append(event.player)
        elif isinstance(event, Action):
            state["taken"].append(" ".join(event.arguments.values()))
            state["turn"] = (state["turn"] + 1) % len(state["players"])
        elif isinstance(event, TimeUp):
            raise NotImplementedError
        return state

    def moves(self, state, player):
        if player == state["players"][state["turn"]]:
            yield Action(player, "pass")
            for column, row in _POINTS:
                if f"{column} {row}" not in state["taken"]:
                    yield Action(player, "put", {"column": column, "row": row})

    def visible(self, state):
        return state

    def describe(self, visible):
        marks = ["O" if " ".join(point) in visible["taken"] else "." for point in _POINTS]
        return "\n".join(" ".join(marks[row::19]) for row in range(19))

    def is_over(self, state):
        return False

    def time_limit(self, state):
        return 0.01 if "enough" in state["taken"] else 200


_POINTS = [(column, str(row)) for column in "ABCDEFGHIJKLMNOPQRS" for row in range(1, 20)]


def install_awkward_games(test):
    package = scratch_folder(test) / "awkward-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: awkward\nVersion: 1\n")
    (package / "entry_points.txt").write_text(
        f"[linbound.games]\ngraffiti = {__name__}:Graffiti\nstones = {__name__}:Stones\n"
    )
    test.patch(sys, "path", [*sys.path, str(package.parent)])
    invalidate_caches()

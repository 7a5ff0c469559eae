"""Values for every request's fields, by the fields' names, so that new requests get used too."""

from linbound.wire.codes import DEFAULT_GAME, Code
from linbound.wire.request import REQUESTS
from tests.support.world import PASSWORD

ODD = ["", " ", "0", "-1", "9" * 30, "A", "start", "#", "\n", "é" * 60, "山" * 16, b"\xff"]
CHEAP_GOODS = ["paper_hat", "reading_glasses", "tea_towel", "wool_jumper"]

_MOBILES = ["tank", "duck", "teapot", "iceberg", "sheep", "unicorn", "rock", "random"]
_ITEMS = ["dual", "teleport", "team_teleport", "thunder", "bunge", "health"]
_GUILDS = ["Owls", "Larks", "Wrens"]
_BY_NAME = {
    **dict.fromkeys(["password", "old password", "new password"], (PASSWORD,)),
    **dict.fromkeys(["ready", "on", "blocked"], (1, 1, 0)),
    **dict.fromkeys(["mobile", "second mobile"], _MOBILES),
    **dict.fromkeys(["text", "reason", "search"], ("p", "because")),
    **dict.fromkeys(["name", "guild", "declined guild"], _GUILDS),
    "action": ["join", "join", "leave", "computer"],
    "angle": range(20, 161),
    "board": ["rating", "points"],
    "changes": [sign + item for sign in "++-" for item in _ITEMS],
    "game": [DEFAULT_GAME],
    "item": CHEAP_GOODS,
    "items": _ITEMS,
    "kind": ["account"] * 9 + ["address"],
    "map": ["highlands", "highlands", "canyon"],
    "measure": ["ban", "mute"],
    "page": [0, 0, 1],
    "period": ["day"] * 5 + ["forever"],
    "players per team": [1, 2, 4],
    "power": range(600),
    "report": [1, 2, 3],
    "role": ["player", "moderator"],
    "seconds": [5, 20],
    "side": ["A"],
    "start": ["start"],
    "strength": ["easy"],
    "sudden death": ["bigbomb", "double", "ss"],
    "team": "AABBC",
    "teams": [2, 2, 3],
    "turns before sudden death": [1, 4],
    "type": ["solo", "duo", "multi", "points"],
    "version": [1],
    "weapon": [1, 2, 55],
    "x": range(-50, 2000, 10),
}
_BY_REQUEST = {
    (Code.USE_ITEM, "item"): _ITEMS,
    (Code.ADMINISTER, "action"): ["add-user", "reset-password", "export", "delete"],
}


def fields_for(code, random, known):
    """Mostly fitting fields. `known` has the choices that depend on what has happened so far."""
    values = []
    for field in REQUESTS[code].content_fields:
        name = field.name
        choices = _BY_REQUEST.get((code, name)) or known.get(name) or _BY_NAME.get(name, ODD)
        if not field.required and random.random() < 0.2:
            choices = [""]
        values.append(random.choice(ODD if random.random() < 0.03 else choices))
    return values

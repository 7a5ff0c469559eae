"""The JSON documents that tell clients about a match of a `Game`."""

from collections.abc import Iterable, Mapping
from math import ceil

import pydantic_core

from linbound.game.rules import Arguments, Game
from linbound.game.scoring import Contestant
from linbound.game.table import MAX_MOVES, PlayerView, TableView, to_json

NO_VIEW = PlayerView("null", [])


def rules_document(game: Game) -> str:
    def listed(arguments: Arguments) -> dict[str, list[str] | None]:
        return {name: None if each is None else list(each) for name, each in arguments.items()}

    verbs = {verb: listed(arguments) for verb, arguments in game.verbs.items()}
    return to_json({"title": game.title, "verbs": verbs, "options": listed(game.options)})


def private_document(player: str, view: PlayerView) -> str:
    moves = [{"verb": move.verb, "arguments": move.arguments} for move in view.moves[:MAX_MOVES]]
    return f'{{"player":"{player}","private":{view.private},"moves":{_own_json(moves)}}}'


def public_document(
    view: TableView,
    contestants: Iterable[Contestant],
    seconds: float | None,
    places: Mapping[str, int],
) -> str:
    rest: dict[str, object] = {
        "text": view.board,
        "players": [{"id": each.id, "login": each.login} for each in contestants],
        "waiting": view.waiting,
        "seconds": None if seconds is None else max(ceil(seconds - 0.001), 0),
        "over": view.over,
    }
    if places:
        rest["places"] = places
    return f'{{"visible":{view.visible},{_own_json(rest)[1:]}'  # `visible` is JSON already.


def _own_json(value: object) -> str:
    """Faster than `to_json`, and laxer, so it is not for a game's own values."""
    return pydantic_core.to_json(value, fallback=dict).decode()

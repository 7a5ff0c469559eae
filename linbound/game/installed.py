"""The games that installed packages offer, by the names of their entry points.

A game that does not load is named in the log and left out.
"""

from collections.abc import Collection
from typing import Any

from twisted.logger import Logger

from linbound.game.rooms import RoomGame
from linbound.game.rules import Game
from linbound.plugins import GAMES, find_plugins, load_plugins

_OLD_GROUP = "linbound.matrix_games"

_log = Logger(namespace="linbound")


def installed_room_games() -> dict[str, type[RoomGame]]:
    """Return the `RoomGame` classes. The caller makes each with its section of the settings."""
    return load_plugins(GAMES, lambda _, loaded: loaded if _is_room_game(loaded) else None)


def installed_games(reserved_verbs: Collection[str] = ()) -> dict[str, Game]:
    """Return one instance of each `Game` that uses none of the caller's own verbs."""
    for entry in find_plugins(_OLD_GROUP):
        _log.warn(
            "The game {name} is left out. In its package, rename the entry point group {old} to "
            "{new}, import from linbound.game instead of linbound.matrix.game, and install again",
            name=entry.name,
            old=_OLD_GROUP,
            new=GAMES,
        )
    return load_plugins(
        GAMES,
        lambda _, loaded: None if _is_room_game(loaded) else _checked(loaded(), reserved_verbs),
    )


def _is_room_game(loaded: Any) -> bool:
    return isinstance(loaded, type) and issubclass(loaded, RoomGame)


def _checked(game: object, reserved_verbs: Collection[str]) -> Game:
    if not isinstance(game, Game) or not game.title:
        raise TypeError("a game is a subclass of linbound.game.Game, with a title")
    for verb, arguments in game.verbs.items():
        if verb in reserved_verbs or verb.split() != [verb.lower()]:
            raise ValueError(f"{verb!r} is the bot's own verb, or is not one word in lower case")
        for choices in arguments.values():
            if isinstance(choices, str) or not all(isinstance(each, str) for each in choices or ()):
                raise TypeError(f"the choices of {verb!r} must be a list of strings, or None")
    return game

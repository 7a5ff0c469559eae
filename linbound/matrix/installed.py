"""The games that installed packages offer."""

from importlib.metadata import entry_points

from twisted.logger import Logger

from linbound.dungeon import DungeonEscape
from linbound.game import Game
from linbound.matrix.commands import OWN_VERBS
from linbound.matrix.rooms import DEFAULT_GAME

GROUP = "linbound.matrix_games"

_log = Logger(namespace="linbound")


def installed_games() -> dict[str, Game]:
    """Return the games by name. One that cannot be loaded is logged and left out."""
    games: dict[str, Game] = {DEFAULT_GAME: DungeonEscape()}
    for entry in entry_points(group=GROUP):
        try:
            games[entry.name.lower()] = _checked(entry.load()())
        except Exception:
            _log.failure("The game {name} cannot be loaded", name=entry.name)
    return games


def _checked(game: object) -> Game:
    if not isinstance(game, Game) or not game.title:
        raise TypeError("a game is a subclass of linbound.game.Game, with a title")
    for verb, arguments in game.verbs.items():
        if verb in OWN_VERBS or verb.split() != [verb.lower()]:
            raise ValueError(f"{verb!r} is the bot's own verb, or is not one word in lower case")
        for choices in arguments.values():
            if isinstance(choices, str) or not all(isinstance(each, str) for each in choices or ()):
                raise TypeError(f"the choices of {verb!r} must be a list of strings, or None")
    return game

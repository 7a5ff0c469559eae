"""The games that installed packages offer, by the names of their entry points.

A game that does not load is named in the log and left out.
"""

import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import EntryPoint
from pathlib import Path
from typing import Any, NamedTuple

from twisted.logger import Logger
from twisted.python.failure import Failure

from linbound.game.rooms import RoomGame
from linbound.game.rules import Game
from linbound.plugins import GAMES, find_plugins

MAX_SEATS = 12
MAX_TITLE = 40
MAX_OPTIONS_BYTES = 800
"""The longest choices of all the options must fit one message."""
SHORTEST_TICK = 1 / 120
GAME_ID = re.compile(r"[a-z][a-z0-9_-]{0,23}")

_OLD_GROUP = "linbound.matrix_games"

_log = Logger(namespace="linbound")


class InvalidGame(Exception):
    """A game is not declared as it must be. The message says how to mend it."""


class OfferedGame(NamedTuple):
    """What came of one entry point: a game, or the error that kept it out."""

    id: str
    package: str
    game: Game | type[RoomGame] | None = None
    error: BaseException | None = None


def installed_room_games() -> dict[str, type[RoomGame]]:
    """Return the `RoomGame` classes. The caller makes each with its section of the settings."""
    return {each.id: each.game for each in offered_games() if isinstance(each.game, type)}


def installed_games() -> dict[str, Game]:
    """Return one instance of each `Game`."""
    games = {}
    for offer in offered_games():
        if isinstance(offer.game, Game):
            games[offer.id] = offer.game
        elif isinstance(offer.error, InvalidGame):
            _log.warn("The game {name} is left out: {why}", name=offer.id, why=str(offer.error))
        elif offer.error:
            _log.failure("The game {name} cannot be loaded", Failure(offer.error), name=offer.id)
    return games


def offered_games() -> Iterator[OfferedGame]:
    """Try every game's entry point. Of two with the same ID, the first keeps it."""
    owners: dict[str, str] = {}
    for entry in [*find_plugins(GAMES), *find_plugins(_OLD_GROUP)]:
        offer = OfferedGame(entry.name.lower(), entry.dist.name if entry.dist else entry.module)
        try:
            if offer.id in owners:
                raise InvalidGame(f"the package {owners[offer.id]} has a game with the same ID")
            offer = offer._replace(game=load_game(entry))
            owners[offer.id] = offer.package
        except (Exception, SystemExit) as error:
            offer = offer._replace(error=error)
        yield offer


def load_game(entry: EntryPoint) -> Game | type[RoomGame]:
    """Import and check a game. Raises InvalidGame, or whatever the game's own code does."""
    if entry.group == _OLD_GROUP:
        raise InvalidGame(
            f"in its package, rename the entry point group {_OLD_GROUP} to {GAMES}, import from "
            "linbound.game instead of linbound.matrix.game, and install again"
        )
    if not GAME_ID.fullmatch(entry.name.lower()):
        raise InvalidGame("an ID is a letter and then up to 23 letters, digits, _ or -")
    kind = entry.load()
    if isinstance(kind, type) and issubclass(kind, RoomGame):
        return kind
    if inspect.isabstract(kind):
        raise InvalidGame(f"it must define {', '.join(sorted(kind.__abstractmethods__))}")
    if not callable(kind) or not isinstance(game := kind(), Game):
        raise InvalidGame(f"{entry.value} is not a subclass of linbound.game.Game")
    _check_members(game)
    _check_verbs(getattr(game, "verbs", None))
    return game


def page_of(game: Game) -> Path | None:
    """A game's folder of browser files. A relative one starts at the file that names it."""
    if game.page is None:
        return None
    declarer = next(kind for kind in type(game).__mro__ if "page" in vars(kind))
    return (Path(inspect.getfile(declarer)).parent / game.page).resolve()


def _check_members(game: Any) -> None:
    title, seats, tick = getattr(game, "title", None), game.seats, game.tick_seconds
    if not (isinstance(title, str) and title.isprintable() and 0 < len(title.strip()) <= MAX_TITLE):
        raise InvalidGame(f"title must be one line of 1 to {MAX_TITLE} characters")
    if seats is not None and not (
        isinstance(seats, range)
        and seats
        and seats.step > 0
        and seats[0] >= 1
        and seats[-1] <= MAX_SEATS
    ):
        raise InvalidGame(f"seats must be a range within 1 to {MAX_SEATS}: range(2, 5) is 2 to 4")
    if tick is not None and not (isinstance(tick, int | float) and SHORTEST_TICK <= tick <= 60):
        raise InvalidGame("tick_seconds must be a number from 1/120 to 60")
    _check_arguments("options", game.options)
    if game.options and seats is None:
        raise InvalidGame("options need seats, because they are given in Started")
    longest = {name: max(choices or [""], key=len) for name, choices in game.options.items()}
    if len(repr(longest).encode()) > MAX_OPTIONS_BYTES:
        raise InvalidGame(f"the options' names and values are over {MAX_OPTIONS_BYTES} bytes")
    if not isinstance(game.page, str | Path | None):
        raise InvalidGame('page must be the path of a folder, such as "page"')
    if (page := page_of(game)) and not (page / "view.js").is_file():
        raise InvalidGame(f"there is no {page / 'view.js'}. Is the page listed as package data?")


def _check_verbs(verbs: object) -> None:
    if not isinstance(verbs, Mapping):
        raise InvalidGame(
            'verbs must be a dict, such as {"take": {"count": ["1", "2"]}, "pass": {}}'
        )
    for verb, arguments in verbs.items():
        if not isinstance(verb, str) or verb.split() != [verb.lower()]:
            raise InvalidGame(f"the verb {verb!r} is not one word in lower case")
        _check_arguments(f"the arguments of {verb!r}", arguments)


def _check_arguments(what: str, arguments: object) -> None:
    if not isinstance(arguments, Mapping) or not all(isinstance(name, str) for name in arguments):
        raise InvalidGame(f"{what} must be a dict of names and their choices")
    for name, choices in arguments.items():
        listed = isinstance(choices, Sequence) and not isinstance(choices, str) and choices
        if choices is not None and not (listed and all(isinstance(each, str) for each in choices)):
            raise InvalidGame(f"in {what}, {name!r} must have a list of strings, or None")

"""One match of a `Game`, for rooms, Matrix and the author's tools alike.

All of a game's own code is called from here, and all that it returns is checked.
"""

import json
import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from random import Random
from typing import Any, NamedTuple, NoReturn, Self

from pydantic_core import from_json

from linbound.game.rules import (
    Action,
    Arguments,
    Event,
    Game,
    Joined,
    Left,
    Refused,
    Started,
    State,
    defines,
)

MAX_VIEW_BYTES = 60_000
MAX_STATE_BYTES = 1_000_000
MAX_MOVES = 1000
"""How many of a player's moves are shown to them."""


def _refuse_type(value: object) -> NoReturn:
    raise TypeError(
        f"JSON cannot hold the {type(value).__name__} {reprlib.repr(value)}. "
        "Use only dicts, lists, strings, numbers, booleans and None."
    )


to_json = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_refuse_type
).encode


class GameFault(Exception):
    """A game raised, or returned what cannot be stored or sent. The cause says which."""


class PlayerView(NamedTuple):
    """What one player alone may see. `private` is JSON."""

    private: str
    moves: list[Action]


class TableView(NamedTuple):
    """All that follows from a state. `visible` is JSON."""

    visible: str
    board: str
    over: bool
    time_limit: float | None
    players: Mapping[str, PlayerView]

    @property
    def waiting(self) -> list[str]:
        """The players who have a move."""
        return [player for player, view in self.players.items() if view.moves]


@dataclass(frozen=True, slots=True)
class Table:
    """A state, as JSON so that the game only ever gets a copy, and those who are playing.

    Each method returns what is new, or raises Refused or GameFault and changes nothing.
    """

    game: Game
    state: str
    players: tuple[str, ...] = ()
    started: bool = False
    view: TableView | None = field(default=None, compare=False)
    """There is none until play has begun."""

    @classmethod
    def begin(cls, game: Game, random: Random) -> Self:
        with blaming_the_game():
            return cls(game, stored(game.start(random)), started=game.seats is None)

    def after(self, event: Event, random: Random) -> Self:
        """Return the table after an event: this same one if nothing has changed."""
        players = seated_after(self.players, event)
        started = self.started or isinstance(event, Started)
        with blaming_the_game():
            state = stored(self.game.update(from_json(self.state), event, random))
            if (state, players, started) == (self.state, self.players, self.started):
                return self
            # From the stored form, so that the game behaves the same after a restart.
            view = look(self.game, from_json(state), players) if started else None
        return type(self)(self.game, state, players, started, view)


def seated_after(players: tuple[str, ...], event: Event) -> tuple[str, ...]:
    if isinstance(event, Joined):
        return (*players, event.player)
    if isinstance(event, Left):
        return tuple(player for player in players if player != event.player)
    return players


def look(game: Game, state: State, players: Sequence[str]) -> TableView:
    """Ask a game all about a state. Call it while `blaming_the_game`."""
    visible = game.visible(state)
    shown = _within(MAX_VIEW_BYTES, "the visible state", to_json(visible))
    if not isinstance(board := game.describe(visible), str):
        raise _wrong_result("describe", "a string", board)
    _within(MAX_VIEW_BYTES, "the description", board)
    over = bool(game.is_over(state)) or not players
    limit = None if over else game.time_limit(state)
    if limit is not None and not (isinstance(limit, int | float) and 0 < limit < inf):
        raise _wrong_result("time_limit", "None or a number of seconds above 0", limit)
    has_secrets, views = defines(game, "private"), {}
    for player in players:
        private = to_json(game.private(state, player)) if has_secrets else "null"
        moves = [] if over else moves_of(game, state, player)
        views[player] = PlayerView(_within(MAX_VIEW_BYTES, "a private view", private), moves)
    return TableView(shown, board, over, limit and float(limit), views)


def moves_of(game: Game, state: State, player: str) -> list[Action]:
    """A player's moves, with their arguments as the strings that `update` will get."""
    return [as_played(game, move, player) for move in game.moves(state, player) or ()]


def as_played(game: Game, move: Action, player: str) -> Action:
    """An argument that takes any text and is left out becomes a blank, for the player to fill."""
    if not isinstance(move, Action):
        raise TypeError(f"a move must be an Action, not {reprlib.repr(move)}")
    if len(move.arguments) < len(expected := game.verbs.get(move.verb, {})):
        kept = [name for name in expected if name in move.arguments or expected[name] is None]
        move = Action(player, move.verb, {name: move.arguments.get(name, "") for name in kept})
    for value in move.arguments.values():
        if type(value) is not str:
            break
    else:
        if move.player == player:
            return move
    return Action(player, move.verb, {name: str(value) for name, value in move.arguments.items()})


def places_in(game: Game, state: State) -> dict[str, int]:
    """The places in a match that is over, or raise GameFault."""
    with blaming_the_game():
        places = game.places(state)
        if not isinstance(places, Mapping) or not all(
            type(place) is int and 0 < place < 1000 for place in places.values()
        ):
            raise _wrong_result("places", "{player: place}, with whole numbers from 1", places)
        return dict(places)


def read_action(game: Game, player: str, verb: str, given: Mapping[str, Any]) -> Action:
    """Return the action that a player means, or raise Refused with what is allowed."""
    if verb not in game.verbs:
        allowed = ", ".join(usage(*each) for each in game.verbs.items())
        raise Refused(f"{game.title} has no such move. It has: {allowed}")
    expected = game.verbs[verb]
    if not all(fits(given.get(name), choices) for name, choices in expected.items()):
        raise Refused(f"That move is written: {usage(verb, expected)}")
    return Action(player, verb, {name: given[name] for name in expected})


def fits(value: object, choices: Sequence[str] | None) -> bool:
    return isinstance(value, str) and (choices is None or value in choices)


def read_words(words: Sequence[str], expected: Arguments) -> dict[str, str]:
    """Name typed arguments. The last takes the rest of the line, and choices ignore case."""
    words = list(words)
    if expected and words[len(expected) :]:
        words[len(expected) - 1 :] = [" ".join(words[len(expected) - 1 :])]
    return {
        name: next((each for each in choices or () if each.lower() == word.lower()), word)
        for (name, choices), word in zip(expected.items(), words, strict=False)
    }


def usage(verb: str, arguments: Arguments) -> str:
    """How a verb is typed."""
    words = ("|".join(choices) if choices else name.upper() for name, choices in arguments.items())
    return " ".join([verb, *words])


def default_options(game: Game) -> dict[str, str]:
    return {name: choices[0] if choices else "" for name, choices in game.options.items()}


class blaming_the_game:
    """Turns whatever a game's code raises into GameFault. A generator would cost each move more."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is None or isinstance(error, Refused | GameFault):
            return
        if isinstance(error, Exception | SystemExit):
            raise GameFault(f"{type(error).__name__}: {error}") from error


def stored(state: object) -> str:
    if not isinstance(state, dict):
        raise _wrong_result("start and update", "the state, which is a dict", state)
    return _within(MAX_STATE_BYTES, "the state", to_json(state))


def _wrong_result(method: str, wanted: str, result: object) -> TypeError:
    return TypeError(f"{method} must return {wanted}, not {reprlib.repr(result)}")


def _within(most_bytes: int, what: str, text: str) -> str:
    if len(text.encode()) > most_bytes:
        raise ValueError(f"{what} is over {most_bytes:,} bytes")
    return text

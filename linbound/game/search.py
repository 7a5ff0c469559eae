"""Computer players for any game: Monte Carlo tree search of the game's own rules."""

import json
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass
from math import log, sqrt
from random import Random
from time import perf_counter

from linbound.game.rules import Action, Game, Refused, State, TimeUp, defines
from linbound.game.secrecy import keeps_secrets
from linbound.game.table import (
    GameFault,
    Table,
    blaming_the_game,
    moves_of,
    places_in,
    read_action,
    to_json,
)

PLAYOUTS = {"easy": 10, "normal": 120, "hard": 2000}
"""How many matches each strength plays out in its head, if it has the time."""
THINKING_SECONDS = 1.0
SLICE_SECONDS = 0.001

_MAX_DEPTH = 400
_EXPLORATION = 0.8
_WHIM = 0.1  # Or players who move at the same time would explore in lockstep.
_DISCOUNT = 0.995  # So that it wins soon and loses late.
_DRAW = 0.5


def choose_move(
    table: Table,
    player: str,
    strength: str,
    random: Random,
    clock: Callable[[], float] = perf_counter,
) -> Iterator[Action | None]:
    """Yield None after every millisecond or so of work, and then a move, or raise GameFault.

    The player must have moves. One number is drawn from `random`, and it seeds all that the
    computer imagines, so the dice of its playouts are never those of the match.
    """
    assert table.view is not None
    game, moves = table.game, table.view.players[player].moves
    random = Random(f"computer {random.random()}")
    if defines(game, "computer"):
        yield _ask_game(table, player, random)
    elif len(moves) > 1 and can_search(game):
        search = _Search(table, player, random)
        yield from _in_slices(search.run(PLAYOUTS[strength]), clock)
        yield search.best(moves)
    else:
        yield random.choice(moves)


def can_search(game: Game) -> bool:
    """Whether a game is declared as one of turns, with a winner and without secrets."""
    return defines(game, "places") and not defines(game, "private") and not game.tick_seconds


def _ask_game(table: Table, player: str, random: Random) -> Action:
    assert table.view is not None
    own = table.view.players[player]
    visible, private = json.loads(table.view.visible), json.loads(own.private)
    with blaming_the_game():
        move = table.game.computer(visible, private, list(own.moves), random)
        arguments = {name: str(value) for name, value in move.arguments.items()}
        try:
            return read_action(table.game, player, move.verb, arguments)
        except Refused as refusal:
            raise ValueError(f"computer returned {move}. {refusal}") from None


def _in_slices(steps: Iterator[None], clock: Callable[[], float]) -> Iterator[None]:
    spent, since = 0.0, clock()
    for _ in steps:
        if (elapsed := clock() - since) >= SLICE_SECONDS:
            if (spent := spent + elapsed) >= THINKING_SECONDS:
                return
            yield None
            since = clock()


@dataclass(slots=True)
class _Tally:
    """How a move has done for its player."""

    tries: int = 0
    score: float = 0.0


_Node = dict[tuple[object, ...], _Tally]
_Path = list[tuple[str, _Tally]]


def _key(move: Action) -> tuple[object, ...]:
    return move.player, move.verb, *move.arguments.values()


class _Search:
    """Nodes are found by their state, so each roll of a die leads to a node of its own.

    Players who may move at the same time choose from one node, each blind to the others' choices.
    """

    def __init__(self, table: Table, player: str, random: Random) -> None:
        self._game, self._root, self._random = table.game, table.state, random
        self._players = sorted(table.players, key=lambda each: each != player)
        self._nodes: dict[int, _Node] = {hash(table.state): {}}

    def run(self, playouts: int) -> Iterator[None]:
        """Yields after each step of the game. It learns nothing of a game that has secrets."""
        if (yield from keeps_secrets(self._game, self._players)):
            return
        for _ in range(playouts):
            path: _Path = []
            try:
                with blaming_the_game():
                    scores = yield from self._play_out(path)
            except (Refused, GameFault):
                # An imagined move must not end the real match. Whoever chose last avoids it.
                scores = {player: 0.0 for player, _ in path[-1:]}
            for player, tally in path:
                tally.tries += 1
                tally.score += scores.get(player, _DRAW)
            yield None

    def best(self, moves: list[Action]) -> Action:
        root = self._nodes[hash(self._root)]

        def merit(move: Action) -> tuple[float, ...]:
            tally = root.get(_key(move), _Tally())
            return tally.tries, tally.score, self._random.random()

        return max(moves, key=merit)

    def _play_out(self, path: _Path) -> Generator[None, None, Mapping[str, float]]:
        """Follow the tree, add one node to it, and play on at random. Return the scores."""
        game, position = self._game, self._root
        state: State = json.loads(position)
        in_tree = True
        for depth in range(_MAX_DEPTH):
            node = None
            if in_tree:
                in_tree = hash(position) in self._nodes
                node = self._nodes.setdefault(hash(position), {})
            movers = [(p, moves) for p in self._players if (moves := moves_of(game, state, p))]
            if not movers and game.time_limit(state) is None:
                break
            for index, (player, moves) in enumerate(movers or [("", [])]):
                if index and not (moves := moves_of(game, state, player)):
                    continue  # An earlier mover has taken their chance away.
                event = self._select(node, moves, path) if moves else TimeUp()
                # Through JSON, as in a real match, where tuples become lists and keys strings.
                position = to_json(game.update(state, event, self._random))
                state = json.loads(position)
                yield None
                if game.is_over(state):
                    return _scores(places_in(game, state), depth)
        return {}

    def _select(self, node: _Node | None, moves: list[Action], path: _Path) -> Action:
        """An untried move, or else the best by UCB1. Beyond the tree, any move."""
        if node is None:
            return self._random.choice(moves)
        untried = [move for move in moves if _key(move) not in node]
        if untried or self._random.random() < _WHIM:
            move = self._random.choice(untried or moves)
        else:
            tallies = [node[_key(move)] for move in moves]
            spread = _EXPLORATION * sqrt(log(1 + sum(each.tries for each in tallies)))
            bounds = [
                each.score / each.tries + spread / sqrt(each.tries) if each.tries else 0.0
                for each in tallies
            ]
            move = moves[bounds.index(max(bounds))]
        path.append((move.player, node.setdefault(_key(move), _Tally())))
        return move


def _scores(places: Mapping[str, int], depth: int) -> dict[str, float]:
    """From 0 to 1: the share of the others that each has beaten, where a tie counts half."""
    scores = {}
    for player, place in places.items():
        others = [each for other, each in places.items() if other != player]
        beaten = sum((place < each) + (place == each) / 2 for each in others)
        share = beaten / len(others) if others else 1 / place
        scores[player] = _DRAW + (share - _DRAW) * _DISCOUNT**depth
    return scores

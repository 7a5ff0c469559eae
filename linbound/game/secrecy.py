"""Finds out whether a game's state holds more than its players see, as a shuffled deck does."""

from collections.abc import Generator, Sequence
from random import Random

from linbound.game.rules import Game, Joined, Refused, Started
from linbound.game.table import GameFault, Table, default_options

_OPENINGS = 24
_TURNS = 24
_ALTERNATIVES = 4


def keeps_secrets(game: Game, players: Sequence[str]) -> Generator[None, None, bool]:
    """Whether a deal or a move can go two ways that look the same. Yields after each step."""
    random, tables = Random(0), []
    try:
        for _ in range(_OPENINGS):
            tables.append(_opening(game, players, random))
            yield None
        for _ in range(_TURNS):
            if len({each.state for each in tables}) > len({repr(each.view) for each in tables}):
                return True
            table, tables = random.choice(tables), []
            views = table.view.players.values() if table.view else []
            if not (moves := [move for own in views for move in own.moves]):
                break
            for _ in range(_ALTERNATIVES):
                tables.append(table.after(random.choice(moves), random))
                yield None
    except (Refused, GameFault):
        pass  # It hid nothing as far as it could be played.
    return False


def _opening(game: Game, players: Sequence[str], random: Random) -> Table:
    table = Table.begin(game, random)
    for player in players:
        table = table.after(Joined(player, player), random)
    return table.after(Started(default_options(game)), random) if game.seats else table

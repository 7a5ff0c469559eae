"""What the bot adds to a game's own board: the seats, the turn, secrets and the result."""

import json
from collections.abc import Mapping, Sequence

from linbound.game import Action, Game
from linbound.game.rules import defines
from linbound.game.table import to_json
from linbound.matrix.commands import spelling, verbs_of

ABANDONED = "The game cannot go on without those who have left."
_MOST_MOVES_LISTED = 20
_LONGEST_BOARD_REPEATED = 4000


def seats_taken(game: Game, names: Sequence[str], options: Mapping[str, str]) -> str:
    """The board of a game that waits for its players."""
    if not names:
        return f"Nobody is waiting for {game.title} any more."
    chosen = "".join(f", {name}={value}" for name, value in options.items())
    lines = [f"{game.title}, for {seat_count(game)}{chosen}", f"Seated: {', '.join(names)}"]
    lines.append("Type !join to take a seat.")
    if len(names) in (game.seats or ()):
        lines.append("Anyone who is seated can type !start to begin now.")
    return "\n".join(lines)


def seat_count(game: Game) -> str:
    """How many may play a game that has seats."""
    seats = game.seats or range(1, 2)
    fewest = f"{seats[0]} to " * (len(seats) > 1)
    return f"{fewest}{seats[-1]} player{'s' * (seats[-1] > 1)}"


def turn(game: Game, names: Sequence[str]) -> str:
    """Who has moves, and how to make one."""
    if not names:
        return ""
    who = f"Waiting for {_joined(names)}." if names[1:] else f"It is {names[0]}'s turn."
    if defines(game, "private"):
        return f"{who} Play in your direct room with me."
    return f"{who} Type {verbs_of(game)}"


def result(places: Mapping[str, int], names: Mapping[str, str]) -> str:
    """The winners, and with more than two players each one's place."""
    ranked = [
        (places[each], names.get(each, each)) for each in sorted(places, key=places.__getitem__)
    ]
    winners = [name for place, name in ranked if place == 1]
    if not winners:
        return ""
    if 1 < len(winners) == len(ranked):
        return "It is a draw."
    lines = [f"{place}. {name}" for place, name in ranked] if len(ranked) > 2 else []
    return "\n".join([*lines, f"{_joined(winners)} {'win' if winners[1:] else 'wins'}."])


def private(board: str, secrets: str, moves: Sequence[Action], ending: str) -> str:
    """One player's own board. `secrets` is JSON."""
    value = json.loads(secrets)
    if isinstance(value, dict):
        lines = [f"{name}: {_plain(each)}" for name, each in value.items() if each is not None]
    else:
        lines = [] if value is None else [_plain(value)]
    if moves:
        listed = [" ".join([spelling(each.verb), *each.arguments.values()]) for each in moves]
        more = len(listed[_MOST_MOVES_LISTED:])
        rest = f", and {more} more" * bool(more)
        lines.append(f"Your turn: {', '.join(listed[:_MOST_MOVES_LISTED])}{rest}")
    # A long board is left to the game's room, so that it cannot crowd the secrets out.
    parts = [board * (len(board) <= _LONGEST_BOARD_REPEATED), "\n".join(lines), ending]
    return "\n\n".join(filter(None, parts))


def _plain(value: object) -> str:
    if isinstance(value, list) and value:
        return ", ".join(each if isinstance(each, str) else to_json(each) for each in value)
    return value if isinstance(value, str) else to_json(value)


def _joined(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))

"""Shows the replay of a game whose board is text."""

from itertools import groupby
from typing import NamedTuple

from rich.console import Console
from rich.live import Live
from rich.text import Text

from linbound.cli.pacing import paced
from linbound.cli.play.match import verdict
from linbound.cli.play.text import line
from linbound.client import Replay

_LONGEST_PAUSE_SECONDS = 2


class _Board(NamedTuple):
    text: str
    seconds: float


def show_boards(console: Console, replay: Replay, speed: float) -> None:
    """Draw each board over the last, or into a pipe print them all. This blocks."""
    boards = _boards(replay)
    if console.is_terminal:
        with (
            paced(console, boards, speed) as due,
            Live(console=console, auto_refresh=False) as live,
        ):
            for board in due:
                live.update(_drawn(board), refresh=True)
    else:
        for board in boards:
            console.out(f"{_drawn(board)}\n", highlight=False)
    if results := replay.match.results:
        console.print(line(verdict(results, None)))


def _boards(replay: Replay) -> list[_Board]:
    match, shown = replay.match, []
    for time_ms, event in replay.moments:
        match.apply(event)
        if match.number is not None:
            shown.append((match.text, time_ms / 1000))
    changes = [next(same) for _, same in groupby(shown, lambda each: each[0])]
    ends = [began for _, began in changes[1:] + changes[-1:]]
    return [
        _Board(text, min(end - began, _LONGEST_PAUSE_SECONDS))
        for (text, began), end in zip(changes, ends, strict=True)
    ]


def _drawn(board: _Board) -> Text:
    """Long lines are wrapped, not cut."""
    return Text("\n".join(line(row).plain for row in board.text.splitlines()))

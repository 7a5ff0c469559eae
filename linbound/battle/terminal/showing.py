"""Plays scenes on a console, in time."""

from collections.abc import Iterable, Sequence

import click
from rich.console import Console
from rich.live import Live

from linbound.battle.terminal.drawing import draw, results_table
from linbound.battle.terminal.scenes import Scene
from linbound.cli.pacing import paced
from linbound.config.errors import printable

_SLOWEST = 0.1


def _check_speed(context: click.Context, option: click.Parameter, speed: float) -> float:
    if not speed >= _SLOWEST:  # Unlike `<`, this refuses NaN too.
        raise click.BadParameter(f"must be {_SLOWEST} or more.")
    return speed


speed_option = click.option(
    "--speed",
    default=1.0,
    callback=_check_speed,
    help="2 is twice as fast, 0.5 half, and inf does not wait at all.",
)


def can_paint(console: Console) -> bool:
    in_colour = console.is_terminal and console.color_system and not console.no_color
    return bool(in_colour) and not console.options.ascii_only


def show(console: Console, scenes: Sequence[Scene], speed: float) -> None:
    """Animate a match, or only tell it where pictures cannot be drawn. This blocks.

    `q` ends it, and Ctrl-C raises KeyboardInterrupt.
    """
    with paced(console, scenes, speed) as due:
        (_animate if can_paint(console) else _narrate)(console, due)


def _animate(console: Console, scenes: Iterable[Scene]) -> None:
    shaded = console.color_system == "truecolor"
    with Live(console=console, screen=True, auto_refresh=False) as live:
        for last in scenes:
            live.update(draw(last, *console.size, shaded), refresh=True)
    table = [results_table(last.results)] if last.results else []
    table_height = len(last.mobiles) + 5
    console.print(draw(last, console.width, console.height - table_height, shaded))
    console.print(*table, justify="center")


def _narrate(console: Console, scenes: Iterable[Scene]) -> None:
    def tell(line: str) -> None:
        console.out(printable(line), highlight=False)

    told, results = 0, None
    for scene in scenes:
        for line in scene.commentary[told:]:
            tell(line)
        told, results = len(scene.commentary), scene.results
    for each in results.players if results else ():
        tell(f"{each.login}: {each.damage} damage, {each.gold:+} gold, {each.points:+} points.")

"""Lays a scene out for a terminal. It does no I/O."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from math import ceil

from rich import box
from rich.align import Align
from rich.cells import cell_len
from rich.color import Color
from rich.console import Group, RenderableType
from rich.segment import Segment, Segments
from rich.style import Style
from rich.table import Table
from rich.text import Text

from linbound.battle.terminal.painting import TEAM_COLOURS, TEAM_NAMES, Size, locate, paint
from linbound.battle.terminal.scenes import MobileView, Scene, eighth_of
from linbound.config.errors import printable
from linbound.wire.match_events import Results

RGB = tuple[int, int, int]

_ARROWS = "→↗↑↖←↙↓↘"
_MAX_STRETCH = 1.35
_MAX_COLUMNS = 200


def draw(scene: Scene, width: int, height: int, shaded: bool = True) -> RenderableType:
    """A scene within so many columns and rows: life bars, the field, and the commentary."""
    spoken = 1 if height < 18 else 3
    rows = max(1, height - 1 - spoken - ceil(len(scene.mobiles) / 2))
    aspect = scene.mask.width / scene.mask.height * 2  # Columns to a row, which is two pixels.
    columns = max(1, min(width, _MAX_COLUMNS, round(rows * aspect * _MAX_STRETCH)))
    rows = max(1, min(rows, round(columns / aspect * _MAX_STRETCH)))
    lines = [*[""] * spoken, *scene.commentary][-spoken:]
    commentary = [_line(line, "dim") for line in lines[:-1]] + [_line(lines[-1], "bold")]
    field = Segments(_field(scene, (columns, rows * 2), shaded))
    parts = Group(_life_bars(scene, columns), field, _status(scene), *commentary)
    return Align.center(parts, width=columns)


def draw_in_words(scene: Scene) -> RenderableType:
    """A scene for a terminal with no colours: the wind, who stands where, and the commentary."""
    lines = [f"The wind blows at {scene.wind.power} towards {scene.wind.angle} degrees."]
    for mobile in sorted(scene.mobiles.values(), key=lambda mobile: mobile.x):
        place = f"{mobile.x} from the left and {scene.mask.height - mobile.y} up"
        team = TEAM_NAMES[mobile.team]
        lines.append(f"{mobile.login} of the {team} team has {mobile.life} life, {place}.")
    return Group(*(_line(line, "") for line in ["", *lines, "", *scene.commentary[-4:]]))


def results_table(results: Results) -> Table:
    """What each player did and earned."""
    table = Table("player", "result", box=box.SIMPLE_HEAD)
    for heading in "damage", "gold", "points":
        table.add_column(heading, justify="right")
    for each in results.players:
        name = _line(each.login, TEAM_COLOURS[each.team])
        outcome = "won" if each.won else "lost"
        table.add_row(name, outcome, str(each.damage), f"{each.gold:+}", f"{each.points:+}")
    return table


def _line(text: str, style: str) -> Text:
    return Text(printable(text), style, no_wrap=True, overflow="ellipsis")


def _life_bars(scene: Scene, columns: int) -> Table:
    mobiles = sorted(scene.mobiles.values(), key=lambda mobile: mobile.x)
    bars = [_life_bar(mobile, columns // 2 - 2) for mobile in mobiles]
    grid = Table.grid(expand=True)
    grid.add_column(no_wrap=True)
    grid.add_column(no_wrap=True, justify="right")
    for first in range(0, len(bars), 2):
        grid.add_row(*bars[first : first + 2])
    return grid


def _life_bar(mobile: MobileView, width: int) -> Text:
    name, colour = printable(mobile.login), TEAM_COLOURS[mobile.team]
    length = max(0, min(30, width - cell_len(name) - 6))
    left, before = (
        min(length, ceil(length * life / max(1, mobile.full_life)))
        for life in (mobile.life, mobile.life + mobile.hurt)
    )
    return Text.assemble(
        (f"{name} ", f"bold {colour}"),
        ("━" * left, colour),
        ("━" * (before - left), "bright_yellow"),
        ("━" * (length - before), "grey30"),
        f" {mobile.life:4}",
    )


def _status(scene: Scene) -> Text:
    wind = scene.wind
    arrows = " ".join(_ARROWS[eighth_of(wind.angle)] * ceil(wind.power / 5))
    status = _line(f"wind {wind.power} {arrows}", "cyan")
    if scene.turn is not None:
        colour = TEAM_COLOURS[scene.mobiles[scene.turn.login].team]
        status.append(f"   turn {scene.turn.number}: {printable(scene.turn.login)}", colour)
    if scene.score is not None:
        status.append(f"   {printable(scene.score.unit)}", "white")
        for team, amount in scene.score.teams:
            status.append(f" {amount}", f"bold {TEAM_COLOURS[team]}")
    return status


def _field(scene: Scene, size: Size, shaded: bool) -> Iterator[Segment]:
    data = paint(scene, size, shaded).tobytes()
    pixels = list(zip(data[::3], data[1::3], data[2::3], strict=True))
    labels = dict(_labels(scene, size))
    columns = size[0]
    for row in range(size[1] // 2):
        cells = []
        for column in range(columns):
            at = 2 * row * columns + column
            upper, lower = pixels[at], pixels[at + columns]
            letter, ink = labels.get((column, row), ("▀", upper))
            cells.append((letter, _style(ink, lower)))
        for (letter, style), run in groupby(cells):
            yield Segment(letter * len(list(run)), style)
        yield Segment.line()


def _labels(scene: Scene, size: Size) -> Iterator[tuple[tuple[int, int], tuple[str, RGB]]]:
    """Over each mobile, the damage that it just took, or a pointer if it is to play."""
    for mobile in scene.mobiles.values():
        aiming = scene.turn is not None and scene.turn.login == mobile.login and not scene.trail
        label = f"-{mobile.hurt}" if mobile.hurt else "▼" * aiming
        x, y = locate(scene, size, (mobile.x, mobile.y))
        for column, letter in enumerate(label, x - len(label) // 2):
            yield (column, max(0, y // 2 - 3)), (letter, (255, 240, 120))


@lru_cache(maxsize=16384)
def _style(ink: RGB, paper: RGB) -> Style:
    return Style(color=Color.from_rgb(*ink), bgcolor=Color.from_rgb(*paper))

"""netgame in a terminal: the picture and the keys."""

from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple, NoReturn

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from linbound.cli.terminal import play_in_terminal
from linbound.netgame import rules
from linbound.netgame.codec import SIDE, TILE_OF, Control, Direction, PlayerAction, Tile, TileKind
from linbound.netgame.pilot import Pilot
from linbound.netgame.score import Scoreboard

_STEERING = {
    key: direction
    for keys in (("up", "down", "right", "left"), "wsda")
    for key, direction in zip(keys, Direction, strict=True)
}
_HELP = "arrows, WASD  turn, then walk\nspace         shoot\nq             quit"
_ROOM_FOR_LARGE_TILES = (72, 20)
_SCORES_SHOWN = 4
_FLOORS = ("on color(234)", "on color(236)")
_OWN_STYLE = "bold color(16) on color(46)"
_RIVAL_COLOURS = (39, 213, 51, 141, 216, 75, 175, 187)


class _Glyphs(NamedTuple):
    """Players and rockets have one for each direction."""

    players: str
    rockets: str
    solid: str


_UNICODE = _Glyphs("▲▼►◄", "↑↓→←", "█")
_ASCII = _Glyphs("^v><", "||--", "#")


class Frame(NamedTuple):
    """All that the picture shows."""

    board: bytes | None
    player: int | None
    status: str
    details: str
    scores: tuple[str, ...] = ()


async def play(
    reactor: Any,
    pilot: Pilot,
    where: Callable[[], str],
    *chores: Callable[[], Coroutine[Any, Any, NoReturn]],
    score: Scoreboard | None = None,
) -> None:
    """Draw and steer until the player quits. `where` names the server while it is reachable."""

    def press(key: str) -> None:
        if key in _STEERING:
            pilot.steer(_STEERING[key], reactor.seconds())
        elif key == " ":
            pilot.press(PlayerAction.SHOOT, reactor.seconds())

    def frame() -> Frame:
        return _frame(pilot, where())._replace(scores=_scores(score, pilot.player) if score else ())

    await play_in_terminal(reactor, press, frame, lambda console: draw(frame(), console), *chores)


def _frame(pilot: Pilot, where: str) -> Frame:
    view = pilot.view
    if not where:
        return Frame(view, pilot.player, "Lost the server. Dialling again.", "")
    details = [where]
    if pilot.state is not None:
        details.append(
            f"turn {pilot.state.timestamp}, {len(rules.players(pilot.state.board))} alive"
        )
    if pilot.round_trip is not None:
        details.append(f"round trip {pilot.round_trip * 1000:.0f} ms")
    return Frame(view, pilot.player, _status(pilot), "\n".join(details))


def _scores(score: Scoreboard, own: int | None) -> tuple[str, ...]:
    """A heading, and rows for the player and the best of the others."""
    ranking = list(enumerate(score.ranking(), 1))
    ranking.sort(key=lambda row: row[1] != own)
    rows = []
    for rank, player in sorted(ranking[:_SCORES_SHOWN]):
        name = "me" if player == own else f"{player:02}"
        rows.append(f"{rank:2}. {name} {score.kills[player]:6} {score.deaths[player]:7}")
    return "        kills  deaths", *rows


def _status(pilot: Pilot) -> str:
    if pilot.refusal is Control.FULLPLAYERS:
        return "Watching until a player leaves."
    if pilot.refusal is Control.FULLBOARD:
        return "Watching until a tile is free."
    if pilot.greeting is Control.HI:
        return "Watching."
    if pilot.state is None or pilot.player is None:
        return "Joining."
    return f"You are player {pilot.player}." if pilot.pose else "Destroyed! Back in a moment."


def draw(frame: Frame, console: Console) -> RenderableType:
    """The board beside its legend, as large as the console allows."""
    width, height = _ROOM_FOR_LARGE_TILES
    large = console.width >= width and console.height >= height
    glyphs = _ASCII if console.options.ascii_only else _UNICODE
    legend = Text("\n").join(
        [
            Text("netgame\n" if large else "netgame", "bold"),
            Text(f"{frame.status}\n", "bold"),
            *([Text("\n".join(frame.scores) + "\n" * large)] if frame.scores else []),
            Text(f"{_HELP}\n" if large else _HELP),
            Text(frame.details, "dim"),
        ]
    )
    layout = Table.grid(padding=(0, 2))
    layout.add_column(no_wrap=True)
    layout.add_row(_draw_board(frame, glyphs, large), legend)
    return layout


def _draw_board(frame: Frame, glyphs: _Glyphs, large: bool) -> Text:
    board = frame.board or bytes(SIDE * SIDE)
    lines = []
    for y in range(SIDE):
        row = [
            _draw_tile(TILE_OF[board[y * SIDE + x]], frame.player, glyphs, _FLOORS[(x + y) % 2])
            for x in range(SIDE)
        ]
        if large:
            lines.append(Text.assemble(*((tile.upper, tile.style) for tile in row)))
            lines.append(Text.assemble(*((tile.lower, tile.style) for tile in row)))
        else:
            lines.append(Text.assemble(*((tile.small, tile.style) for tile in row)))
    return Text("\n").join(lines)


class _Look(NamedTuple):
    """A tile's two lines of four cells, and its two cells in a small terminal."""

    upper: str
    lower: str
    small: str
    style: str


def _draw_tile(tile: Tile, own: int | None, glyphs: _Glyphs, floor: str) -> _Look:
    match tile.kind:
        case TileKind.PLAYER:
            arrow = glyphs.players[tile.direction]
            if tile.number == own:
                return _Look(f" {arrow * 2} ", " me ", f"@{arrow}", _OWN_STYLE)
            style = f"color(16) on color({_RIVAL_COLOURS[tile.number % len(_RIVAL_COLOURS)]})"
            return _Look(f" {arrow * 2} ", f" {tile.number:02} ", f"{tile.number:x}{arrow}", style)
        case TileKind.ROCKET if tile.number:
            arrows = glyphs.rockets[tile.direction] * 2
            return _Look(f" {arrows} ", f" {arrows} ", arrows, f"bold color(226) {floor}")
        case TileKind.ROCKET:
            return _Look("\\**/", "/**\\", "**", "bold color(226) on color(160)")
        case TileKind.SOLID:
            wall = glyphs.solid * 2
            return _Look(wall * 2, wall * 2, wall, "color(244) on color(244)")
        case TileKind.EMPTY:
            return _Look(" .  ", "    ", ". ", f"color(240) {floor}")

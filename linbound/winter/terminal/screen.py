"""The terminal client's keys and picture. The field lies on its side, to fit 80 by 24."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from linbound.config.errors import printable
from linbound.winter.archer import SILENCE_SECONDS, Archer
from linbound.winter.codec import HitMessage, LoseMessage
from linbound.winter.rules import LENGTH, WALL, WIDTH, on_field
from linbound.winter.sights import Sight

MIN_COLUMNS = 2 * LENGTH + 4
MIN_LINES = WIDTH + 7

_MOVES = {
    **dict.fromkeys(("up", "w"), (-1, 0)),
    **dict.fromkeys(("down", "s"), (1, 0)),
    **dict.fromkeys(("left", "a"), (0, -1)),
    **dict.fromkeys(("right", "d"), (0, 1)),
}
_HELP = "arrows/WASD aim   space shoot   Tab next game   q quit"
_SNOW = ("grey58 on grey93", "grey58 on grey89")
_AIM = "bold black on gold1"
_NAME_CELLS = 20
_WARNING_SECONDS = 4


class Screen:
    """One archer's aim, and the game on show."""

    def __init__(self, archer: Archer, sought: str) -> None:
        self._archer = archer
        self._sought = sought
        self._chosen: bytes | None = None
        self._aim = WIDTH // 2, LENGTH // 3

    @property
    def choices(self) -> tuple[bytes | None, tuple[int, int]]:
        """All that keys change."""
        return self._chosen, self._aim

    def press(self, key: str) -> None:
        """Act on a key, as `play_in_terminal` names it."""
        game, games = self._game(), list(self._archer.sights)
        if move := _MOVES.get(key):
            aim = self._aim[0] + move[0], self._aim[1] + move[1]
            self._aim = aim if on_field(*aim) else self._aim
        elif game is not None and key in (" ", "c-m"):
            self._archer.shoot(game, *self._aim)
        elif game is not None and key == "c-i":
            self._chosen = games[(games.index(game) + 1) % len(games)]

    def draw(self, columns: int, lines: int, now: float) -> RenderableType:
        if columns < MIN_COLUMNS or lines < MIN_LINES:
            return Text(f"Enlarge the window to {MIN_COLUMNS} by {MIN_LINES}, or press q.")
        game = self._game()
        sight = Sight() if game is None else self._archer.sights[game]
        lost = self._archer.link is None or now - sight.heard_at > SILENCE_SECONDS
        searching = _line(f"Looking for {self._sought}...", "yellow")
        return Group(
            self._title(game, sight),
            self._warning(now),
            *self._field(sight),
            searching if game is None or lost else self._status(sight),
            _line(_HELP, "dim"),
            _line(),
            self._scores(sight, rows=lines - MIN_LINES + 1),
        )

    def summary(self) -> list[str]:
        """A line for each game in which this archer shot."""
        return [
            f"{_shown(game)}: {score.hits} hit, {score.misses} missed."
            for game, sight in self._archer.sights.items()
            if (score := sight.scores.get(self._archer.name))
        ]

    def _game(self) -> bytes | None:
        if self._chosen not in self._archer.sights:
            self._chosen = next(iter(self._archer.sights), None)
        return self._chosen

    def _title(self, game: bytes | None, sight: Sight) -> Text:
        games = list(self._archer.sights)
        title = _line(_shown(game or b"winter"), "bold cyan")
        if game is not None and len(games) > 1:
            title.append(f" (game {games.index(game) + 1} of {len(games)})", "dim")
        return title.append(
            f"   archers {sight.kills} : {sight.breaches} zombies", "default"
        ).append(f"   you are {_shown(self._archer.name)}", "dim")

    def _warning(self, now: float) -> Text:
        lost = self._archer.lost_shots(since=now - _WARNING_SECONDS)
        shots = "A shot" if lost == 1 else f"{lost} shots"
        return _line(f"{shots} got no answer from the server." if lost else "", "bold red")

    def _field(self, sight: Sight) -> list[Text]:
        marks = {(arrow.x, arrow.y): ("<-", "bold grey23 on grey89") for arrow in sight.arrows}
        if isinstance(sight.ending, HitMessage):
            marks[sight.ending.x, sight.ending.y] = "XX", "bold white on red3"
        if sight.zombie is not None:
            marks[sight.zombie.x, sight.zombie.y] = "Z>", "bold white on dark_green"
        if self._aim in marks:
            glyphs, style = marks[self._aim]
            marks[self._aim] = f"[{glyphs[0]}", f"{style} on dark_orange3"
        else:
            marks[self._aim] = "[]", _AIM
        wall = "white on red3" if isinstance(sight.ending, LoseMessage) else "white on steel_blue"
        rows = []
        for x, letter in enumerate(" THE WALL "):
            row = _line()
            for y in range(LENGTH):
                row.append(*marks.get((x, y), (". ", _SNOW[(x + y) % 2])))
            rows.append(row.append(f"# {letter} ", wall))
        return rows

    def _status(self, sight: Sight) -> Text:
        if sight.zombie is not None:
            return _line(f"{_shown(sight.zombie.name)} is {WALL - sight.zombie.y} from the Wall.")
        if isinstance(sight.ending, HitMessage):
            return _line(f"{_shown(sight.ending.name)} hit the zombie!", "bold green")
        if isinstance(sight.ending, LoseMessage):
            return _line("The zombie reached the Wall.", "bold red")
        return _line("The next zombie is on its way.")

    def _scores(self, sight: Sight, rows: int) -> Table:
        table = Table(box=None, pad_edge=False)
        table.add_column("archer", min_width=_NAME_CELLS, no_wrap=True)
        table.add_column("hits", justify="right")
        table.add_column("misses", justify="right")
        ranking, own = sight.ranking(), self._archer.name
        shown = ranking[:rows]
        if own in sight.scores and own not in dict(shown):
            shown[-1] = own, sight.scores[own]
        for name, score in shown:
            style = "bold yellow" if name == own else ""
            table.add_row(Text(_shown(name)), str(score.hits), str(score.misses), style=style)
        return table


def _line(text: str = "", style: str = "") -> Text:
    return Text(no_wrap=True, overflow="ellipsis").append(text, style)


def _shown(name: bytes) -> str:
    """A name from the network, as short, harmless text."""
    text = Text(printable(name.decode(errors="replace")))
    text.truncate(_NAME_CELLS, overflow="ellipsis")
    return text.plain

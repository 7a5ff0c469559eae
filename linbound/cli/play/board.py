"""The page of a game that brings none: its `describe`, and its moves as a menu."""

from collections.abc import Mapping, Sequence
from functools import partial

from rich.console import Console, Group, RenderableType
from rich.text import Text

from linbound.cli.play.match import MatchPage, verdict
from linbound.cli.play.page import Choice, Command, Mistake
from linbound.cli.play.text import beside, line, outline
from linbound.client import Move
from linbound.game.table import fits, read_words, usage
from linbound.wire.event import Event

_SIDE_CELLS = 24
_GAP = 4


class BoardPage(MatchPage):
    keys = "Arrows and Enter move.  Esc leaves.  Type a move or chat, or /help."
    _timed_view: int | None = None

    def follow(self, event: Event) -> None:
        super().follow(event)
        if self.match.number != self._timed_view:
            self._timed_view = self.match.number
            self.set_clock(self.match.seconds)

    def frame(self) -> object:
        return super().frame(), self.match.number  # The views of a real-time match are not queued.

    def text(self) -> list[Text]:
        text = [line(f" {row}") for row in self.match.text.splitlines()]
        if self.match.private is not None:
            text += [line(), line(" Only you see", "bold magenta")]
            text += [line(row, "magenta") for row in outline(self.match.private, " ")]
        return text

    def choices(self) -> Sequence[Choice]:
        match = self.match
        if match.results is not None or not self.is_player or match.places:
            return super().choices()
        if match.moves or match.waiting:
            return [Choice(_written(move), partial(self._choose, move)) for move in match.moves]
        verbs = self.room.verbs.items()  # Nobody has moves, so the game may list none.
        return [Choice(usage(*verb), partial(self._compose, verb[0])) for verb in verbs]

    def commands(self) -> Mapping[str, Command]:
        moves = {
            verb: Command(partial(self._act, verb), usage("", arguments).strip(), "a move")
            for verb, arguments in self.room.verbs.items()
        }
        return {**moves, **super().commands()}

    async def read(self, typed: str) -> bool:
        """A number, or a line that starts with a verb, is never chat: it may be a secret move."""
        if not self.is_player or self.match.results is not None:
            return False
        verb, _, rest = typed.partition(" ")
        if verb.lower() in self.room.verbs:
            await self._act(verb.lower(), rest)
            return True
        meant = [
            x
            for x in self.match.moves
            if " ".join(x["arguments"].values()).lower() == typed.lower()
        ]
        if len(meant) == 1:
            await self._play(meant[0])
        elif meant:
            raise Mistake(f"Which do you mean: {' or '.join(map(_written, meant))}?")
        elif typed.isdecimal():
            raise Mistake("That is not one of your moves now. To chat, use /say.")
        return bool(meant)

    def draw(self, console: Console, rows: int) -> RenderableType:
        heading = [self._status(), line()]
        text, rows = self.text(), rows - len(heading)
        column = max([_SIDE_CELLS, *(row.cell_len + _GAP for row in text)])
        players = self._players()
        if column + _SIDE_CELLS <= console.width:
            players = players[: rows // 2]
            side = [*players, line(), *self._menu(rows - len(players) - 1)]
            return Group(*heading, *beside(self._scrolled(text, rows), side, column))
        heading[1] = line("  ").join(players)
        return Group(*heading, super().draw(console, rows))

    def _status(self) -> Text:
        match = self.match
        if match.results is not None:
            return line(verdict(match.results, self.client.login), "bold")
        if match.moves and not self.game.tick_ms:
            status = line("Your turn.", "bold green")
        elif match.waiting and not self.game.tick_ms:
            names = ", ".join(match.players.get(player, "?") for player in match.waiting)
            status = line(f"Waiting for {names}.")
        else:
            status = line("The match is on.")
        watching = "" if self.is_player else "  You are watching."
        return status.append(f"  {self.clock()}".rstrip(), "yellow").append(watching, "dim")

    def _players(self) -> list[Text]:
        match, rows = self.match, []
        for player, login in sorted(match.players.items(), key=lambda x: match.places.get(x[0], 0)):
            place = f"{match.places[player]}. " if player in match.places else ""
            row = line(f"{place}{login}", "bold green" if player in match.waiting else "")
            row.append(" (you)" * (login == self.client.login), "dim")
            rows.append(row.append(" away" * (login in self.room.disconnected), "red"))
        return rows

    async def _choose(self, move: Move) -> None:
        """A move with a blank is begun on the typed line."""
        values = list(move["arguments"].values())
        if "" in values:
            self.window.typed = " ".join([move["verb"], *values[: values.index("")], ""])
        else:
            await self._play(move)

    async def _play(self, move: Move) -> None:
        await self.client.act(move["verb"], **move["arguments"])

    async def _compose(self, verb: str) -> None:
        if self.room.verbs[verb]:
            self.window.typed = f"{verb} "
        else:
            await self.client.act(verb)

    async def _act(self, verb: str, rest: str) -> None:
        expected = self.room.verbs[verb]
        given = read_words(rest.split(), expected)
        if (rest and not expected) or not all(fits(given.get(x), expected[x]) for x in expected):
            raise Mistake(f"That move is written: {usage(verb, expected)}. To chat, use /say.")
        await self._play({"verb": verb, "arguments": given})


def _written(move: Move) -> str:
    words = (text or name.upper() for name, text in move["arguments"].items())
    return " ".join([move["verb"], *words])

"""What the pages of all matches share: the clock, leaving, and the result."""

from collections.abc import Mapping, Sequence
from math import ceil

from linbound.cli.play.page import Choice, Command, Page
from linbound.cli.play.text import line
from linbound.cli.play.window import Window
from linbound.client import Client, MatchView, RoomView
from linbound.wire.community_events import Notice
from linbound.wire.event import Event
from linbound.wire.game_events import GameInfo
from linbound.wire.match_events import Results


class MatchPage(Page):
    """It stays open after the match, until the player has `seen` the result."""

    chat_rows = 3

    def __init__(
        self, window: Window, client: Client, game: GameInfo, room: RoomView, match: MatchView
    ) -> None:
        super().__init__()
        self.title = f"{game.title}, room {room.number}"
        self.window, self.client, self.room, self.match = window, client, room, match
        self.game = game
        self.seen = False
        self._deadline: float | None = None
        self._paused_at: float | None = None

    @property
    def is_player(self) -> bool:
        return self.client.login in self.room.seats

    def follow(self, event: Event) -> None:
        match event:
            case Notice("paused"):
                self._paused_at = self._now()
            case Notice("resumed"):
                left = None if self._deadline is None else self._deadline - self._now()
                self._paused_at = None
                self.set_clock(left)

    def set_clock(self, seconds: float | None) -> None:
        self._deadline = None if seconds is None else self._now() + seconds

    def clock(self) -> str:
        """The time that is left, if it is limited and known."""
        if self._deadline is None or self.match.results or self.client.interruption:
            return ""
        minutes, seconds = divmod(max(0, ceil(self._deadline - self._now())), 60)
        return f"{minutes}:{seconds:02}"

    def hint(self) -> str:
        if self.match.results is not None:
            return "Arrows and Enter choose.  Type to chat, or /help."
        return self.keys if self.is_player else "Esc leaves.  Type to chat, or /help."

    def frame(self) -> object:
        return self.clock()

    def choices(self) -> Sequence[Choice]:
        if self.match.results is None:
            return ()
        return [Choice("Back to the room", self._close), Choice("Leave the room", self.back)]

    def commands(self) -> Mapping[str, Command]:
        return {"leave": Command(lambda _: self.back(), "", "leave the room")}

    async def back(self) -> None:
        if self.is_player and self.match.results is None:
            ways = [("Play on", "", False), ("Give up and leave", "", True)]
            if not await self.window.choose(
                "Leave?", ways, line("If you leave, you give up the match.")
            ):
                return
        await self.client.leave_room()

    def _now(self) -> float:
        return self.client.reactor.seconds() if self._paused_at is None else self._paused_at

    async def _close(self) -> None:
        self.seen = True


def verdict(results: Results, own: str | None) -> str:
    """How a match has ended."""
    winners = [row.login for row in results.players if row.won]
    if own in winners:
        return "You win!"
    if winners:
        return f"{' and '.join(winners)} win{'s' * (len(winners) == 1)}."
    return "The match is over, and nobody wins." if results.players else "The match is called off."

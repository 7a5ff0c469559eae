"""A logged-in player's time at the terminal: which page is open, and what typed lines do."""

from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from functools import partial
from typing import NamedTuple

from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from linbound.cli.play import chat
from linbound.cli.play.account import AccountMenu
from linbound.cli.play.board import BoardPage
from linbound.cli.play.entrance import Entrance
from linbound.cli.play.lobby import GamesPage, LobbyPage, enter_room
from linbound.cli.play.match import MatchPage, verdict
from linbound.cli.play.page import Command, Mistake, Page
from linbound.cli.play.room import RoomPage
from linbound.cli.play.text import line
from linbound.cli.play.tournaments import open_tournaments
from linbound.cli.play.window import Window
from linbound.client import Client, Scope
from linbound.wire.community_events import GUILD_SCOPE
from linbound.wire.event import Event
from linbound.wire.game_events import GameInfo
from linbound.wire.match_events import Results


class GamePages(NamedTuple):
    """How one game's rooms and matches are shown. A `RoomGame` names its own in `terminal`."""

    room: type[RoomPage] = RoomPage
    match: type[MatchPage] = BoardPage


class Visit:
    """Opens the page that fits the client's state, and acts on typed lines."""

    def __init__(
        self,
        window: Window,
        client: Client,
        entrance: Entrance,
        games: Sequence[GameInfo],
        pages_of: Callable[[str], GamePages],
    ) -> None:
        self._ended: Deferred[bool] = Deferred()
        self._window, self._client, self._entrance = window, client, entrance
        self._games = {game.id: game for game in games}
        self._pages_of = pages_of
        self._game = games[0] if len(games) == 1 else None
        self._subject: object = self
        self._was_cut_off = False

    async def run(self) -> bool:
        """Return whether the player wants to log in anew, or raise Disconnected."""
        reading = Deferred.fromCoroutine(self._read_events()).addErrback(self._finish)
        try:
            return await self._ended
        finally:
            reading.cancel()

    async def _read_events(self) -> None:
        """The client has queued all since the login, so a match that is under way is seen whole."""
        async for event in self._client:
            self._follow(event)

    def _follow(self, event: Event) -> None:
        self.turn_page()
        self._window.page.follow(event)
        self._window.changes += 1
        if isinstance(event, Results) and not isinstance(self._window.page, MatchPage):
            self._window.tell(verdict(event, self._client.login), "bold")
        if said := chat.describe(event, self._client.login, self._client.server.name):
            self._window.log.append(said)

    def turn_page(self) -> None:
        """Open the page for where the player now is, unless it is open."""
        window, client = self._window, self._client
        room, match, page = client.room, client.match, window.page
        was_cut_off, self._was_cut_off = self._was_cut_off, client.interruption is not None
        if self._was_cut_off and isinstance(page, RoomPage | MatchPage) and room is not page.room:
            return  # The room is being described anew.
        if was_cut_off and not self._was_cut_off:
            gone = room is None and isinstance(page, RoomPage | MatchPage)
            window.tell("You are connected again" + (", but your room is gone." if gone else "."))
        if room is not None:
            if room.settings is None:
                return
            game = self._game = self._games.get(room.game) or _unlisted(room.game)
            pages = self._pages_of(game.id)
            if isinstance(page, MatchPage) and page.match is match and not page.seen:
                return
            if match is not None and match.results is None:
                self._open(match, partial(pages.match, window, client, game, room, match))
            else:
                self._open(room, partial(pages.room, window, client, game, room))
        elif self._game is not None:
            self._open(self._game, partial(LobbyPage, window, client, self._game, self._unchoose))
        else:
            self._open(None, partial(GamesPage, list(self._games.values()), self._choose))

    async def submit(self, typed: str) -> None:
        """Act on a line. One that starts with a slash is never chat."""
        if not typed.startswith("/"):
            if not await self._window.page.read(typed):
                await self._say(typed)
            return
        name, _, rest = typed[1:].partition(" ")
        commands = self._commands()
        if (command := commands.get(name.lower())) is None:
            (guess,) = get_close_matches(name, commands, 1) or ["help"]
            raise Mistake(f"There is no /{name} here. Try /{guess}.")
        if command.arguments[:1].isalnum() and not rest:
            raise Mistake(f"Write: /{name} {command.arguments}")
        await command.run(rest.strip())

    def _open(self, subject: object, make: Callable[[], Page]) -> None:
        if subject is not self._subject:
            self._subject = subject
            self._window.open(make())

    async def _choose(self, game: GameInfo) -> None:
        self._game = game

    async def _unchoose(self) -> None:
        if len(self._games) > 1:
            self._game = None
        else:
            self._window.tell("Press Ctrl-C to quit.")

    def _commands(self) -> Mapping[str, Command]:
        account = AccountMenu(self._window, self._client, self._entrance)
        general = {
            "say": Command(self._say, "TEXT", "chat, even if the text looks like a move"),
            "w": Command(self._whisper, "NAME TEXT", "whisper to one player"),
            "friend": Command(self._befriend, "NAME", "be friends, so that whispers can wait"),
            "chat": Command(self._show_chat, "", "read earlier chat, the latest first"),
            "join": Command(partial(self._enter, False), "ROOM", "join a room by its number"),
            "watch": Command(partial(self._enter, True), "ROOM", "watch one"),
            "signup": Command(self._sign_up, "", "give a guest's account a password"),
            "account": Command(account.open, "", "change your name, save your data or delete it"),
            "tournaments": Command(
                partial(open_tournaments, self._window, self._client), "", "enter or follow one"
            ),
            "logout": Command(partial(self._end, True), "", "play as someone else"),
            "quit": Command(partial(self._end, False), "", "or Ctrl-C; your seat is kept a while"),
            "help": Command(self._help, "", "see this list"),
        }
        return {**self._window.page.commands(), **general}

    async def _say(self, text: str) -> None:
        await self._client.say(text, Scope.ROOM if self._client.room else Scope.CHANNEL)

    async def _whisper(self, rest: str) -> None:
        login, _, text = rest.partition(" ")
        if not text or login in (*Scope, GUILD_SCOPE):
            raise Mistake("Write: /w NAME TEXT")
        await self._client.say(text, login)

    async def _befriend(self, login: str) -> None:
        accepted = await self._client.add_friend(login)
        self._window.tell(f"{login} is your friend." if accepted else f"You have asked {login}.")

    async def _enter(self, watching: bool, number: str) -> None:
        if not number.isdecimal():
            raise Mistake("Give the room's number.")
        room = await self._client.room_info(int(number))
        await enter_room(self._window, self._client, room.number, watching)

    async def _sign_up(self, _: str) -> None:
        await self._entrance.sign_up(self._client)

    async def _end(self, anew: bool, _: str) -> None:
        if anew and self._client.room is not None:
            raise Mistake("Leave this room first.")
        self._finish(anew)

    def _finish(self, outcome: bool | Failure) -> None:
        if not self._ended.called:
            self._ended.callback(outcome)

    async def _show_chat(self, _: str) -> None:
        await self._window.show("Chat", reversed(self._window.log))

    async def _help(self, _: str) -> None:
        rows = [
            line(f"/{name} {command.arguments}".ljust(24), "bold").append(f" {command.purpose}")
            for name, command in self._commands().items()
        ]
        await self._window.show("Commands", rows)


def _unlisted(game: str) -> GameInfo:
    """Describe a game that the server has gained in a restart, since its list was read."""
    return GameInfo(game, game, 1, 1, rated=False, computers=True, tick_ms=0, open=False)

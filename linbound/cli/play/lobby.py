"""The pages on which a player finds a game and a room."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from rich.text import Text

from linbound.cli.play.page import Choice, Command, Mistake, Page
from linbound.cli.play.text import line
from linbound.cli.play.window import Window
from linbound.client import Client, Disconnected, Refusal, RoomListView, Status
from linbound.wire.codes import STRENGTHS
from linbound.wire.event import Event
from linbound.wire.game_events import GameInfo
from linbound.wire.lobby_events import ComputerOffer, RoomInfo


class GamesPage(Page):
    title = "Choose a game"
    keys = "Arrows and Enter choose.  Ctrl-C quits.  Type to chat, or /help."

    def __init__(
        self, games: Sequence[GameInfo], chosen: Callable[[GameInfo], Awaitable[None]]
    ) -> None:
        super().__init__()
        self._choices = [
            Choice(game.title, partial(chosen, game), _summary(game)) for game in games
        ]

    def text(self) -> list[Text]:
        return [line("" if self._choices else "This server has no games.")]

    def choices(self) -> Sequence[Choice]:
        return self._choices


class LobbyPage(Page):
    """One game's rooms, and the quick ways into a match."""

    def __init__(
        self, window: Window, client: Client, game: GameInfo, back: Callable[[], Awaitable[None]]
    ) -> None:
        super().__init__()
        self.title = game.title
        self._window, self._client, self._game, self._back = window, client, game, back
        self._listed: RoomListView | None = None
        self._searching = False

    def text(self) -> list[Text]:
        if self._searching:
            return [line("Looking for an opponent...", "bold yellow"), line()]
        listed = self._listed
        empty = "There are no rooms yet. " if listed is not None and not listed.rooms else ""
        return [line(f"{empty}How would you like to play?"), line()]

    def choices(self) -> Sequence[Choice]:
        choices = self._ways_to_play()
        if listed := self._listed:
            choices += [
                Choice(f"Room {room.number}: {room.name}", partial(self._visit, room), _state(room))
                for room in listed.rooms
            ]
            if listed.pages > 1:
                following = (listed.page + 1) % listed.pages
                note = f"page {listed.page + 1} of {listed.pages}"
                choices.append(Choice("More rooms", partial(self._watch, following), note))
        return choices

    def commands(self) -> Mapping[str, Command]:
        return {"leaders": Command(self._show_leaders, "", "see the best players, and your record")}

    def follow(self, event: Event) -> None:
        if isinstance(event, ComputerOffer):
            self._window.tell("Nobody has come yet. You can wait on, or play the computer.")

    async def tend(self) -> None:
        client = self._client
        while client.ended is None:
            with suppress(Disconnected):
                if self._searching:
                    await client.join_queue(game=self._game.id)
                await self._watch(0)
                # A new login starts with no watch and no place in the queue.
                await client.until(lambda: client.room_list is None and client.room is None)

    async def back(self) -> None:
        await (self._stop_searching() if self._searching else self._back())

    def _ways_to_play(self) -> list[Choice]:
        ways = [Choice("Play the computer", self._play_computer)] if self._game.computers else []
        if self._searching:
            ways.append(Choice("Stop looking", self._stop_searching))
        else:
            ways.append(Choice("Quick match", self._search, "against whoever else is looking"))
        return [*ways, Choice("Make a room", self._make_room, "for friends or computers")]

    async def _play_computer(self) -> None:
        strength = await choose_strength(self._window)
        await self._stop_searching()
        await self._client.play_computer(strength, game=self._game.id)

    async def _search(self) -> None:
        await self._client.join_queue(game=self._game.id)
        self._searching = True

    async def _stop_searching(self) -> None:
        if self._searching:
            self._searching = False
            await self._client.leave_queue()

    async def _make_room(self) -> None:
        usual = f"{self._client.login}'s room"
        name = await self._window.ask("Name", f'Name the room, or press Enter for "{usual}".')
        password = await self._window.ask(
            "Password", "Type a password, or press Enter to let anyone in.", secret=True
        )
        await self._client.create_room(name or usual, password, self._game.id)

    async def _visit(self, room: RoomInfo) -> None:
        game = self._game
        has_seat = room.players < room.seats and (room.status == "waiting" or game.open)
        ways = [("Join", "", False)] if has_seat else []
        watching = await self._window.choose(
            room.name, [*ways, ("Watch", "", True)], line(_state(room))
        )
        await enter_room(self._window, self._client, room.number, watching)

    async def _watch(self, page: int) -> None:
        self._listed = await self._client.watch_rooms(page, self._game.id)
        self._window.changes += 1

    async def _show_leaders(self, _: str) -> None:
        leaders = await self._client.leaderboard(game=self._game.id)
        own = await self._client.career(game=self._game.id)
        rating = f", and your rating is {own.rating}" if own.rated else ""
        text = [line(f"You have won {own.wins} of {own.games} matches{rating}.", "bold"), line()]
        text += [
            line(
                f"{row.rank:3}. {row.rating:5}  {row.login}{' (program)' * row.program},"
                f" won {row.wins} of {row.games}"
            )
            for row in leaders
        ] or [line("Nobody has a rating yet.")]
        await self._window.show(f"The leaders of {self._game.title}", text)


async def choose_strength(window: Window) -> str:
    strengths = [(each.capitalize(), "", each) for each in STRENGTHS]
    return await window.choose("The computer", strengths, line("How well shall it play?"))


async def enter_room(window: Window, client: Client, number: int, watching: bool) -> None:
    """Ask for the password only if it is needed: an invitation replaces it."""
    if client.room is not None:
        raise Mistake("Leave this room first.")
    enter = client.spectate if watching else client.join_room
    try:
        await enter(number)
    except Refusal as refusal:
        if refusal.status is not Status.FORBIDDEN:
            raise
        await enter(number, await window.ask("Password", "This room is locked.", secret=True))


def _summary(game: GameInfo) -> str:
    seats = f"{game.min_seats} to " * (game.min_seats < game.max_seats) + str(game.max_seats)
    players = "1 player" if seats == "1" else f"{seats} players"
    return f"{players}, in real time" if game.tick_ms else players


def _state(room: RoomInfo) -> str:
    parts = [room.status, f"{room.players} of {room.seats} seats", "unrated" * room.unrated]
    parts += ["locked" * room.has_password, f"{room.spectators} watching" * bool(room.spectators)]
    return ", ".join(filter(None, parts))

"""The page of a room that waits for its next match."""

from collections.abc import Mapping, Sequence
from functools import partial

from rich.console import Console, Group, RenderableType
from rich.text import Text

from linbound.cli.play.lobby import choose_strength
from linbound.cli.play.page import Choice, Command, Page
from linbound.cli.play.text import beside, line
from linbound.cli.play.window import Window
from linbound.client import Client, RoomView
from linbound.wire.game_events import GameInfo
from linbound.wire.lobby_events import Seat

_MENU_CELLS = 40


class RoomPage(Page):
    """A game with settings of its own extends `settings` and `describe`."""

    keys = "Arrows and Enter choose.  Esc leaves.  Type to chat, or /help."

    def __init__(self, window: Window, client: Client, game: GameInfo, room: RoomView) -> None:
        super().__init__()
        self.title = f"{game.title}, room {room.number}"
        self.window, self.client, self.game, self.room = window, client, game, room

    @property
    def seat(self) -> Seat | None:
        """The player's own, unless they only watch."""
        return self.room.seats.get(self.client.login or "")

    @property
    def is_owner(self) -> bool:
        return self.room.owner == self.client.login

    def settings(self) -> list[Choice]:
        """What this player may change."""
        names = self.room.option_choices if self.is_owner else ()
        return [Choice(name.capitalize(), partial(self._set_option, name)) for name in names]

    def describe(self) -> list[str]:
        """How the next match will be played."""
        return [f"{name.capitalize()}: {value}" for name, value in self.room.options.items()]

    def describe_seat(self, seat: Seat) -> str:
        return seat.login

    def text(self) -> list[Text]:
        text = [line("Players", "bold")]
        for seat in self.room.seats.values():
            who = self.describe_seat(seat) + " (program)" * (seat.login in self.room.programs)
            text.append(line(f"  {who}  ").append_text(self._standing(seat)))
        if self.room.spectators:
            text.append(line(f"Watching: {', '.join(sorted(self.room.spectators))}", "dim"))
        stakes = [] if self.room.rated else ["Unrated: no rating will change."]
        return [*text, line(), *map(line, self.describe() + stakes)]

    def choices(self) -> Sequence[Choice]:
        choices = []
        if self.is_owner:
            choices.append(Choice("Start the match", self.client.start_match))
            if self.game.computers:
                choices.append(Choice("Add a computer", self._add_computer))
            if len(self.room.seats) + len(self.room.spectators) > 1:
                choices.append(Choice("Put someone out", self._kick))
        elif self.seat is not None:
            label = "I am not ready" if self.seat.ready else "I am ready"
            choices.append(Choice(label, partial(self.client.take_seat, ready=not self.seat.ready)))
        choices += self.settings()
        if self.is_owner and self.game.rated:
            label = "Make it unrated" if self.room.rated else "Make it rated"
            choices.append(Choice(label, partial(self.client.set_rated, not self.room.rated)))
        return [*choices, Choice("Leave the room", self.back)]

    def commands(self) -> Mapping[str, Command]:
        return {
            "invite": Command(self._invite, "NAME", "ask someone into this room"),
            "leave": Command(lambda _: self.back(), "", "leave the room"),
        }

    def draw(self, console: Console, rows: int) -> RenderableType:
        menu, text = self._menu(rows - 2), self._scrolled(self.text(), rows - 2)
        column = min(_MENU_CELLS, max(row.cell_len for row in menu) + 4)
        return Group(line(self._advice(), "bold"), line(), *beside(menu, text, column))

    async def back(self) -> None:
        await self.client.leave_room()

    def _advice(self) -> str:
        if self.seat is None:
            return "You are watching. The match will show when it starts."
        if not self.is_owner:
            waiting = f"Waiting for {self.room.owner} to start the match."
            if self.room.tournament:
                waiting = "The match starts when both are ready."
            return waiting if self.seat.ready else "Say when you are ready."
        if self.room.can_start:
            return "Everyone is ready."
        return f"Waiting for players. Others can come with /join {self.room.number}."

    def _standing(self, seat: Seat) -> Text:
        if seat.login in self.room.disconnected:
            return line("away", "red")
        if seat.strength or seat.login == self.room.owner:
            return line(seat.strength or "owner", "dim")
        return line("ready", "green") if seat.ready else line("not ready", "yellow")

    async def _add_computer(self) -> None:
        await self.client.add_computer(await choose_strength(self.window))

    async def _kick(self) -> None:
        names = [*self.room.seats, *sorted(self.room.spectators)]
        others = [(name, "", name) for name in names if name != self.client.login]
        await self.client.kick(await self.window.choose("Put someone out for good", others))

    async def _invite(self, login: str) -> None:
        await self.client.invite(login)
        self.window.tell(f"You have invited {login}.")

    async def _set_option(self, name: str) -> None:
        if values := self.room.option_choices[name]:
            value = await self.window.choose(name.capitalize(), [(x, "", x) for x in values])
        else:
            value = await self.window.ask(name.capitalize(), "Type a value for this option.")
        await self.client.set_option(name, value)

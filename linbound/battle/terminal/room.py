"""The artillery game's room in `linbound play`."""

from functools import partial

from linbound.battle.spawns import MAX_PLAYERS
from linbound.battle.terminal.painting import TEAM_NAMES
from linbound.battle.terminal.playing import ArtilleryPage
from linbound.cli.play.page import Choice
from linbound.cli.play.room import RoomPage
from linbound.cli.play.text import line
from linbound.cli.play.visit import GamePages
from linbound.wire.codes import TEAMS
from linbound.wire.lobby_events import RoomSettings, Seat
from linbound.wire.match_events import ItemInfo, MobileInfo

_MODES = {
    "solo": "One life each.",
    "duo": "Each player has a second mobile in reserve.",
    "multi": "The dead come back, while their team has lives.",
    "points": "Shoot at targets for points.",
}


class ArtilleryRoomPage(RoomPage):
    def settings(self) -> list[Choice]:
        choices = []
        if self.seat is not None:
            choices.append(Choice("Mobile", partial(self._choose_mobile, reserve=False)))
            if self._settings.type == "duo":
                choices.append(Choice("Reserve", partial(self._choose_mobile, reserve=True)))
            choices.append(Choice("Items", self._choose_items))
            if not self.room.tournament:
                choices.append(Choice("Team", self._choose_team))
        if self.is_owner:
            choices += [Choice("Map", self._choose_map), Choice("Mode", self._choose_mode)]
            choices.append(Choice("Teams", self._choose_teams))
        return choices

    def describe(self) -> list[str]:
        settings = self._settings
        lines = [f"Map: {settings.map}", f"Mode: {settings.type}"]
        if settings.team_size == 1:
            lines.append(f"Everyone for themselves, up to {settings.teams}")
        else:
            lines.append(f"Teams: {settings.teams} of up to {settings.team_size}")
        return [*lines, f"Your items: {self._list_items()}"] if self.seat else lines

    def describe_seat(self, seat: Seat) -> str:
        return f"{TEAM_NAMES[seat.team]:6}  {seat.login}, {seat.mobile}"

    @property
    def _settings(self) -> RoomSettings:
        assert isinstance(self.room.settings, RoomSettings)
        return self.room.settings

    @property
    def _items(self) -> tuple[str, ...]:
        return self.room.loadouts.get(self.client.login or "", ())

    def _list_items(self) -> str:
        return ", ".join(self._items).replace("_", " ") or "none"

    async def _choose_mobile(self, reserve: bool) -> None:
        rows = [row for row in await self.client.arsenal() if isinstance(row, MobileInfo)]
        mobiles = [(row.mobile, row.description, row.mobile) for row in rows]
        chosen = await self.window.choose("Mobile", [*mobiles, ("random", "", "random")])
        both = (self.seat.mobile, chosen) if reserve and self.seat else (chosen,)
        await self.client.choose_mobile(*both)

    async def _choose_items(self) -> None:
        allowed = self.room.allowed_items
        rows = [row for row in await self.client.arsenal() if isinstance(row, ItemInfo)]
        slots = {row.item: row.slots for row in rows}
        free = max((row.capacity for row in rows), default=0) - sum(
            map(slots.__getitem__, self._items)
        )
        loadouts = [
            (row.name, row.description, (*self._items, row.item))
            for row in rows
            if row.slots <= free and (allowed is None or row.item in allowed)
        ]
        text = line(f"You carry: {self._list_items()}. Free slots: {free}.")
        chosen = await self.window.choose(
            "Take an item", [*loadouts, ("Put all down", "", ())], text
        )
        await self.client.carry(*chosen)

    async def _choose_team(self) -> None:
        teams = [(f"{TEAM_NAMES[team]} team", "", team) for team in TEAMS[: self._settings.teams]]
        chosen = await self.window.choose("Team", teams)
        await self.client.take_seat(chosen, ready=bool(self.seat and self.seat.ready))

    async def _choose_map(self) -> None:
        maps = [
            (f"{row.title}, side {side}" if row.sides > 1 else row.title, "", (row.name, side))
            for row in await self.client.list_maps()
            for side in "AB"[: row.sides]
        ]
        name, side = await self.window.choose("Map", maps)
        await self.client.configure_room(map=name, side=side)

    async def _choose_mode(self) -> None:
        modes = [(mode, note, mode) for mode, note in _MODES.items()]
        await self.client.configure_room(type=await self.window.choose("Mode", modes))

    async def _choose_teams(self) -> None:
        shapes = [
            (f"{teams} teams of up to {size}", "", (teams, size))
            for teams in range(2, 5)
            for size in range(1, MAX_PLAYERS // teams + 1)
        ]
        shapes.append(("Everyone for themselves", "", (MAX_PLAYERS, 1)))
        teams, size = await self.window.choose("Teams", shapes)
        await self.client.configure_room(teams=teams, team_size=size)


PAGES = GamePages(ArtilleryRoomPage, ArtilleryPage)

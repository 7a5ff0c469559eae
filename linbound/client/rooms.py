"""The client's methods for finding, entering and arranging a room."""

from dataclasses import replace
from typing import Any

from linbound.client.session import Session
from linbound.client.views import RoomListView, RoomView
from linbound.wire.codes import Code, Refusal, Status
from linbound.wire.envelope import Message
from linbound.wire.event import Event
from linbound.wire.lobby_events import Loadout, RoomInfo, Seat


class RoomRequests(Session):
    """Part of Client."""

    async def list_rooms(self, page: int = 0) -> list[RoomInfo]:
        """Return a page of the room list."""
        return await self.request_rows(RoomInfo, Code.ROOMS, page)

    async def room_info(self, number: int) -> RoomInfo:
        """Return one room's row."""
        if number < 1:
            raise Refusal(Status.NOT_FOUND, "There is no such room.")
        return (await self.request_rows(RoomInfo, Code.ROOMS, "", number))[0]

    async def watch_rooms(self, page: int = 0) -> RoomListView:
        """Return a page of the room list that keeps itself up to date while in the lobby."""
        view = RoomListView(page)
        for row in await self.request_rows(Event, Code.ROOM_UPDATE, page):
            view.apply(row)
        self.room_list = view
        return view

    async def stop_watching_rooms(self) -> None:
        """Be sent no more changes to the room list."""
        await self.request(Code.ROOM_UPDATE)
        self.room_list = None

    async def create_room(self, name: str, password: str = "") -> RoomView:
        """Make a room, and own it."""

        def enter(answer: Message) -> None:
            self._move_to(int(answer.fields[0]))

        await self.request(Code.CREATE_ROOM, name, password, on_done=enter)
        return await self._described_room()

    async def join_room(self, number: int, password: str = "") -> RoomView:
        """Join a room's smallest team."""
        return await self._enter(Code.JOIN_ROOM, number, password)

    async def spectate(self, number: int, password: str = "") -> RoomView:
        """Watch a room. If a match is being played there, `match` describes it."""
        await self._enter(Code.SPECTATE, number, password)
        await self.request(Code.PING)  # Order is kept, so the match has been described too.
        return self._require_room()

    async def leave_room(self) -> None:
        """Leave the room. In a match, that is desertion."""
        await self.request(Code.LEAVE_ROOM, on_done=lambda _: self._move_to(None))

    async def configure_room(self, **changes: Any) -> None:
        """Change some fields of the room's RoomSettings."""
        settings = self._require_room().settings
        assert settings is not None
        await self.request(Code.ROOM_SETTINGS, *replace(settings, **changes).values())

    async def allow_items(self, *items: str) -> None:
        """Allow these items in the room, and no others."""
        await self.request(Code.ALLOWED_ITEMS, *items)

    async def take_seat(self, team: str | None = None, ready: bool = True) -> None:
        """Say whether one is ready, in another team if one is given."""
        own_team = self._require_room().teams.get(self.login or "", "A")
        await self.request(Code.SEAT, team or own_team, ready)

    async def choose_mobile(self, mobile: str, second: str = "") -> None:
        """Choose a mobile, and perhaps the reserve for `duo`. Either may be `random`."""
        await self.request(Code.MOBILE, mobile, second)

    async def carry(self, *items: str) -> None:
        """Bring these items to a match, in place of any others."""
        held = self._require_room().loadouts.get(self.login or "", ())
        changes = [f"-{item}" for item in held] + [f"+{item}" for item in items]
        await self.request_event(Loadout, Code.LOADOUT, *changes)

    async def add_computer(
        self, strength: str = "normal", team: str = "", mobile: str = ""
    ) -> Seat:
        """Seat a computer player, by default in the smallest team and with a random mobile."""
        return await self.request_event(Seat, Code.ADD_COMPUTER, strength, team, mobile)

    async def kick(self, login: str) -> None:
        """Put a player or a spectator out of one's room for good, or remove a computer."""
        await self.request(Code.KICK, login)

    async def hand_over(self, login: str) -> None:
        """Make another member the room's owner."""
        await self.request(Code.OWNER, login)

    async def join_queue(self, mobile: str = "") -> None:
        """Ask for a quick match. `wait_for_match` returns when there is one."""
        await self.request(Code.QUICK_MATCH, "join", mobile)

    async def leave_queue(self) -> None:
        """Stop waiting for a quick match."""
        await self.request(Code.QUICK_MATCH, "leave")

    async def _enter(self, code: Code, number: int, password: str) -> RoomView:
        await self.request(code, number, password, on_done=lambda _: self._move_to(number))
        return await self._described_room()

    async def _described_room(self) -> RoomView:
        await self.until(lambda: self.room is None or self.room.owner)  # The owner is named last.
        return self._require_room()

    def _require_room(self) -> RoomView:
        if self.room is None:
            raise Refusal(Status.INVALID, "You are not in a room.")
        return self.room

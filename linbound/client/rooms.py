"""The client's methods for finding, entering and arranging a room."""

from dataclasses import astuple, replace
from typing import Any

from linbound.client.session import ClientSession, sends
from linbound.client.views import RoomListView, RoomView
from linbound.wire.codes import ANY_GAME, DEFAULT_GAME, Refusal, Status
from linbound.wire.lobby_events import RoomInfo, RoomSettings, Seat
from linbound.wire.request import Request
from linbound.wire.requests import accounts, artillery, rooms


class RoomRequests(ClientSession):
    """Finding, entering and arranging a room. Only its owner may change a room."""

    list_rooms = sends(rooms.ListRooms)
    leave_room = sends(rooms.LeaveRoom)
    set_rated = sends(rooms.SetRated)
    kick = sends(rooms.Kick)
    hand_over = sends(rooms.HandOverRoom)

    async def room_info(self, number: int) -> RoomInfo:
        if number < 1:
            raise Refusal(Status.NOT_FOUND, "There is no such room.")
        return (await self.send(rooms.ListRooms(room_number=number, game=ANY_GAME)))[0]

    async def watch_rooms(self, page: int = 0, game: str = DEFAULT_GAME) -> RoomListView:
        """Return a page of the room list that keeps itself up to date while in the lobby."""
        if page < 0:  # The request's default would stop the watch.
            raise Refusal(Status.INVALID, "Pages count from 0.")
        view = RoomListView(page)
        for row in await self.send(rooms.WatchRooms(page, game)):
            view.apply(row)
        self.room_list = view
        return view

    async def stop_watching_rooms(self) -> None:
        await self.send(rooms.WatchRooms())
        self.room_list = None

    async def create_room(
        self, name: str, password: str = "", game: str = DEFAULT_GAME
    ) -> RoomView:
        return await self._enter(rooms.CreateRoom(name, password, game))

    async def join_room(self, number: int, password: str = "") -> RoomView:
        return await self._enter(rooms.JoinRoom(number, password, ANY_GAME))

    async def spectate(self, number: int, password: str = "") -> RoomView:
        """Watch a room. If a match is being played there, `match` describes it."""
        await self._enter(rooms.Spectate(number, password, ANY_GAME))
        await self.send(accounts.Ping())  # Order is kept, so the match has been described too.
        return self._require_room()

    async def configure_room(self, **changes: Any) -> None:
        """Change some fields of the room's RoomSettings."""
        settings = self._require_room().settings
        if not isinstance(settings, RoomSettings):
            raise Refusal(Status.INVALID, "This game has options in place of these settings.")
        await self.send(artillery.ConfigureRoom(*astuple(replace(settings, **changes))))

    async def allow_items(self, *items: str) -> None:
        await self.send(artillery.AllowItems(items))

    async def take_seat(self, team: str | None = None, ready: bool = True) -> None:
        """Say whether one is ready, in another team if one is given."""
        own_team = self._require_room().teams.get(self.login or "", "A")
        await self.send(rooms.TakeSeat(team or own_team, ready))

    async def choose_mobile(self, mobile: str, second: str = "") -> None:
        """Choose a mobile, and the second one for `duo`. Either may be `random`."""
        await self.send(artillery.ChooseMobile(mobile, second))

    async def carry(self, *items: str) -> None:
        """Bring these items to a match, in place of any others."""
        held = self._require_room().loadouts.get(self.login or "", ())
        changes = [f"-{item}" for item in held] + [f"+{item}" for item in items]
        await self.send(artillery.ChangeLoadout(tuple(changes)))

    async def add_computer(
        self, strength: str = "normal", team: str = "", mobile: str = ""
    ) -> Seat:
        """Seat an `easy`, `normal` or `hard` computer."""
        return await self.send(rooms.AddComputer(strength, team, mobile))

    async def join_queue(self, mobile: str = "", game: str = DEFAULT_GAME) -> None:
        """Ask for a quick match. `wait_for_match` returns when there is one."""
        await self.send(rooms.FindMatch("join", mobile, game=game))

    async def leave_queue(self) -> None:
        await self.send(rooms.FindMatch("leave"))

    async def _enter(self, request: Request[Any]) -> RoomView:
        await self.send(request)
        await self.until(lambda: self.room is None or self.room.owner)  # The owner is named last.
        return self._require_room()

    def _require_room(self) -> RoomView:
        if self.room is None:
            raise Refusal(Status.INVALID, "You are not in a room.")
        return self.room

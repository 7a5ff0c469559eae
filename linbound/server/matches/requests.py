"""Starting a match, fetching its replay, and passing each game the requests that it brings."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from linbound.game import Encoded, RoomGame
from linbound.server.backend import Backend
from linbound.server.matches.matches import Matches
from linbound.server.rooms.rooms import Rooms
from linbound.server.sessions.dispatch import Dispatcher, handler
from linbound.server.sessions.logins import Player
from linbound.store import replays
from linbound.wire.codes import Refusal, Status
from linbound.wire.event import Event, base64_pieces
from linbound.wire.lobby_events import ReplayRow
from linbound.wire.request import SEATED, Request
from linbound.wire.requests.rooms import FetchReplay, RefreshMatch, StartMatch

_MATCH_ID = re.compile("[0-9a-f]{1,64}")


class MatchRequests:
    def __init__(
        self, backend: Backend, games: Mapping[str, RoomGame], rooms: Rooms, matches: Matches
    ) -> None:
        self._backend = backend
        self._games = games
        self._rooms = rooms
        self._matches = matches

    def add_games_to(self, dispatcher: Dispatcher) -> None:
        for kind in {kind for game in self._games.values() for kind in game.requests}:
            dispatcher.add(kind, self._in_room if kind.states <= SEATED else self._ask_game)

    @handler
    def start(self, player: Player, request: StartMatch) -> None:
        room = self._rooms.owned_by(player)
        room.require_ready()
        self._matches.spend_start(player)
        self._rooms.leave_out_gone(room)
        self._matches.start(room, player.connection)

    @handler
    def refresh(self, player: Player, request: RefreshMatch) -> None:
        member = self._rooms.member(player)
        if hosted := self._matches.in_room(member.room):
            self._matches.refreshes.spend(player.account.id)
            hosted.describe_to(member, prompt=False)

    @handler
    async def fetch_replay(self, player: Player, request: FetchReplay) -> Iterator[Event]:
        member = self._rooms.seat_of(player.account.id)
        live, packed = member and self._matches.in_room(member.room), None
        if live and live.id == request.match_id and not live.log.too_long:
            packed = live.log.pack()
        elif _MATCH_ID.fullmatch(request.match_id):
            packed = await self._backend.transact(replays.find, request.match_id)
        if packed is None:
            raise Refusal(Status.NOT_FOUND, "This server has no replay of that match.")
        return (ReplayRow(len(packed), piece) for piece in base64_pieces(packed))

    def _in_room(self, player: Player, request: Request[Any]) -> None:
        member = self._rooms.member(player)
        room = self._rooms.owned_by(player) if request.owner_only else member.room
        if type(request) not in self._games[room.game].requests:
            raise Refusal(Status.INVALID, "This room's game has no such request.")
        member.require_team()
        if hosted := self._matches.in_room(room):
            hosted.play(member, player.connection, request)
            return
        for output in room.setup.change(request, member, room.members):
            room.announce(output, player.connection)
        room.fit_teams()

    def _ask_game(self, player: Player, request: Request[Any]) -> Iterator[Event | Encoded]:
        game = next(game for game in self._games.values() if type(request) in game.requests)
        return iter(game.answer(request))

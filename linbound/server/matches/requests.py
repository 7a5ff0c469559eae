"""Starting a match, fetching its replay, and passing each game the requests that it brings."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain
from typing import Any

from linbound.game import Encoded, RoomGame
from linbound.game.setup import RulesGame
from linbound.server.accounts.notices import require_voice
from linbound.server.backend import Backend
from linbound.server.matches.matches import Matches
from linbound.server.rooms.room import Member
from linbound.server.rooms.rooms import Rooms
from linbound.server.sessions.connection import Connection
from linbound.server.sessions.dispatch import Dispatcher, handler
from linbound.server.sessions.logins import Player
from linbound.store import careers, replays
from linbound.wire.codes import Refusal, Status
from linbound.wire.envelope import RawMessage
from linbound.wire.event import Event, base64_pieces
from linbound.wire.game_events import GameInfo
from linbound.wire.lobby_events import MatchAccount, ReplayRow
from linbound.wire.request import SEATED, Request
from linbound.wire.requests.games import Act, ListGames
from linbound.wire.requests.rooms import FetchReplay, ListMatchAccounts, RefreshMatch, StartMatch

_MATCH_ID = re.compile("[0-9a-f]{1,64}")


class MatchHandlers:
    def __init__(
        self, backend: Backend, games: Mapping[str, RoomGame], rooms: Rooms, matches: Matches
    ) -> None:
        self._backend = backend
        self._games = games
        self._rooms = rooms
        self._matches = matches

    def add_games_to(self, dispatcher: Dispatcher) -> None:
        brought = [RulesGame.requests, *(game.requests for game in self._games.values())]
        for kind in set(chain(*brought)):
            dispatcher.add(kind, self._in_room if kind.states <= SEATED else self._ask_game)

    @handler
    def list_games(self, player: Player, request: ListGames) -> list[GameInfo]:
        return [_describe(name, game) for name, game in self._games.items()]

    @handler
    def start(self, player: Player, request: StartMatch) -> None:
        room = self._rooms.owned_by(player)
        room.require_ready()
        self._matches.spend_start(player)
        self._rooms.leave_out_gone(room)
        self._matches.start(room, player.connection)
        if player.connection.request is not None:
            raise Refusal(Status.SERVER_FAULT, "The match could not begin.")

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

    @handler
    async def list_accounts(self, player: Player, request: ListMatchAccounts) -> list[MatchAccount]:
        if not _MATCH_ID.fullmatch(request.match_id):
            return []
        people = await self._backend.transact(careers.people_in, request.match_id)
        return [MatchAccount(each.login, each.team) for each in people]

    def steer(self, connection: Connection, message: RawMessage, now: float) -> None:
        """Take an `Act` of ID 0. It has no answer, so one that comes too late is just dropped."""
        member = self._rooms.seat_of(connection.account_id)
        if member is None or not member.team or not self._games[member.room.game].tick_seconds:
            return
        if hosted := self._matches.in_room(member.room):
            lane = hosted.lane_of(member, connection)
            if lane.allowed.take(now) and lane.is_latest(message[1]):
                with suppress(Refusal):
                    request = Act.read(message[5])
                    self._respect_mute(member, request)
                    hosted.play(member, connection, request)

    def _in_room(self, player: Player, request: Request[Any]) -> None:
        member = self._rooms.member(player)
        room = self._rooms.owned_by(player) if request.owner_only else member.room
        game, connection = self._games[room.game], player.connection
        if type(request) not in game.requests:
            raise Refusal(Status.INVALID, "This room's game has no such request.")
        member.require_team()
        self._backend.require_running()
        self._respect_mute(member, request)
        if hosted := self._matches.in_room(room):
            if game.tick_seconds:
                if not hosted.lane_of(member, connection).allowed.take(connection.heard_at):
                    raise Refusal(Status.BUSY, "You are sending too fast.")
                connection.messages.give_back()
            hosted.play(member, connection, request)
            return
        for output in room.setup.change(request, member, room.members):
            room.announce(output, connection)
        self._rooms.fit_teams(room)
        room.changed()

    def _respect_mute(self, member: Member, request: Request[Any]) -> None:
        if member.player and member.player.mutes:
            game, hosted = self._games[member.room.game], self._matches.in_room(member.room)
            if game.is_speech(request, member.login, hosted.match if hosted else None):
                require_voice(member.player, self._backend.wall_time())

    def _ask_game(self, player: Player, request: Request[Any]) -> Iterator[Event | Encoded]:
        game = next(game for game in self._games.values() if type(request) in game.requests)
        member = self._rooms.seat_of(player.account.id)
        hosted = self._matches.in_room(member.room) if member else None
        match = hosted.match if hosted and self._games[hosted.room.game] is game else None
        return iter(game.answer(request, match))


def _describe(name: str, game: RoomGame) -> GameInfo:
    seats, tick_ms = game.seats, round((game.tick_seconds or 0) * 1000)
    return GameInfo(
        name, game.title, seats[0], seats[-1], game.rated, game.computers, tick_ms, game.open
    )

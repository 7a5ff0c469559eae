"""Statistics, match history and leaderboards."""

from collections.abc import Callable
from math import ceil
from typing import TypeVar

from sqlalchemy import Connection as Transaction

from linbound.server.accounts.credentials import find_account
from linbound.server.backend import Backend
from linbound.server.sessions.dispatch import handler
from linbound.server.sessions.logins import Player
from linbound.store import careers
from linbound.store.accounts import Account
from linbound.store.identity.levels import level_for, progress_in_level
from linbound.store.identity.names import name_key
from linbound.store.ranks import Board
from linbound.wire.community_events import Role
from linbound.wire.event import Event
from linbound.wire.progress_events import (
    CAREER_FIGURES,
    Career,
    Leader,
    MobileRecord,
    PastMatch,
    PastPlayer,
    Rank,
)
from linbound.wire.requests.progress import GetCareer, GetRank, ListHistory, ListLeaders

PAGE_SIZE = 20
ROLES_LISTED = 20

T = TypeVar("T")


class RecordHandlers:
    def __init__(self, backend: Backend) -> None:
        self._transact = backend.transact
        self._now = backend.wall_time

    @handler
    async def get_career(self, player: Player, request: GetCareer) -> list[Event]:
        game = request.game
        account, roles = await self._look_up(request.login or player.login, careers.totals, game)
        career = Career(
            account.login,
            level_for(account.points),
            account.points,
            *progress_in_level(account.points),
            account.rating_in(game),
            account.skill_in(game) is not None,
            **_add_up(roles),
        )
        listed = [each for each in roles if each.role][:ROLES_LISTED]
        return [career, *(MobileRecord(each.role, **_add_up([each])) for each in listed)]

    @handler
    async def list_history(self, player: Player, request: ListHistory) -> list[PastMatch]:
        """A match's ID opens its replay, so a private one's is for its players and moderators."""
        reader_id, is_moderator = player.account.id, player.role is not Role.PLAYER

        def read(transaction: Transaction, account: Account) -> list[PastMatch]:
            first = request.page * PAGE_SIZE
            matches = careers.history(transaction, account, request.game, first, PAGE_SIZE)
            withheld = set()
            if not is_moderator:
                withheld = careers.withheld(transaction, (each for each, _ in matches), reader_id)
            return [_describe(*each, withheld) for each in matches]

        return (await self._look_up(request.login or player.login, read))[1]

    @handler
    async def list_leaders(self, player: Player, request: ListLeaders) -> list[Leader]:
        game, board, first = request.game, Board[request.board.upper()], request.page * PAGE_SIZE
        leaders = await self._transact(careers.leaders, game, board, first, PAGE_SIZE, self._now())
        return [_leader(place, account, game) for place, account in leaders]

    @handler
    async def get_rank(self, player: Player, request: GetRank) -> Rank:
        game, board = request.game, Board[request.board.upper()]
        account, (place, players) = await self._look_up(
            request.login or player.login, careers.standing, game, board
        )
        return Rank(
            account.login,
            request.board,
            rank=place.rank if place else 0,
            score=account.rating_in(game) if board is Board.RATING else account.points_in(game),
            page=place.position // PAGE_SIZE if place else 0,
            players=players,
            pages=ceil(players / PAGE_SIZE),
        )

    async def _look_up(
        self, login: str, read: Callable[..., T], *args: object
    ) -> tuple[Account, T]:
        key, now = name_key(login) or "", self._now()

        def find_and_read(transaction: Transaction) -> tuple[Account, T]:
            account = find_account(transaction, key, now)
            return account, read(transaction, account, *args)

        return await self._transact(find_and_read)


def _leader(place: int, account: Account, game: str) -> Leader:
    record, scores = account.record_in(game), (account.rating_in(game), account.points_in(game))
    level, counts = level_for(account.points), (record.wins, record.games)
    return Leader(place, account.login, level, *scores, *counts, account.is_program)


def _add_up(roles: list[careers.Totals]) -> dict[str, int]:
    return {
        "games": sum(each.games for each in roles),
        "wins": sum(each.wins for each in roles),
        "desertions": sum(each.desertions for each in roles),
        **{name: sum(each.figures.get(name, 0) for each in roles) for name in CAREER_FIGURES},
    }


def _describe(
    played: careers.Played, players: list[careers.MatchPlayer], withheld: set[str]
) -> PastMatch:
    return PastMatch(
        "" if played.match_id in withheld else played.match_id,
        int(played.finished_at),
        played.map,
        played.mode,
        played.team,
        played.role,
        played.won,
        played.deserted,
        played.figures.get("damage", 0),
        played.figures.get("kills", 0),
        played.gold,
        played.points,
        played.rating or 0,
        played.paid_percent,
        played.rating is not None,
        tuple(
            PastPlayer(
                each.login, each.team, each.won, each.figures.get("damage", 0), each.computer
            )
            for each in players
        ),
    )

"""Statistics, match history and leaderboards."""

from collections.abc import Callable
from math import ceil
from typing import TYPE_CHECKING, Annotated, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection as Transaction

from linbound.lobby.players import Player
from linbound.lobby.requests import LOGGED_IN, request
from linbound.store import accounts, careers
from linbound.store.accounts import Account
from linbound.store.identity.levels import level_for, progress_in_level
from linbound.store.identity.names import name_key
from linbound.store.ranks import Board
from linbound.wire.codes import DEFAULT_GAME, Code, Refusal, Status
from linbound.wire.community_events import Role
from linbound.wire.fields import number, one_of
from linbound.wire.progress_events import Career, Leader, MobileRecord, PastMatch, PastPlayer, Rank

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

PAGE_SIZE = 20
MOBILES_LISTED = 20
_FIGURES = "damage", "kills", "deaths", "shots", "hits"

P = ParamSpec("P")
T = TypeVar("T")
Page = Annotated[int, number(0, 2**32)]
BoardName = Annotated[str, one_of(*(board.name.lower() for board in Board))]


@request(Code.STATISTICS, LOGGED_IN)
async def statistics(lobby: "Lobby", player: Player, login: str = "") -> None:
    """List an account's level and totals, then its totals with each mobile."""
    game = DEFAULT_GAME
    account, roles = await _look_up(lobby, login or player.login, careers.totals, game)
    career = Career(
        account.login,
        level_for(account.points),
        account.points,
        *progress_in_level(account.points),
        account.rating_in(game),
        account.skill_in(game) is not None,
        **_add_up(roles),
    )
    player.connection.send_row(career.encode())
    for totals in [each for each in roles if each.role][:MOBILES_LISTED]:
        player.connection.send_row(MobileRecord(totals.role, **_add_up([totals])).encode())


@request(Code.HISTORY, LOGGED_IN)
async def history(lobby: "Lobby", player: Player, login: str = "", page: Page = 0) -> None:
    """List an account's matches, newest first.

    A match's ID opens its replay, so only its players and moderators get that of a private one.
    """
    reader_id, is_moderator = player.account.id, player.ties.role is not Role.PLAYER

    def read(transaction: Transaction, account: Account) -> list[PastMatch]:
        matches = careers.history(transaction, account, DEFAULT_GAME, page * PAGE_SIZE, PAGE_SIZE)
        withheld = set()
        if not is_moderator:
            withheld = careers.withheld(transaction, (played for played, _ in matches), reader_id)
        return [_describe(*each, withheld) for each in matches]

    _, rows = await _look_up(lobby, login or player.login, read)
    for row in rows:
        player.connection.send_row(row.encode())


@request(Code.LEADERBOARD, LOGGED_IN)
async def leaderboard(
    lobby: "Lobby", player: Player, board: BoardName = "rating", page: Page = 0
) -> None:
    """List a page of a leaderboard."""
    game = DEFAULT_GAME
    leaders = await lobby.backend.transact(
        careers.leaders,
        game,
        Board[board.upper()],
        page * PAGE_SIZE,
        PAGE_SIZE,
        lobby.backend.wall_time(),
    )
    for place, each in leaders:
        level, record = level_for(each.points), each.record_in(game)
        rating, points = each.rating_in(game), each.points_in(game)
        row = Leader(place, each.login, level, rating, points, record.wins, record.games)
        player.connection.send_row(row.encode())


@request(Code.RANK, LOGGED_IN)
async def rank(
    lobby: "Lobby", player: Player, board: BoardName = "rating", login: str = ""
) -> None:
    """Tell where an account stands on a leaderboard."""
    game, which = DEFAULT_GAME, Board[board.upper()]
    account, (place, players) = await _look_up(
        lobby, login or player.login, careers.standing, game, which
    )
    answer = Rank(
        account.login,
        board,
        rank=place.rank if place else 0,
        score=account.rating_in(game) if which is Board.RATING else account.points_in(game),
        page=place.position // PAGE_SIZE if place else 0,
        players=players,
        pages=ceil(players / PAGE_SIZE),
    )
    player.connection.reply(answer.encode())


def _add_up(roles: list[careers.Totals]) -> dict[str, int]:
    return {
        "games": sum(each.games for each in roles),
        "wins": sum(each.wins for each in roles),
        "desertions": sum(each.desertions for each in roles),
        **{name: sum(each.figures.get(name, 0) for each in roles) for name in _FIGURES},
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


async def _look_up(
    lobby: "Lobby",
    login: str,
    read: Callable[Concatenate[Transaction, Account, P], T],
    *args: P.args,
    **kwargs: P.kwargs,
) -> tuple[Account, T]:
    key, now = name_key(login), lobby.backend.wall_time()

    def find_and_read(transaction: Transaction) -> tuple[Account, T]:
        account = accounts.find(transaction, key, now) if key else None
        if account is None:
            raise Refusal(Status.NOT_FOUND, "There is no such login.")
        return account, read(transaction, account, *args, **kwargs)

    return await lobby.backend.transact(find_and_read)

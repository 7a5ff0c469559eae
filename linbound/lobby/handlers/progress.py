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
from linbound.store.schema.progress import TALLIES
from linbound.wire.codes import Code, Refusal, Status
from linbound.wire.community_events import Role
from linbound.wire.fields import number, one_of
from linbound.wire.progress_events import Career, Leader, MobileRecord, PastMatch, PastPlayer, Rank

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby

PAGE_SIZE = 20
MOBILES_LISTED = 20

P = ParamSpec("P")
T = TypeVar("T")
Page = Annotated[int, number(0, 2**32)]
BoardName = Annotated[str, one_of(*(board.name.lower() for board in Board))]


@request(Code.STATISTICS, LOGGED_IN)
async def statistics(lobby: "Lobby", player: Player, login: str = "") -> None:
    """List an account's level and totals, then its totals with each mobile."""
    account, tallies = await _look_up(lobby, login or player.login, careers.tallies)
    career = Career(
        account.login,
        level_for(account.points),
        account.points,
        *progress_in_level(account.points),
        account.rating,
        account.skill is not None,
        **{name: sum(getattr(tally, name) for tally in tallies) for name in TALLIES},
    )
    player.connection.send_row(career.encode())
    for tally in [each for each in tallies if each.mobile][:MOBILES_LISTED]:
        player.connection.send_row(MobileRecord(*tally).encode())


@request(Code.HISTORY, LOGGED_IN)
async def history(lobby: "Lobby", player: Player, login: str = "", page: Page = 0) -> None:
    """List an account's matches, newest first.

    A match's ID opens its replay, so only its players and moderators get that of a private one.
    """
    reader_id, is_moderator = player.account.id, player.ties.role is not Role.PLAYER

    def read(transaction: Transaction, account: Account) -> list[PastMatch]:
        matches = careers.history(transaction, account, page * PAGE_SIZE, PAGE_SIZE)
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
    leaders = await lobby.backend.transact(
        careers.leaders,
        Board[board.upper()],
        page * PAGE_SIZE,
        PAGE_SIZE,
        lobby.backend.wall_time(),
    )
    for place, each in leaders:
        level = level_for(each.points)
        row = Leader(place, each.login, level, each.rating, each.points, each.wins, each.games)
        player.connection.send_row(row.encode())


@request(Code.RANK, LOGGED_IN)
async def rank(
    lobby: "Lobby", player: Player, board: BoardName = "rating", login: str = ""
) -> None:
    """Tell where an account stands on a leaderboard."""
    which = Board[board.upper()]
    account, (place, players) = await _look_up(
        lobby, login or player.login, careers.standing, which
    )
    answer = Rank(
        account.login,
        board,
        rank=place.rank if place else 0,
        score=account.rating if which is Board.RATING else account.points,
        page=place.position // PAGE_SIZE if place else 0,
        players=players,
        pages=ceil(players / PAGE_SIZE),
    )
    player.connection.reply(answer.encode())


def _describe(played: careers.Played, seats: list[careers.Seat], withheld: set[str]) -> PastMatch:
    fields = played._asdict() | {
        "match_id": "" if played.match_id in withheld else played.match_id,
        "finished_at": int(played.finished_at),
        "rating": played.rating or 0,
        "rated": played.rating is not None,
        "players": tuple(map(PastPlayer._make, seats)),
    }
    del fields["private"]
    return PastMatch(**fields)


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

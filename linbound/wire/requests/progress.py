"""The requests about careers, leaderboards and the shop.

An empty login means you, and an unknown one gets NOT_FOUND. A page has 20 rows, and one past the
end is empty.
"""

from typing import Annotated

from linbound.wire import progress_events as events
from linbound.wire.codes import DEFAULT_GAME, Code
from linbound.wire.fields import Flag, GameId, Page, one_of
from linbound.wire.request import Request

BoardName = Annotated[str, one_of("rating", "points")]


class GetCareer(Request[list[events.Career | events.MobileRecord]], code=Code.STATISTICS):
    """List an account's `Career`, then its totals with up to 20 mobiles, the most played first."""

    login: str = ""
    game: GameId = DEFAULT_GAME


class ListHistory(Request[list[events.PastMatch]], code=Code.HISTORY):
    """List an account's matches, newest first."""

    login: str = ""
    page: Page = 0
    game: GameId = DEFAULT_GAME


class ListLeaders(Request[list[events.Leader]], code=Code.LEADERBOARD):
    """List a page of a leaderboard."""

    board: BoardName = "rating"
    page: Page = 0
    game: GameId = DEFAULT_GAME


class GetRank(Request[events.Rank], code=Code.RANK):
    """Tell where an account stands on a leaderboard."""

    board: BoardName = "rating"
    login: str = ""
    game: GameId = DEFAULT_GAME


class ListCatalogue(Request[list[events.Offer]], code=Code.CATALOGUE):
    """List every item, 200 at most. It can change at a restart, or with a `reloaded` notice."""


class ListInventory(Request[list[events.Owned]], code=Code.INVENTORY):
    """List what you own. No message announces an expiry, so count the seconds down."""


class Buy(Request[events.Bought], code=Code.BUY):
    """Buy an item, or more time with it, without putting it on.

    An unknown item gets NOT_FOUND. It gets INVALID if you have too little gold, it is not sold for
    that period or you own it for good, and FULL if you own 200 items.
    """

    item: str
    period: Annotated[str, one_of("day", "week", "month", "year", "forever")]


class Sell(Request[events.Sold], code=Code.SELL):
    """Sell an item back. It gets NOT_FOUND unless you own it."""

    item: str


class Wear(Request[events.Outfit], code=Code.WORN):
    """Put on or take off an item, if one is named, and describe the outfit.

    It gets NOT_FOUND unless you own the item and it is in the catalogue.
    """

    item: str = ""
    on: Flag = 1

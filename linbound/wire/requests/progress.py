"""The requests about careers, leaderboards and the shop."""

from typing import Annotated

from linbound.wire.codes import Code
from linbound.wire.fields import Flag, Page, one_of
from linbound.wire.request import Request

BoardName = Annotated[str, one_of("rating", "points")]


class GetCareer(Request, code=Code.STATISTICS):
    """List an account's level and totals, then its totals with each mobile."""

    login: str = ""


class ListHistory(Request, code=Code.HISTORY):
    """List an account's matches, newest first."""

    login: str = ""
    page: Page = 0


class ListLeaders(Request, code=Code.LEADERBOARD):
    """List a page of a leaderboard."""

    board: BoardName = "rating"
    page: Page = 0


class GetRank(Request, code=Code.RANK):
    """Tell where an account stands on a leaderboard."""

    board: BoardName = "rating"
    login: str = ""


class ListCatalogue(Request, code=Code.CATALOGUE):
    """List every item."""


class ListInventory(Request, code=Code.INVENTORY):
    """List what the player owns."""


class Buy(Request, code=Code.BUY):
    """Buy an item, or more time with it."""

    item: str
    period: Annotated[str, one_of("day", "week", "month", "year", "forever")]


class Sell(Request, code=Code.SELL):
    """Sell an item back."""

    item: str


class Wear(Request, code=Code.WORN):
    """Put on or take off an item, if one is named, and describe the outfit."""

    item: str = ""
    on: Flag = 1

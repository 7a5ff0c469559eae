"""The client's methods for ratings, statistics and the shop."""

from linbound.client.session import Session
from linbound.wire.codes import Code
from linbound.wire.progress_events import (
    Bought,
    Career,
    Leader,
    MobileRecord,
    Offer,
    Outfit,
    Owned,
    PastMatch,
    Rank,
    Sold,
)


class ProgressRequests(Session):
    """Part of Client. An empty login means oneself, and pages count from 0."""

    async def career(self, login: str = "") -> Career:
        """An account's level, rating and totals."""
        return (await self.request_rows(Career, Code.STATISTICS, login))[0]

    async def mobile_records(self, login: str = "") -> list[MobileRecord]:
        """An account's totals with each mobile, the most played first."""
        return await self.request_rows(MobileRecord, Code.STATISTICS, login)

    async def history(self, login: str = "", page: int = 0) -> list[PastMatch]:
        """A page of an account's matches, newest first."""
        return await self.request_rows(PastMatch, Code.HISTORY, login, page)

    async def leaderboard(self, board: str = "rating", page: int = 0) -> list[Leader]:
        """A page of the leaderboard by `rating` or by `points`."""
        return await self.request_rows(Leader, Code.LEADERBOARD, board, page)

    async def rank(self, board: str = "rating", login: str = "") -> Rank:
        """Where an account stands on a leaderboard."""
        return await self.request_event(Rank, Code.RANK, board, login)

    async def catalogue(self) -> list[Offer]:
        """Every item in the shop."""
        return await self.request_rows(Offer, Code.CATALOGUE)

    async def inventory(self) -> list[Owned]:
        """What one owns."""
        return await self.request_rows(Owned, Code.INVENTORY)

    async def buy(self, item: str, period: str) -> Bought:
        """Buy an item, or more time with it, for a `day`, `week`, `month`, `year` or `forever`."""
        return await self.request_event(Bought, Code.BUY, item, period)

    async def sell(self, item: str) -> Sold:
        """Sell an item back, at a loss."""
        return await self.request_event(Sold, Code.SELL, item)

    async def wear(self, item: str) -> Outfit:
        """Put on an item that one owns, in place of whatever has its slot."""
        return await self.request_event(Outfit, Code.WORN, item, 1)

    async def take_off(self, item: str) -> Outfit:
        """Stop wearing an item."""
        return await self.request_event(Outfit, Code.WORN, item, 0)

    async def outfit(self) -> Outfit:
        """What one wears, and its effects."""
        return await self.request_event(Outfit, Code.WORN)

"""What buying does to a holding, and what selling it brings."""

from linbound.store.holdings import Holding
from linbound.store.tickets import DAY

PERIODS = {"day": DAY, "week": 7 * DAY, "month": 30 * DAY, "year": 365 * DAY, "forever": None}
RESALE_PERCENT = 50


def extended(held: Holding | None, item: str, period: str, price: int, now: float) -> Holding:
    """The holding after a purchase. Nothing can be added to one that lasts for good."""
    seconds, start, paid = PERIODS[period], now, price
    if held is not None:
        assert held.expires_at is not None
        start, paid = held.expires_at, price + _unused(held, now)
    return Holding(item, paid, now, None if seconds is None else start + seconds)


def resale(held: Holding, now: float) -> int:
    """A share of what was really paid, so that no change of prices makes a sale a profit."""
    return _unused(held, now) * RESALE_PERCENT // 100


def _unused(held: Holding, now: float) -> int:
    if held.expires_at is None:
        return held.paid
    # The wall clock may have been set back.
    return int(held.paid * min(1, (held.expires_at - now) / (held.expires_at - held.since)))

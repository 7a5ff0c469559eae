"""Each trade is one transaction, which locks the account first and may raise Refusal."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection

from linbound.server.shop.catalogue import MAX_ITEMS, PERIODS, Item
from linbound.store import accounts, holdings
from linbound.store.accounts import Account, Worn
from linbound.store.holdings import Holding
from linbound.wire.codes import Refusal, Status

RESALE_PERCENT = 50


class Receipt(NamedTuple):
    """The account after a trade, the gold that changed hands, and what was traded."""

    account: Account
    gold: int
    holding: Holding


def buy(connection: Connection, account_id: int, item: Item, period: str, now: float) -> Receipt:
    """Buy an item, or more time with it."""
    price = item.prices.get(period)
    if price is None:
        sold = f"sold only for: {', '.join(item.prices)}" if item.prices else "not for sale"
        raise Refusal(Status.INVALID, f"{item.name} is {sold}.")
    before, owned = _open(connection, account_id, now)
    held = owned.get(item.id)
    if held is not None and held.expires_at is None:
        raise Refusal(Status.INVALID, f"You own {item.name} for good already.")
    if held is None and len(owned) >= MAX_ITEMS:
        raise Refusal(Status.FULL, f"You own {MAX_ITEMS} items; sell one first.")
    if price > before.gold:
        raise Refusal(Status.INVALID, f"That costs {price} gold, and you have {before.gold}.")
    holding = owned[item.id] = _extended(held, item.id, period, price, now)
    holdings.put(connection, account_id, holding)
    holdings.note_deal(connection, account_id, item.id, period, -price, now)
    # What expired while it was worn stays off when it is bought again.
    worn = [each for each in before.worn if held or each.item != item.id]
    return Receipt(_close(connection, before, owned, worn, -price), price, holding)


def sell(connection: Connection, account_id: int, item_id: str, now: float) -> Receipt:
    """Sell an item back, whether or not the catalogue still has it."""
    before, owned = _open(connection, account_id, now)
    holding = owned.pop(item_id, None)
    if holding is None:
        raise Refusal(Status.NOT_FOUND, "You own no such item.")
    refund = resale(holding, now)
    holdings.remove(connection, account_id, item_id)
    holdings.note_deal(connection, account_id, item_id, "sale", refund, now)
    return Receipt(_close(connection, before, owned, before.worn, refund), refund, holding)


def wear(connection: Connection, account_id: int, item: Item, on: bool, now: float) -> Account:
    """Put an item on, in place of whatever has its slot, or take it off."""
    before, owned = _open(connection, account_id, now)
    if item.id not in owned:
        raise Refusal(Status.NOT_FOUND, f"You do not own {item.name}.")
    worn = [each for each in before.worn if each.item != item.id]
    if on:
        worn = [each for each in worn if each.slot != item.slot]
        worn.append(Worn(item.slot, item.id, owned[item.id].expires_at))
    return _close(connection, before, owned, worn)


def resale(held: Holding, now: float) -> int:
    """A share of what was really paid, so that no change of prices makes a sale a profit."""
    return _unused(held, now) * RESALE_PERCENT // 100


def _extended(held: Holding | None, item: str, period: str, price: int, now: float) -> Holding:
    """The holding after a purchase. Nothing can be added to one that lasts for good."""
    seconds, start, paid = PERIODS[period], now, price
    if held is not None:
        assert held.expires_at is not None
        start, paid = held.expires_at, price + _unused(held, now)
    return Holding(item, paid, now, None if seconds is None else start + seconds)


def _unused(held: Holding, now: float) -> int:
    if held.expires_at is None:
        return held.paid
    # The wall clock may have been set back.
    return int(held.paid * min(1, (held.expires_at - now) / (held.expires_at - held.since)))


def _open(
    connection: Connection, account_id: int, now: float
) -> tuple[Account, dict[str, Holding]]:
    account = accounts.lock(connection, [account_id], now).get(account_id)
    if account is None:
        raise Refusal(Status.NOT_FOUND, "Your account has been deleted.")
    return account, holdings.current(connection, account_id, now)


def _close(
    connection: Connection,
    before: Account,
    owned: dict[str, Holding],
    worn: Iterable[Worn],
    gold: int = 0,
) -> Account:
    outfit = tuple(
        each._replace(expires_at=owned[each.item].expires_at) for each in worn if each.item in owned
    )
    after = replace(before, gold=before.gold + gold, worn=outfit)
    accounts.save(connection, [before], [after])
    return after

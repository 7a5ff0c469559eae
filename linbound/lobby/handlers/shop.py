"""Browsing, buying, selling and wearing."""

from dataclasses import asdict
from math import ceil
from typing import TYPE_CHECKING, Annotated

from linbound.battle.bonuses import Bonuses
from linbound.lobby.players import Player
from linbound.lobby.requests import LOGGED_IN, request
from linbound.server.shop import trades, worth
from linbound.server.shop.catalogue import SLOTS, Item
from linbound.store import holdings
from linbound.store.holdings import Holding
from linbound.wire.codes import Code, Refusal, Status
from linbound.wire.fields import number, one_of
from linbound.wire.progress_events import Bought, ItemEffect, Offer, Outfit, Owned, Sold

if TYPE_CHECKING:
    from linbound.lobby.lobby import Lobby


@request(Code.CATALOGUE, LOGGED_IN)
def catalogue(lobby: "Lobby", player: Player) -> None:
    """List every item."""
    for item in lobby.shop.catalogue.values():
        prices = {period: item.prices.get(period, 0) for period in worth.PERIODS}
        effects = _effects(item.effects)
        row = Offer(item.id, item.name, item.slot, item.description, **prices, effects=effects)
        player.connection.send_row(row.encode())


@request(Code.INVENTORY, LOGGED_IN)
async def inventory(lobby: "Lobby", player: Player) -> None:
    """List what the player owns."""
    now = lobby.backend.wall_time()
    owned = await lobby.backend.transact(holdings.current, player.account.id, now)
    outfit = lobby.shop.outfit(player.account)
    for held in owned.values():
        item = lobby.shop.catalogue.get(held.item)
        name, slot = (item.name, item.slot) if item else (held.item, "")
        left, value = _seconds_left(held, now), worth.resale(held, now)
        row = Owned(held.item, name, slot, item in outfit, left, value)
        player.connection.send_row(row.encode())


@request(Code.BUY, LOGGED_IN)
async def buy(
    lobby: "Lobby", player: Player, item: str, period: Annotated[str, one_of(*worth.PERIODS)]
) -> None:
    """Buy an item, or more time with it."""
    now = lobby.backend.wall_time()
    account, price, held = await lobby.backend.transact(
        trades.buy, player.account.id, _item(lobby, item), period, now
    )
    lobby.keep_current(account)
    player.connection.reply(Bought(item, price, account.gold, _seconds_left(held, now)).encode())


@request(Code.SELL, LOGGED_IN)
async def sell(lobby: "Lobby", player: Player, item: str) -> None:
    """Sell an item back."""
    account, price, _ = await lobby.backend.transact(
        trades.sell, player.account.id, item, lobby.backend.wall_time()
    )
    lobby.keep_current(account)
    player.connection.reply(Sold(item, price, account.gold).encode())


@request(Code.WORN, LOGGED_IN)
async def wear(
    lobby: "Lobby", player: Player, item: str = "", on: Annotated[int, number(0, 1)] = 1
) -> None:
    """Put on or take off an item, if one is named, and describe the outfit."""
    account = player.account
    if item:
        account = await lobby.backend.transact(
            trades.wear, account.id, _item(lobby, item), bool(on), lobby.backend.wall_time()
        )
        lobby.keep_current(account)
    slots = dict.fromkeys(SLOTS, "") | {each.slot: each.id for each in lobby.shop.outfit(account)}
    caps = Bonuses(**lobby.balance.bonus_caps.model_dump())
    effects = _effects(lobby.shop.bonuses(account).within(caps))
    player.connection.reply(Outfit(**slots, effects=effects).encode())


def _item(lobby: "Lobby", item_id: str) -> Item:
    if item_id not in lobby.shop.catalogue:
        raise Refusal(Status.NOT_FOUND, "The shop has no such item.")
    return lobby.shop.catalogue[item_id]


def _effects(bonuses: Bonuses) -> tuple[ItemEffect, ...]:
    return tuple(ItemEffect(name, amount) for name, amount in asdict(bonuses).items() if amount)


def _seconds_left(held: Holding, now: float) -> int:
    return 0 if held.expires_at is None else ceil(held.expires_at - now)

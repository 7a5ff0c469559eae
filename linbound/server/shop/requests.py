"""Browsing, buying, selling and wearing."""

from collections.abc import Callable, Mapping
from math import ceil

from linbound.server.backend import Backend
from linbound.server.sessions.dispatch import handler
from linbound.server.sessions.logins import Player
from linbound.server.shop import trades
from linbound.server.shop.catalogue import PERIODS, SLOTS, Item
from linbound.server.shop.outfits import Outfits
from linbound.server.signal import Signal
from linbound.store import holdings
from linbound.store.accounts import Account
from linbound.store.holdings import Holding
from linbound.wire.codes import Refusal, Status
from linbound.wire.progress_events import Bought, ItemEffect, Offer, Outfit, Owned, Sold
from linbound.wire.requests.progress import Buy, ListCatalogue, ListInventory, Sell, Wear


class ShopHandlers:
    def __init__(
        self,
        backend: Backend,
        outfits: Outfits,
        keep_current: Callable[[Account], None],
    ) -> None:
        self.on_dressed = Signal[[Player, str]]()
        self._transact = backend.transact
        self._now = backend.wall_time
        self._outfits = outfits
        self._keep_current = keep_current

    @handler
    def list_catalogue(self, player: Player, request: ListCatalogue) -> list[Offer]:
        return list(map(self._offer, self._outfits.catalogue.values()))

    @handler
    async def list_inventory(self, player: Player, request: ListInventory) -> list[Owned]:
        now, rows = self._now(), []
        owned = await self._transact(holdings.current, player.account.id, now)
        outfit = self._outfits.outfit(player.account)
        for held in owned.values():
            item = self._outfits.catalogue.get(held.item)
            name, slot = (item.name, item.slot) if item else (held.item, "")
            left, value = _seconds_left(held, now), trades.resale(held, now)
            rows.append(Owned(held.item, name, slot, item in outfit, left, value))
        return rows

    @handler
    async def buy(self, player: Player, request: Buy) -> Bought:
        item, now = self._item(request.item), self._now()
        account, price, held = await self._transact(
            trades.buy, player.account.id, item, request.period, now
        )
        self._keep_current(account)
        return Bought(item.id, price, account.gold, _seconds_left(held, now))

    @handler
    async def sell(self, player: Player, request: Sell) -> Sold:
        account, price, _ = await self._transact(
            trades.sell, player.account.id, request.item, self._now()
        )
        self._redress(player, account)
        return Sold(request.item, price, account.gold)

    @handler
    async def wear(self, player: Player, request: Wear) -> Outfit:
        account = player.account
        if request.item:
            item, on = self._item(request.item), bool(request.on)
            account = await self._transact(trades.wear, account.id, item, on, self._now())
            self._redress(player, account)
        worn = {each.slot: each.id for each in self._outfits.outfit(account)}
        capped = {
            name: max(-self._outfits.caps[name], min(amount, self._outfits.caps[name]))
            for name, amount in self._outfits.effects(account).items()
        }
        return Outfit(**dict.fromkeys(SLOTS, "") | worn, effects=self._effects(capped))

    def _redress(self, player: Player, account: Account) -> None:
        before, after = self._outfits.worn(player.account), self._outfits.worn(account)
        self._keep_current(account)
        if after != before:
            self.on_dressed(player, after)

    def _item(self, item_id: str) -> Item:
        if item_id not in self._outfits.catalogue:
            raise Refusal(Status.NOT_FOUND, "The shop has no such item.")
        return self._outfits.catalogue[item_id]

    def _offer(self, item: Item) -> Offer:
        prices = {period: item.prices.get(period, 0) for period in PERIODS}
        effects = self._effects(item.effects)
        return Offer(item.id, item.name, item.slot, item.description, **prices, effects=effects)

    def _effects(self, amounts: Mapping[str, int]) -> tuple[ItemEffect, ...]:
        return tuple(
            ItemEffect(name, amounts[name]) for name in self._outfits.caps if amounts.get(name)
        )


def _seconds_left(held: Holding, now: float) -> int:
    return 0 if held.expires_at is None else ceil(held.expires_at - now)

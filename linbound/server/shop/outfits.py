"""What worn items do for a player."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping

from linbound.game import RoomGame
from linbound.server.shop.catalogue import SLOTS, Item
from linbound.store.accounts import Account


class Outfits:
    """Works out what an account wears now, from the catalogue and the time."""

    def __init__(
        self,
        catalogue: Mapping[str, Item],
        games: Collection[RoomGame],
        wall_time: Callable[[], float],
    ) -> None:
        self._games = games
        self._wall_time = wall_time
        self.catalogue = catalogue

    @property
    def caps(self) -> dict[str, int]:
        """Every effect that an item may have, and how far it can go."""
        return {name: cap for game in self._games for name, cap in game.effect_caps.items()}

    def outfit(self, account: Account) -> list[Item]:
        """What is worn, without items that have expired, left the catalogue or changed slots."""
        now = self._wall_time()
        items = [
            item
            for slot, item_id, expires_at in account.worn
            if (item := self.catalogue.get(item_id))
            and item.slot == slot
            and (expires_at is None or expires_at > now)
        ]
        return sorted(items, key=lambda item: SLOTS.index(item.slot))

    def effects(self, account: Account) -> dict[str, int]:
        """The effects of the outfit, added up."""
        totals = Counter[str]()
        for item in self.outfit(account):
            totals.update(item.effects)
        return dict(totals)

    def worn(self, account: Account) -> str:
        """The `worn items` field of a 220."""
        return ",".join(item.id for item in self.outfit(account))

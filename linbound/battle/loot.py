"""Items that fall from the sky, and lie there until someone reaches them."""

from collections.abc import Sequence
from math import dist
from random import Random

from linbound.battle.balance import Balance
from linbound.battle.fighter import Fighter
from linbound.battle.spawns import landing_place, random_column
from linbound.battle.terrain import Point, Terrain
from linbound.wire.event import Event
from linbound.wire.match_events import Drop, Pickup

# What is picked up needs no slot, but a player's items must fit in a message.
MAX_CARRIED = 16


class Loot:
    """The items on the ground, by number."""

    def __init__(self, terrain: Terrain, items: Sequence[str], balance: Balance) -> None:
        self.lying: dict[int, Drop] = {}
        self.made = 0
        self._terrain = terrain
        self._items = items
        self._balance = balance

    def release(self, random: Random) -> list[Event]:
        """Let an item fall, if there is room for another and ground where it would land."""
        if not self._items or len(self.lying) >= self._balance.carrying.most_drops:
            return []
        place = landing_place(self._terrain, random_column(self._terrain, random), self._balance)
        if place is None:
            return []
        self.made += 1
        drop = Drop(random.choice(self._items), *place, self.made)
        self.lying[drop.number] = drop
        return [drop]

    def settle(self) -> list[Event]:
        """Let items whose ground is gone fall further, or off the map."""
        events: list[Event] = []
        for drop in list(self.lying.values()):
            floor = self._terrain.floor(drop.x, drop.y)
            if floor == self._terrain.height:
                events.append(self._remove(drop, ""))
            elif floor != drop.y:
                self.lying[drop.number] = Drop(drop.item, drop.x, floor, drop.number)
                events.append(self.lying[drop.number])
        return events

    def within_reach(self, trail: Sequence[Point]) -> list[Drop]:
        """The items that a mobile would take on its way through these positions."""
        reach = self._balance.carrying.reach
        return [
            drop
            for drop in self.lying.values()
            if any(dist(point, (drop.x, drop.y)) <= reach for point in trail)
        ]

    def collect(self, player: Fighter, trail: Sequence[Point]) -> list[Event]:
        """Give a player what lies along a trail."""
        taken = self.within_reach(trail)[: MAX_CARRIED - len(player.items)]
        player.items += [drop.item for drop in taken]
        return [self._remove(drop, player.login) for drop in taken]

    def _remove(self, drop: Drop, login: str) -> Pickup:
        del self.lying[drop.number]
        return Pickup(login, drop.item, drop.number)

"""Everything that is on the map, and how it changes between turns."""

from collections.abc import Sequence
from itertools import zip_longest
from random import Random

from linbound.battle.arsenal import allowed_items
from linbound.battle.balance import Balance
from linbound.battle.fighter import Fighter, enlist
from linbound.battle.loot import Loot
from linbound.battle.spawns import choose_spawns
from linbound.battle.targets import Gallery
from linbound.battle.terms import Combatant, MatchRules, RoomType
from linbound.battle.terrain import Mask, Terrain
from linbound.battle.weather import draw_columns, draw_wind
from linbound.wire.event import Event
from linbound.wire.match_events import Column, Crater, Weather


class Battlefield:
    """The ground, the sky, and the players, items and targets in between."""

    def __init__(
        self,
        mask: Mask,
        combatants: Sequence[Combatant],
        rules: MatchRules,
        balance: Balance,
        random: Random,
    ) -> None:
        self.balance = balance
        self.terrain = Terrain(mask)
        self.craters: list[Crater] = []
        self._random = random
        logins = _alternate_teams(combatants, random)
        spawns = dict(zip(logins, choose_spawns(mask, len(logins), random), strict=True))
        self.players = {
            each.login: enlist(each, spawns[each.login], rules, balance, random)
            for each in combatants
        }
        self.tie_order = [self.players[login] for login in _alternate_teams(combatants, random)]
        self.wind = draw_wind(balance.physics, random)
        self.columns: tuple[Column, ...] = ()
        self.loot = Loot(self.terrain, allowed_items(balance, rules.allowed_items), balance)
        targets = balance.room_types.targets if rules.type == RoomType.POINTS else 0
        team_size = len(combatants) // len({each.team for each in combatants})
        self.gallery = Gallery(self.terrain, targets, team_size, balance)
        self._restock()

    def living(self) -> list[Fighter]:
        """The players on the field, in the order that breaks ties of delay."""
        return [player for player in self.tie_order if player.alive]

    def dig(self, crater: Crater) -> None:
        """Remove ground."""
        self.terrain.carve(crater.x, crater.y, crater.radius)
        self.craters.append(crater)

    def advance(self, turns_played: int, items_fall: bool) -> list[Event]:
        """Change the wind and the weather, and let an item fall, each when its turn has come."""
        if not turns_played:
            return []
        balance, random = self.balance, self._random
        events: list[Event] = []
        if turns_played % balance.physics.turns_per_wind == 0:
            self.wind = draw_wind(balance.physics, random)
            self.gallery.retire_oldest()
            events.append(self.wind)
        if turns_played % balance.weather.turns_per_change == 0:
            self.columns = draw_columns(self.terrain.width, balance.weather, random)
            events.append(Weather(self.columns))
        if items_fall and turns_played % balance.carrying.turns_per_drop == 0:
            events += self.loot.release(random)
        self._restock()
        return events

    def hand_out_drops(self) -> list[Event]:
        """Give each item that lies by a mobile to its player."""
        if not self.loot.lying:
            return []
        return [
            event
            for player in self.living()
            for event in self.loot.collect(player, [player.position])
        ]

    def _restock(self) -> None:
        self.gallery.restock([player.position for player in self.living()], self._random)


def _alternate_teams(combatants: Sequence[Combatant], random: Random) -> list[str]:
    """The logins in a random order in which the teams take turns."""
    members: dict[str, list[str]] = {}
    for combatant in random.sample(combatants, len(combatants)):
        members.setdefault(combatant.team, []).append(combatant.login)
    return [login for rank in zip_longest(*members.values()) for login in rank if login is not None]

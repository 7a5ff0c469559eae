"""What follows a death: a life off the team's stock, and in some rooms a way back."""

from collections.abc import Sequence
from random import Random

from linbound.battle.battlefield import Battlefield
from linbound.battle.fighter import Comeback, Fighter
from linbound.battle.spawns import landing_place, nearest_landing_place, random_column
from linbound.battle.standings import Standings
from linbound.wire.codes import Refusal, Status
from linbound.wire.event import Event
from linbound.wire.match_events import Died, DroppedIn, Respawn


class Afterlife:
    """Looks after the dead of one match."""

    def __init__(self, field: Battlefield, standings: Standings, random: Random) -> None:
        self._field = field
        self._standings = standings
        self._random = random

    def receive(self, dead: Sequence[Fighter], draining: bool) -> list[Event]:
        """Count those who have just died together, and say when they will be back."""
        if not dead:
            return []
        field, standings = self._field, self._standings
        turns = min(field.balance.room_types.respawn_turns, len(field.players))
        events: list[Event] = []
        for player in dead:
            player.deaths += 1
            standings.count_death(player.team)
            events.append(Died(player.login))
            if standings.brings_back(draining) and not player.deserted:
                player.comeback = Comeback(random_column(field.terrain, self._random), turns)
        for player in field.players.values():
            if standings.is_out(player.team):
                events += self._retire(player, announced=player not in dead)
        return events if standings.over else events + self.describe(dead)

    def choose_column(self, player: Fighter, x: int) -> list[Event]:
        """Change where a player will drop in."""
        if player.comeback is None:
            raise Refusal(Status.INVALID, "You are not waiting to drop in.")
        if landing_place(self._field.terrain, x, self._field.balance) is None:
            raise Refusal(Status.INVALID, "There is no ground to land on there.")
        player.comeback = player.comeback._replace(x=x)
        return self.describe([player])

    def advance(self) -> list[Event]:
        """Count a turn off each wait. With nobody alive, the next player due does not wait."""
        waiting = {each: each.comeback for each in self._field.players.values() if each.comeback}
        events: list[Event] = []
        for player, (x, turns) in sorted(waiting.items(), key=lambda entry: entry[1].turns):
            if turns > 1 and self._field.living():
                player.comeback = Comeback(x, turns - 1)
                events += self.describe([player])
            else:
                events += self._drop_in(player, x)
        return events

    def call_off(self, player: Fighter) -> list[Event]:
        """End the wait of a player who will not be back after all."""
        comeback, player.comeback = player.comeback, None
        return [Respawn(player.login, comeback.x, 0)] if comeback else []

    def describe(self, players: Sequence[Fighter]) -> list[Event]:
        """Where and when those of the players who are waiting will drop in."""
        return [Respawn(each.login, *each.comeback) for each in players if each.comeback]

    def _retire(self, player: Fighter, announced: bool) -> list[Event]:
        if player.alive:
            player.perish()
            return [player.describe(), Died(player.login)]
        called_off = self.call_off(player)
        return called_off if announced else []

    def _drop_in(self, player: Fighter, x: int) -> list[Event]:
        field = self._field
        place = nearest_landing_place(field.terrain, x, field.balance)
        if place is None:
            return self.call_off(player)
        # Or the time spent dead would be paid back as a run of turns.
        player.delay = max(player.delay, min((each.delay for each in field.living()), default=0))
        player.position, player.comeback = place, None
        player.vehicle.life = player.vehicle.max_life
        player.recharge()
        return [DroppedIn(player.login, *place), player.describe()]

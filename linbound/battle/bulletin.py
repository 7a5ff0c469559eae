"""Describes the state of a match: all of it, or what has changed since it was last told."""

from linbound.battle.battlefield import Battlefield
from linbound.battle.fighter import Fighter
from linbound.battle.standings import Standings
from linbound.wire.event import Event
from linbound.wire.match_events import Died, Due, Targets, TurnOrder, Weather

_NO_TARGETS = Targets(())


class Bulletin:
    """Finds news by comparing with what it last told, so no rule has to announce its changes."""

    def __init__(self, field: Battlefield, standings: Standings) -> None:
        self._field = field
        self._standings = standings
        self._told = self._states()

    def everything(self) -> list[Event]:
        """The field as it is, for a client that knows only the map."""
        field, players = self._field, self._field.players.values()
        return [
            *field.craters,
            *(player.describe() for player in players),
            *(Died(player.login) for player in players if not player.alive),
            field.wind,
            *([Weather(field.columns)] if field.columns else []),
            *field.loot.lying.values(),
            *(state for state in self._states() if state != _NO_TARGETS),
        ]

    def news(self) -> list[Event]:
        """The mobiles' states, the targets and the score, where they have changed."""
        before, self._told = self._told, self._states()
        return [state for state, old in zip(self._told, before, strict=True) if state != old]

    def turn_order(self, current: Fighter) -> TurnOrder:
        """The living in the order of their delays, after the player whose turn is open."""
        queue = sorted(self._field.living(), key=lambda each: (each is not current, each.delay))
        return TurnOrder(tuple(Due(each.login, each.delay - current.delay) for each in queue))

    def _states(self) -> list[Event]:
        states: list[Event] = [each.describe_mobile() for each in self._field.players.values()]
        states.append(self._field.gallery.describe())
        if score := self._standings.describe():
            states.append(score)
        return states

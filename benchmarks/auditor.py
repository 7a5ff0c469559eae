"""Follows a match by its events alone, and checks that they add up."""

from collections import Counter
from collections.abc import Iterable

from linbound.battle.match import Battle
from linbound.battle.terrain import Terrain
from linbound.wire import match_events as told
from linbound.wire.envelope import MAX_CONTENT, join_fields
from linbound.wire.event import Event


class Discrepancy(AssertionError):
    """The events contradict each other, or the match."""


def _require(holds: object, what: str, event: object) -> None:
    if not holds:
        raise Discrepancy(f"{what}: {event}")


class Auditor:
    """Keeps what a client would, and books life, gold and items as they are announced."""

    def __init__(self, match: Battle) -> None:
        self._match = match
        self._terrain = Terrain(match.terrain.mask)
        self._positions: dict[str, told.Position] = {}
        self._states: dict[str, told.MobileState] = {}
        self._life: dict[str, int] = {}
        self._items: dict[str, Counter[str]] = {}
        self._drops: dict[int, told.Drop] = {}
        self._waiting: dict[str, told.Respawn] = {}
        self._dead: set[str] = set()
        self._latest: dict[type[Event], Event] = {}
        self._gold: Counter[str] = Counter()
        self._points: Counter[str] = Counter()

    def watch(self, events: Iterable[Event]) -> None:
        """Take in the events of one action, or raise Discrepancy."""
        for event in events:
            _require(len(join_fields(event.values())) <= MAX_CONTENT, "too long", event)
            self._latest[type(event)] = event
            self._book_life(event)
            self._book_items(event)
            self._book_rest(event)
            if isinstance(event, told.Turn):
                self._check_field(event)

    def close(self) -> None:
        """Check the results of the finished match."""
        results = list(map(self._match.outcome, self._match.players))
        _require(len({row.team for row in results if row.won}) <= 1, "two winners", results)
        for row in results:
            booked = self._gold[row.login], self._points[row.login]
            _require((row.gold, row.points) == booked, "pay that was not announced", row)

    def _book_life(self, event: Event) -> None:
        match event:
            case told.Hit():
                self._life[event.login] -= event.damage
                _require(self._life[event.login] >= 0, "more damage than life", event)
            case told.Healed():
                self._life[event.login] += event.life
            case told.Drained():
                self._life = {name: max(life - event.life, 0) for name, life in self._life.items()}
            case told.Switched():
                self._life[event.login] = self._states[event.login].reserve_life
            case told.DroppedIn():
                _require(self._waiting.pop(event.login, None), "an unannounced return", event)
                self._dead.remove(event.login)
                self._life[event.login] = self._states[event.login].max_life
            case told.Position():
                # A fall off the map, desertion and a team's defeat take all life without a blow.
                booked = self._life.get(event.login, event.life)
                _require(event.life in (booked, 0), "life unaccounted for", event)
                self._life[event.login] = event.life
                self._positions[event.login] = event
            case told.Died():
                _require(event.login not in self._dead, "a second death", event)
                self._dead.add(event.login)

    def _book_items(self, event: Event) -> None:
        match event:
            case told.Drop():
                self._drops[event.number] = event
            case told.Pickup():
                _require(self._drops.pop(event.number).item == event.item, "wrong item", event)
                if event.login:
                    self._items[event.login][event.item] += 1
            case told.ItemUsed():
                _require(self._items[event.login][event.item] > 0, "an item not had", event)
                self._items[event.login][event.item] -= 1
            case told.MobileState():
                booked = self._items.setdefault(event.login, Counter(event.items))
                _require(booked == Counter(event.items), "items unaccounted for", event)
                self._states[event.login] = event

    def _book_rest(self, event: Event) -> None:
        match event:
            case told.Crater():
                self._terrain.carve(event.x, event.y, event.radius)
            case told.Respawn(turns=0):
                del self._waiting[event.login]
            case told.Respawn():
                self._waiting[event.login] = event
            case told.Reward() | told.Penalty():
                _require(min(event.gold, event.points) >= 0, "a negative amount", event)
                sign = 1 if isinstance(event, told.Reward) else -1
                self._gold[event.login] += sign * event.gold
                self._points[event.login] += sign * event.points

    def _check_field(self, turn: told.Turn) -> None:
        _require(turn.login not in self._dead, "a dead player's turn", turn)
        for login, at in self._positions.items():
            _require(at.life == self._life[login], "a change of life not told", at)
            _require(at.life <= self._states[login].max_life, "too much life", at)
            _require((login in self._dead) == (at.life == 0), "neither alive nor dead", at)
            _require(not at.life or self._terrain.solid(at.x, at.y), "standing on air", at)
        known: list[Event] = [*self._positions.values(), *self._states.values()]
        known += [*self._drops.values(), *self._waiting.values(), *self._latest.values()]
        for event in self._match.snapshot(0):
            if not isinstance(event, told.Crater | told.Died):
                _require(event in known, "only a returning player is told", event)

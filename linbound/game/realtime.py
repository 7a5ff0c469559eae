"""A match of a `Game` that has `tick_seconds`."""

import json
from contextlib import suppress

from linbound.game.hosted import GameMatch, SavedGame
from linbound.game.match import CalledOff, Latest, Output, Plan
from linbound.game.rules import Action, Event, Refused, State, Tick, TimeUp
from linbound.game.table import (
    GameFault,
    Table,
    as_played,
    blaming_the_game,
    look,
    seated_after,
    stored,
)
from linbound.wire.game_events import split_view

_MOST_TICKS_LATE = 5
_RECORDING_SECONDS = 0.1
_REPEAT_SECONDS = 0.5
_REACTION_SECONDS = {"easy": 0.5, "normal": 0.2, "hard": 0.05}


class RealTimeMatch(GameMatch):
    """The state is changed in place, so any fault ends the match. Views go out with the ticks."""

    _live: State | None = None
    _tick_at = 0.0
    _time_limit: float | None = None
    _ticking = False

    def deadline(self) -> float:
        return self._tick_at + self._tick_seconds

    def go_on_from(self, saved: SavedGame, now: float) -> None:
        self._tick_at, time_up_at = now, saved.progress.time_up_at
        super().go_on_from(saved, now)
        if time_up_at is not None and self._time_limit is not None:
            self._progress.time_up_at = time_up_at

    @property
    def _tick_seconds(self) -> float:
        assert self._game.tick_seconds
        return self._game.tick_seconds

    def _state(self) -> str:
        with blaming_the_game():
            return self._table.state if self._live is None else stored(self._live)

    def _update(self, event: Event) -> bool:
        game, table = self._game, self._table
        if self._live is None:
            self._live = json.loads(table.state)
        try:
            with blaming_the_game():
                self._live = state = game.update(self._live, event, self._random)
                if not isinstance(state, dict):
                    raise TypeError("update must return the state, which is a dict")
                if isinstance(event, Action) and not game.is_over(state):
                    return False
                players = seated_after(table.players, event)
                self._table = Table(game, "", players, True, look(game, state, players))
        except GameFault as fault:
            raise CalledOff from fault
        return True

    def _time_passed(self, now: float) -> list[Output]:
        # After a long stall, the game slows down for a moment rather than jumping ahead.
        self._tick_at = max(self.deadline(), now - _MOST_TICKS_LATE * self._tick_seconds)
        self._require_interest(now)
        events: list[Event] = [*self._computers_moves(), Tick()]
        if (time_up_at := self._progress.time_up_at) is not None and now >= time_up_at:
            self._progress.time_up_at = None
            events.append(TimeUp())
        for event in events:
            with suppress(Refused):
                if not self._view.over:
                    self._update(event)
        self._ticking = True
        try:
            return self._changed(now)
        finally:
            self._ticking = False

    def _set_clock(self, now: float, afresh: bool) -> None:
        """Every tick is a change, so the time starts afresh only when the limit itself changes."""
        super()._set_clock(now, self._view.time_limit != self._time_limit)
        self._time_limit = self._view.time_limit

    def _next_plan(self) -> Plan | None:
        return None

    def _computers_moves(self) -> list[Action]:
        moves, view = [], self._view
        for each in self._progress.contestants:
            if each.strength and each.id in view.waiting:
                private, open_moves = view.players[each.id]
                if self._is_due(_REACTION_SECONDS[each.strength]):
                    with blaming_the_game():
                        seen = json.loads(view.visible), json.loads(private)
                        move = self._game.computer(*seen, open_moves, self._random)
                        moves.append(as_played(self._game, move, each.id))
        return moves

    def _is_due(self, every_seconds: float) -> bool:
        return self._progress.view_number % max(round(every_seconds / self._tick_seconds), 1) == 0

    def _announce(self, now: float) -> list[Output]:
        if self._view.over or not self._ticking:
            self._sent.clear()
            return super()._announce(now)
        if self._is_due(_REPEAT_SECONDS):  # Or one lost private view would stay out of date.
            self._sent.clear()
        number = self._progress.view_number
        own = {
            player.login: split_view("private", number, document)
            for player, document in self._new_private_documents()
        }
        public = split_view("public", number, self._public_document(now))
        return [Latest(public, own, recorded=self._is_due(_RECORDING_SECONDS))]

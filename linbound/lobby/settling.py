"""Turns a match that is over into what is stored, and what was stored into its 150."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from linbound.game import Result
from linbound.lobby.room import Room
from linbound.store.results import FinishedMatch, Payout
from linbound.wire.codes import DEFAULT_GAME
from linbound.wire.match_events import PlayerResult, Results
from linbound.wire.replay import Moment

if TYPE_CHECKING:
    from linbound.lobby.hosting import HostedMatch
    from linbound.lobby.lobby import Lobby


class Settlement:
    """Holds nothing that will change, so the database's thread may read it."""

    def __init__(self, lobby: "Lobby", room: Room, hosted: "HostedMatch", result: Result) -> None:
        self._recorder = lobby.recorder
        self._log, self._ended_ms = hosted.feed.log, hosted.feed.elapsed_ms
        self._keep_replay = lobby.settings.battle.replays and not self._log.too_long
        self._match = FinishedMatch(
            hosted.id,
            DEFAULT_GAME,
            room.settings.map,
            room.settings.type,
            lobby.backend.wall_time(),
            result,
            hosted.accounts,
            private=bool(room.password),
        )

    def record(self, announce: Callable[[Results], None]) -> None:
        """Store the result and the replay, and then call back."""
        self._recorder.record(
            self._match,
            lambda payouts: announce(self._as_paid(payouts)),
            self._replay if self._keep_replay else None,
        )

    def _replay(self, payouts: list[Payout]) -> bytes:
        return self._log.pack(Moment(self._ended_ms, self._as_paid(payouts)))

    def _as_paid(self, payouts: list[Payout]) -> Results:
        paid = {payout.login: (payout.gold, payout.points) for payout in payouts}
        rows = []
        for each in self._match.result.outcomes:
            # Computers and deleted accounts earn nothing.
            gold, points = paid.get(each.login, (0, 0))
            damage = each.figures["damage"]
            rows.append(PlayerResult(each.login, each.team, each.won, damage, gold, points))
        return Results(tuple(rows))

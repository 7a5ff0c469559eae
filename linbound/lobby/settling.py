"""Turns a match that is over into what is stored, and what was stored into its 150."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from linbound.battle.match import Match
from linbound.lobby.room import Room
from linbound.store.results import ComputerOutcome, FinishedMatch, Outcome, Payout
from linbound.wire.match_events import Results
from linbound.wire.replay import Moment

if TYPE_CHECKING:
    from linbound.lobby.hosting import HostedMatch
    from linbound.lobby.lobby import Lobby


class Settlement:
    """Holds nothing that will change, so the database's thread may read it."""

    def __init__(self, lobby: "Lobby", room: Room, hosted: "HostedMatch", rules: Match) -> None:
        self._recorder = lobby.recorder
        self._log, self._ended_ms = hosted.feed.log, hosted.feed.elapsed_ms
        self._keep_replay = lobby.settings.battle.replays and not self._log.too_long
        self._results = rules.results()
        self._accounts = {login: member.account_id for login, member in hosted.entrants.items()}
        tallies = rules.tallies()
        people, computers = [], []
        for login, team, won, damage, gold, points in self._results:
            account_id, tally = self._accounts[login], tallies[login]
            if account_id is None:
                computers.append(ComputerOutcome(login, team, won, damage))
            else:
                facts = tally._asdict() | {"skill": hosted.skills[login]}
                people.append(Outcome(account_id, team, won, gold=gold, points=points, **facts))
        settings, now = room.settings, lobby.backend.wall_time()
        self._match = FinishedMatch(
            hosted.id,
            settings.map,
            settings.type,
            now,
            tuple(people),
            tuple(computers),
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
        paid: dict[int | None, tuple[int, int]] = {
            payout.account_id: (payout.gold, payout.points) for payout in payouts
        }
        rows = []
        for result in self._results:
            # Computers and deleted accounts earn nothing.
            gold, points = paid.get(self._accounts[result.login], (0, 0))
            rows.append(result._replace(gold=gold, points=points))
        return Results(tuple(rows))

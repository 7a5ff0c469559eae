"""A tournament as clients see it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Self

from linbound.store.tournaments.pairings import Pairing
from linbound.store.tournaments.records import Tournament
from linbound.wire.tournament_events import PairingState, TournamentEntrant, TournamentPairing

Row = TournamentEntrant | TournamentPairing


@dataclass(frozen=True, slots=True)
class TournamentView:
    """Each row has the version in which it last changed, so that a follower gets only news."""

    tournament: Tournament
    rows: Sequence[tuple[int, Row]]

    @classmethod
    def of(cls, tournament: Tournament, before: "TournamentView | None") -> Self:
        """It takes milliseconds for a large tournament, so call it off the reactor."""
        version, earlier = tournament.header.version, iter(before.rows if before else ())
        rows = []
        latest: list[Row] = [*_entrants(tournament), *map(_pairing, tournament.pairings)]
        for row in latest:
            old = next(earlier, None)
            rows.append(old if old and old[1] == row else (version, row))
        return cls(tournament, rows)

    @property
    def version(self) -> int:
        return self.tournament.header.version

    def since(self, version: int) -> Iterator[Row]:
        rows = () if version == self.version else self.rows
        # A later version than ours is from a world that is ahead, or from before a restore.
        return (row for changed, row in rows if changed > version or version > self.version)


def _entrants(tournament: Tournament) -> Iterator[TournamentEntrant]:
    for each, (seed, score) in zip(
        tournament.entrants, tournament.standings().items(), strict=True
    ):
        entry = each.login, each.rating, each.checked_in, each.removed
        record = score.wins, score.draws, score.losses, score.points
        yield TournamentEntrant(seed, *entry, score.place, *record)


def _pairing(each: Pairing) -> TournamentPairing:
    until = ceil(each.due_at) if each.state == PairingState.CALLED else 0
    outcome = each.state, each.winner, each.decided_by, each.draws
    place = each.world, each.room
    return TournamentPairing(
        each.number, each.round, *each.seeds, *outcome, until, *place, each.match_id
    )

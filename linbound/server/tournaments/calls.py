"""The pairings that are to be played now, and what their players are told."""

from dataclasses import dataclass, field
from math import ceil

from linbound.server.rooms.room import NO_OWNER
from linbound.store.results import PairingKey
from linbound.store.tournaments.pairings import Pairing
from linbound.store.tournaments.records import Tournament
from linbound.wire.codes import DEFAULT_GAME
from linbound.wire.community_events import Notice, RoomInvitation
from linbound.wire.game_events import GameInvitation
from linbound.wire.tournament_events import Format

_LAST_ROUNDS = "final", "semi-final", "quarter-final"


@dataclass(slots=True, eq=False)
class Call:
    """One attempt at a pairing, as this world last read it."""

    key: PairingKey
    tournament: Tournament
    pairing: Pairing
    is_reporting: bool = False
    was_passed_over: bool = False
    """A review came while a report was on its way."""
    told: set[int] = field(default_factory=set)
    """The accounts that have had the notice since they logged in."""
    invited: dict[int, int] = field(default_factory=dict)
    """By account, the room on another world to which it was last invited."""
    seated_at: dict[int, float] = field(default_factory=dict)

    @property
    def seeds(self) -> dict[int, int]:
        """By account. Sides change after each draw, since one may have the first move."""
        seeds = self.pairing.seeds[:: -1 if self.pairing.draws % 2 else 1]
        return {self.tournament.entrants[seed - 1].account_id or -seed: seed for seed in seeds}

    @property
    def title(self) -> str:
        header, round = self.tournament.header, self.pairing.round
        to_come = self.tournament.pairings[-1].round - round
        is_named = header.format == Format.KNOCKOUT and to_come < len(_LAST_ROUNDS)
        return f"{header.name}, {_LAST_ROUNDS[to_come] if is_named else f'round {round}'}"

    def notice(self, account_id: int, now: float) -> Notice:
        [opponent] = (seed for each, seed in self.seeds.items() if each != account_id)
        again = " again" if self.pairing.draws else ""
        seconds = max(1, ceil(self.pairing.due_at - now))
        wait = f"{seconds} seconds" if seconds < 115 else f"{(seconds + 5) // 60} minutes"
        return notice(
            f"{self.title}: you play {self.tournament.name_of(opponent)}{again}."
            f" Be ready in your room within {wait}, or you forfeit."
        )

    def invitation(self) -> RoomInvitation | GameInvitation:
        """To the room, from any world but its own."""
        game, place = (
            self.tournament.header.game,
            (self.pairing.room, self.title, self.pairing.world),
        )
        if game == DEFAULT_GAME:
            return RoomInvitation(NO_OWNER, *place)
        return GameInvitation(NO_OWNER, *place, game)


def notice(sentence: str) -> Notice:
    return Notice("tournament", sentence, 0)

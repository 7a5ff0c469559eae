"""The client's methods for tournaments."""

from typing import NamedTuple

from linbound.client.session import ClientSession, only, sends
from linbound.wire.requests import tournaments
from linbound.wire.tournament_events import TournamentEntrant, TournamentInfo, TournamentPairing


class Tournament(NamedTuple):
    """A tournament at one moment. Entrants are by seed, and pairings by number."""

    info: TournamentInfo
    entrants: dict[int, TournamentEntrant]
    pairings: dict[int, TournamentPairing]


class TournamentRequests(ClientSession):
    """Tournaments. When you are called, the server seats you, and you only have to get ready."""

    list_tournaments = sends(tournaments.ListTournaments)
    enter_tournament = sends(tournaments.EnterTournament)
    check_in = sends(tournaments.CheckIn)
    withdraw = sends(tournaments.Withdraw)
    join_pairing = sends(tournaments.JoinPairing)
    create_tournament = sends(tournaments.CreateTournament)
    start_tournament = sends(tournaments.StartTournament)
    set_result = sends(tournaments.SetResult)
    cancel_tournament = sends(tournaments.CancelTournament)

    async def tournament(self, number: int, key: str = "") -> Tournament:
        """Get a tournament with all its entrants and pairings. With its key, it needs no login."""
        rows = await self.send(tournaments.ShowTournament(number, key=key))
        return Tournament(
            only(TournamentInfo, rows)[0],
            {each.seed: each for each in only(TournamentEntrant, rows)},
            {each.number: each for each in only(TournamentPairing, rows)},
        )

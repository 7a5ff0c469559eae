"""The requests about tournaments.

A referee is a moderator or an admin, and what is for referees gets FORBIDDEN from a player. An
unknown tournament, pairing or login gets NOT_FOUND, and a step out of its stage gets INVALID.
"""

from typing import Annotated, NamedTuple

from linbound.wire import tournament_events as events
from linbound.wire.codes import DEFAULT_GAME
from linbound.wire.fields import Flag, GameId, Hidden, number, one_of, text
from linbound.wire.request import ALWAYS, Request

NO_SHOW_SECONDS = 180

Number = Annotated[int, number(1, 2**31 - 1)]
TournamentRow = (
    events.TournamentInfo
    | events.TournamentVersion
    | events.TournamentEntrant
    | events.TournamentPairing
)


class NewTournament(NamedTuple):
    number: int


class ListTournaments(Request[list[events.TournamentInfo]], code=185):
    """List a page of 20 tournaments: those that are not over, and then the others, newest first."""

    page: Annotated[int, number(0, 10_000)] = 0


class ShowTournament(Request[list[TournamentRow]], code=186, states=ALWAYS):
    """Get a tournament, with the entrants and pairings that have changed since a version.

    To follow it, ask every second. Before a login, it gets FORBIDDEN without the right key.
    """

    tournament: Number
    since: Annotated[int, number(0, 2**31 - 1)] = 0
    key: Hidden = ""


class EnterTournament(Request[None], code=187):
    """Enter a tournament that is open. One that has no place left gets FULL.

    A referee may name a player, who is then also checked in, or is let back in after a removal.
    """

    tournament: Number
    login: str = ""


class CheckIn(Request[None], code=188):
    """Say that you are here to play, and enter if you have not.

    It gets INVALID while you are checked in to another tournament, and are not out of it.
    """

    tournament: Number


class Withdraw(Request[None], code=189):
    """Leave a tournament, and lose any pairings that are left. A referee may name an entrant."""

    tournament: Number
    login: str = ""


class JoinPairing(Request[None], code=190):
    """Be seated for your pairing without delay. It gets NOT_FOUND unless you have been called."""


class CreateTournament(Request[NewTournament], code=191):
    """As a referee, open a tournament. The options are the game's, as `name=value` with commas.

    A game that two cannot play for a win gets INVALID. While 20 are not over, it gets FULL.
    """

    name: Annotated[str, text(48)]
    game: GameId = DEFAULT_GAME
    format: Annotated[str, one_of(*events.Format)] = "knockout"
    no_show_seconds: Annotated[int, number(10, 3600)] = NO_SHOW_SECONDS
    options: Annotated[str, text(400)] = ""


class StartTournament(Request[None], code=192):
    """As a referee, seed those who have checked in, or `everyone`, and call the first round."""

    tournament: Number
    everyone: Flag = 0


class SetResult(Request[None], code=193):
    """As a referee, set or correct a pairing's result, or have it played again.

    Only a `win` names a winner, and only a round robin has a `draw`. If that would void later
    matches of a knockout which have begun, it gets INVALID unless `undo` is 1.
    """

    tournament: Number
    pairing: Number
    result: Annotated[str, one_of("win", "draw", "again")]
    winner: str = ""
    undo: Flag = 0


class CancelTournament(Request[None], code=194):
    """As a referee, end a tournament with no winner, and call off its matches."""

    tournament: Number

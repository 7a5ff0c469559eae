"""The menu on which players check in to tournaments, and see how they stand."""

from functools import partial

from rich.text import Text

from linbound.cli.play.page import Mistake
from linbound.cli.play.text import line
from linbound.cli.play.window import Window
from linbound.client import Client
from linbound.client.tournaments import Tournament
from linbound.wire.tournament_events import (
    PairingState,
    Stage,
    TournamentEntrant,
    TournamentPairing,
)


async def open_tournaments(window: Window, client: Client, _: str) -> None:
    rows = [(each.name, each.stage, each.number) for each in await client.list_tournaments()]
    if not rows:
        raise Mistake("There are no tournaments.")
    number = await window.choose("Tournaments", rows)
    tournament = await client.tournament(number)
    info, entrants = tournament.info, tournament.entrants.values()
    own = next((each for each in entrants if each.login == client.login and not each.removed), None)
    ways = []
    if info.stage == Stage.OPEN and not (own and own.checked_in):
        ways.append(("Check in", "you are seated when it is your turn", client.check_in))
    if own and info.stage in (Stage.OPEN, Stage.RUNNING):
        ways.append(("Withdraw", "and lose any matches that are left", client.withdraw))
    options = [(label, note, partial(send, number)) for label, note, send in ways]
    table = partial(window.show, info.name, _standings(tournament))
    others = [("Back", "", None), ("Players", "and how they stand", table)]
    in_order = [*others, *options] if own else [*options, *others]
    if chosen := await window.choose(info.name, in_order, *_describe(tournament)):
        await chosen()
        if chosen is not table:
            window.tell("Done.")


def _standings(tournament: Tournament) -> list[Text]:
    """In a knockout, those who are still in have no place yet, and come first."""

    def row(each: TournamentEntrant) -> Text:
        state = f"won {each.wins}, drew {each.draws}, lost {each.losses}"
        if not tournament.pairings:
            state = "checked in" if each.checked_in else "entered"
        name = each.login or "(deleted)"
        return line(f"{each.place or '':>3}  {name}: {state}" + ", withdrawn" * each.removed)

    in_order = sorted(tournament.entrants.values(), key=lambda each: each.place)
    return [*map(row, in_order)] or [line("Nobody has entered.")]


def _describe(tournament: Tournament) -> list[Text]:
    info, entrants, pairings = tournament

    def meeting(each: TournamentPairing) -> Text:
        players = f"{entrants[each.first].login} v {entrants[each.second].login}"
        return line(f"Round {each.round}: {players}" + f", room {each.room}" * bool(each.room))

    live = (PairingState.CALLED, PairingState.PLAYING)
    summary = f"{info.game}, {info.format}, {info.entrants} entered, {info.stage}."
    return [
        line(f"{summary} {info.winner} has won." if info.winner else summary),
        *(meeting(each) for each in pairings.values() if each.state in live),
    ]

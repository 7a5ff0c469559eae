"""Moves tournaments on, from the results of matches and from what worlds report of their calls."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, update

from linbound.store.results import FinishedMatch, PairingKey
from linbound.store.schema.tournaments import entrants, tournaments
from linbound.store.tournaments import news, records
from linbound.store.tournaments.news import TournamentNews
from linbound.store.tournaments.pairings import Pairing, advance
from linbound.store.tournaments.records import Header, Tournament
from linbound.wire.codes import Refusal
from linbound.wire.tournament_events import NOBODY, DecidedBy, PairingState, Stage


class Held(NamedTuple):
    """A world takes a call from the world `seen`, or keeps it, or with no name gives it up."""

    key: PairingKey
    seen: str
    world: str
    room: int = 0
    playing: bool = False


class NoShow(NamedTuple):
    """Time is up for a call that the world `seen` holds."""

    key: PairingKey
    seen: str
    winner: int


class Unfinished(NamedTuple):
    """A call's match is no more. Unless it left a result, the players are called again."""

    key: PairingKey
    seen: str


Report = Held | NoShow | Unfinished


def record(connection: Connection, key: PairingKey, match: FinishedMatch) -> None:
    """Give a pairing its match's result, in the transaction that stores it. Once is all.

    It reads one pairing only. The next `catch_up` draws the consequences of many results at once.
    """
    header = _change_if_running(connection, key.tournament)
    found = header and records.read_pairings(connection, key.tournament, [key.number])
    if not header or not found or not _is_current(pairing := found[0], key):
        return
    won = {match.accounts[each.login].id for each in match.result.outcomes if each.victorious}
    seeds = sorted(pairing.seeds)
    players = dict(zip(seeds, records.read_entrants(connection, header.id, seeds), strict=True))
    winners = [seed for seed, each in players.items() if each.account_id in won]
    pairing = pairing.played(header.format, winners[0] if len(winners) == 1 else NOBODY, match.id)
    records.save_pairings(connection, header.id, [pairing])
    if pairing.is_decided:
        first, second = (players[seed].login or records.DELETED for seed in pairing.seeds)
        news.add(connection, [records.decision(header, pairing, first, second)])


def apply(connection: Connection, reports: Sequence[Report], now: float) -> None:
    """Act on reports, but for those that something has overtaken."""
    in_order = sorted(reports, key=lambda each: each.key)
    for number, group in groupby(in_order, lambda each: each.key.tournament):
        if (header := _change_if_running(connection, number)) is None:
            continue
        own, changed = list(group), []
        found = records.read_pairings(connection, number, [each.key.number for each in own])
        by_number = {each.number: each for each in found}
        for report in own:
            pairing = by_number.get(report.key.number)
            if pairing and _is_current(pairing, report.key) and pairing.world == report.seen:
                changed.append(_after(report, pairing, now + header.no_show_seconds))
        records.save_pairings(connection, number, changed)
        if decided := [each for each in changed if each.is_decided]:
            named = Tournament(header, records.read_entrants(connection, number), ())
            news.add(connection, list(map(named.news_of, decided)))


def give_time(connection: Connection, world: str, now: float) -> None:
    """A world has started: nobody forfeits for the time that it was down."""
    running = select(tournaments.c.id).where(tournaments.c.stage == Stage.RUNNING.value)
    for number in sorted(connection.scalars(running)):
        due_at = now + records.change(connection, number).no_show_seconds
        pairings = records.read_pairings(connection, number)
        own = (each for each in pairings if each.is_live and each.world in ("", world))
        records.save_pairings(connection, number, (each._replace(due_at=due_at) for each in own))


def catch_up(
    connection: Connection, known: Mapping[int, int], now: float
) -> dict[int, Tournament | None]:
    """Advance what has changed, and return what differs from the `known` versions.

    That is of those and of all that are not over. One that is no longer stored is None.
    """
    wanted = records.IS_UNFINISHED | tournaments.c.id.in_(known)
    is_behind = records.IS_UNFINISHED & (tournaments.c.advanced != tournaments.c.version)
    query = select(tournaments.c.id, tournaments.c.version, is_behind)
    rows = connection.execute(query.where(wanted).order_by(tournaments.c.id)).all()
    changed: dict[int, Tournament | None] = dict.fromkeys(known.keys() - {row.id for row in rows})
    for number, version, must_advance in rows:
        if must_advance:
            changed[number] = move_on(connection, records.change(connection, number), now)
        elif version != known.get(number):
            changed[number] = records.read(connection, records.find(connection, number))
    return changed


def move_on(connection: Connection, header: Header, now: float) -> Tournament:
    """Draw all consequences in a locked tournament: removals, walkovers, calls and the winner."""
    records.set_header(connection, header.id, advanced=header.version)
    is_barred = entrants.c.id.in_(records.barred(header.id, now).correlate(None))
    if header.stage == Stage.OPEN:
        connection.execute(delete(entrants).where(is_barred))
    if header.stage != Stage.RUNNING:
        return records.read(connection, header)
    connection.execute(update(entrants).where(is_barred).values(removed=True))
    before = records.read(connection, header)
    due_at = now + header.no_show_seconds
    after = replace(
        before, pairings=advance(header.format, before.pairings, before.removed, due_at)
    )
    changed = [new for old, new in zip(before.pairings, after.pairings, strict=True) if old != new]
    records.save_pairings(connection, header.id, changed)
    walkovers = [each for each in changed if each.decided_by == DecidedBy.REMOVAL]
    news.add(connection, list(map(after.news_of, walkovers)))
    return _finish(connection, after) if all(each.is_decided for each in after.pairings) else after


def _finish(connection: Connection, tournament: Tournament) -> Tournament:
    first = {seed for seed, score in tournament.standings().items() if score.place == 1}
    header, winner = tournament.header, min(first - tournament.removed, default=NOBODY)
    if not any(each.winner or each.is_drawn for each in tournament.pairings):
        winner = NOBODY  # Nobody ever came.
    records.set_header(connection, header.id, stage=Stage.FINISHED, winner=winner)
    about = header.id, header.name, header.game
    news.add(connection, [TournamentNews("finished", *about, tournament.name_of(winner))])
    return replace(tournament, header=header._replace(stage=Stage.FINISHED, winner=winner))


def _change_if_running(connection: Connection, number: int) -> Header | None:
    try:
        header = records.change(connection, number)
    except Refusal:
        return None
    return header if header.stage == Stage.RUNNING else None


def _is_current(pairing: Pairing, key: PairingKey) -> bool:
    return pairing.is_live and pairing.attempt == key.attempt


def _after(report: Report, pairing: Pairing, new_due_at: float) -> Pairing:
    match report:
        case Held(_, seen, world, room, playing):
            is_taken_over = seen and world and seen != world
            return pairing._replace(
                state=PairingState.PLAYING if playing else PairingState.CALLED,
                due_at=new_due_at if is_taken_over else pairing.due_at,
                world=world,
                room=room,
            )
        case NoShow(winner=winner):
            return pairing.decided(winner, DecidedBy.NO_SHOW)
    return pairing.again()

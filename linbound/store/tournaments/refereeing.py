"""What a referee does to a tournament. Each act checks the actor's role, and is audited."""

from sqlalchemy import Connection, delete, func, insert, select

from linbound.store import accounts, authority, bulk, locks, people
from linbound.store.authority import Actor, Subject
from linbound.store.schema.tournaments import entrants, tournaments
from linbound.store.tournaments import news, progress, records
from linbound.store.tournaments.entries import require_free, require_stage
from linbound.store.tournaments.news import TournamentNews
from linbound.store.tournaments.pairings import Pairing, advance, draw_up
from linbound.store.tournaments.records import Header, Tournament
from linbound.wire.codes import Refusal, Status
from linbound.wire.requests.tournaments import CreateTournament, SetResult
from linbound.wire.tournament_events import NOBODY, DecidedBy, Format, Stage

MOST_UNFINISHED = 20
MOST_FINISHED = 500

_SEED = "UPDATE tournament_entrants SET seed = ?, rating = ?, checked_in = ? WHERE id = ?"


def create(
    connection: Connection, actor: Actor, terms: CreateTournament, key: str, now: float
) -> int:
    """Open a tournament, and forget the oldest of those that are over."""
    authority.rank_of(connection, actor)
    locks.take(connection, "tournaments")
    unfinished = select(func.count()).where(records.IS_UNFINISHED)
    if connection.execute(unfinished).scalar_one() >= MOST_UNFINISHED:
        raise Refusal(Status.FULL, f"There are {MOST_UNFINISHED} tournaments; end one first.")
    over = select(tournaments.c.id).where(~records.IS_UNFINISHED).order_by(tournaments.c.id.desc())
    oldest = over.offset(MOST_FINISHED).correlate(None)
    connection.execute(delete(tournaments).where(tournaments.c.id.in_(oldest)))
    row = {"key": key, "stage": Stage.OPEN, "winner": NOBODY, "version": 1, "advanced": 1}
    adding = insert(tournaments).values(**vars(terms), **row, created_at=now)
    number: int = connection.execute(adding.returning(tournaments.c.id)).scalar_one()
    news.add(connection, [TournamentNews("created", number, terms.name, terms.game)])
    _audit(connection, actor, "create tournament", number, now, terms.name)
    return number


def start(connection: Connection, actor: Actor, number: int, everyone: bool, now: float) -> None:
    """Seed by rating, and among equals by the order of entry. The others are left out."""
    header = _change(connection, actor, number, Stage.OPEN)
    entered = progress.move_on(connection, header, now).entrants
    playing = {each.account_id or 0: each for each in entered if everyone or each.checked_in}
    if len(playing) < 2:
        who = "have entered" if everyone else "have checked in"
        raise Refusal(Status.INVALID, f"It cannot start until two players {who}.")
    for account_id, each in playing.items():
        if not each.checked_in:
            require_free(connection, number, account_id, each.login)
    if not everyone:
        own = entrants.c.tournament_id == number
        connection.execute(delete(entrants).where(own, ~entrants.c.checked_in))
    owners = accounts.read(connection, playing, now)
    ratings = {
        each.id: owners[id_].rating_in(header.game) if id_ in owners else 0
        for id_, each in playing.items()
    }
    order = enumerate(sorted(ratings, key=lambda id_: (-ratings[id_], id_)), 1)
    bulk.execute(connection, _SEED, [(seed, ratings[id_], True, id_) for seed, id_ in order])
    records.save_pairings(connection, number, draw_up(header.format, len(playing)))
    records.set_header(connection, number, stage=Stage.RUNNING, advanced=0)
    news.add(connection, [TournamentNews("started", number, header.name, header.game)])
    _audit(connection, actor, "start tournament", number, now)


def cancel(connection: Connection, actor: Actor, number: int, now: float) -> None:
    header = _change(connection, actor, number, Stage.OPEN, Stage.RUNNING)
    live = [each for each in records.read_pairings(connection, number) if each.is_live]
    records.save_pairings(connection, number, (each.again() for each in live))
    records.set_header(connection, number, stage=Stage.CANCELLED)
    news.add(connection, [TournamentNews("cancelled", number, header.name, header.game)])
    _audit(connection, actor, "cancel tournament", number, now)


def set_result(connection: Connection, actor: Actor, order: SetResult, now: float) -> None:
    """A tournament that has finished is taken up again. What matches have paid stays paid."""
    header = _change(connection, actor, order.tournament, Stage.RUNNING, Stage.FINISHED)
    tournament = records.read(connection, header)
    if order.pairing > len(tournament.pairings):
        raise Refusal(Status.NOT_FOUND, "That tournament has no such pairing.")
    ruled = _ruled(connection, tournament, tournament.pairings[order.pairing - 1], order)
    if not order.undo and (lost := _voided(tournament, ruled)):
        which = f"pairing{'s' * (len(lost) > 1)} {', '.join(map(str, lost))}"
        raise Refusal(Status.INVALID, f"That would undo {which}, which began after it.")
    records.save_pairings(connection, header.id, [ruled])
    news.add(connection, [tournament.news_of(ruled)] if ruled.is_decided else [])
    records.set_header(connection, header.id, stage=Stage.RUNNING, winner=NOBODY)
    progress.move_on(connection, header._replace(stage=Stage.RUNNING, winner=NOBODY), now)
    outcome = f"seed {ruled.winner} wins" if ruled.winner else order.result
    _audit(connection, actor, "set result", header.id, now, f"pairing {ruled.number}, {outcome}")


def _ruled(
    connection: Connection, tournament: Tournament, pairing: Pairing, order: SetResult
) -> Pairing:
    if min(pairing.seeds) <= NOBODY:
        raise Refusal(Status.INVALID, "That pairing does not have two players.")
    if (order.result == "win") != bool(order.winner):
        raise Refusal(Status.INVALID, "Name a winner for a win, and for nothing else.")
    if order.result == "again":
        return pairing.again()
    if order.result == "draw":
        if tournament.header.format == Format.KNOCKOUT:
            raise Refusal(Status.INVALID, "A knockout has no draws; have it played again.")
        return pairing.decided(NOBODY, DecidedBy.REFEREE)
    seed = tournament.seed_of(people.named(connection, order.winner).id)
    if seed is None or seed not in pairing.seeds:
        first, second = map(tournament.name_of, pairing.seeds)
        raise Refusal(Status.INVALID, f"That pairing is between {first} and {second}.")
    return pairing.decided(seed, DecidedBy.REFEREE)


def _voided(tournament: Tournament, ruled: Pairing) -> list[int]:
    """The numbers of the pairings that have begun, and would get other players."""
    before = [ruled if each.number == ruled.number else each for each in tournament.pairings]
    after = advance(tournament.header.format, before, tournament.removed, due_at=0)
    pairs = zip(before, after, strict=True)
    return [old.number for old, new in pairs if old.has_begun and old.seeds != new.seeds]


def _change(connection: Connection, actor: Actor, number: int, *stages: Stage) -> Header:
    authority.rank_of(connection, actor)
    header = records.change(connection, number)
    require_stage(header, *stages)
    return header


def _audit(
    connection: Connection, actor: Actor, action: str, number: int, now: float, detail: str = ""
) -> None:
    authority.record(connection, actor, action, Subject(f"tournament {number}"), detail, now)

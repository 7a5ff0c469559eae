"""Reads and writes whole tournaments. Whoever changes one first takes its lock with `change`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, Select, and_, exists, func, or_, select, update

from linbound.store import bulk
from linbound.store.authority import paged
from linbound.store.schema import accounts, bans
from linbound.store.schema import tournaments as tables
from linbound.store.schema.tournaments import entrants, tournaments
from linbound.store.tournaments.news import TournamentNews
from linbound.store.tournaments.pairings import Pairing
from linbound.store.tournaments.standings import Score, standings
from linbound.wire.codes import Refusal, Status
from linbound.wire.tournament_events import Stage, TournamentInfo

IS_UNFINISHED = tournaments.c.stage.in_([Stage.OPEN.value, Stage.RUNNING.value])
DELETED = "(deleted)"


class Header(NamedTuple):
    """A row of `tournaments`."""

    id: int
    name: str
    game: str
    format: str
    options: str
    no_show_seconds: int
    key: str
    stage: str
    winner: int
    version: int


class Entrant(NamedTuple):
    """One whose account has been deleted has no `account_id`, and an empty login."""

    id: int
    account_id: int | None
    login: str
    rating: int
    checked_in: bool
    removed: bool


@dataclass(frozen=True, slots=True)
class Tournament:
    """Entrants are in the order of their seeds, and pairings in that of their numbers."""

    header: Header
    entrants: Sequence[Entrant]
    pairings: Sequence[Pairing]

    @property
    def removed(self) -> set[int]:
        return {seed for seed, each in enumerate(self.entrants, 1) if each.removed}

    def standings(self) -> dict[int, Score]:
        return standings(self.header.format, len(self.entrants), self.pairings, self.removed)

    def name_of(self, seed: int) -> str:
        """Empty for a seed that stands for nobody."""
        return (self.entrants[seed - 1].login or DELETED) if seed > 0 else ""

    def seed_of(self, account_id: int) -> int | None:
        seeds = (at for at, each in enumerate(self.entrants, 1) if each.account_id == account_id)
        return next(seeds, None)

    def info(self) -> TournamentInfo:
        return _info(self.header, len(self.entrants), self.name_of(self.header.winner))

    def news_of(self, pairing: Pairing) -> TournamentNews:
        first, second = map(self.name_of, pairing.seeds)
        return decision(self.header, pairing, first, second)


_HEADER = tournaments.c[Header._fields]
_ENTRANTS = (
    select(
        *entrants.c["id", "account_id"],
        func.coalesce(accounts.c.login, ""),
        *entrants.c["rating", "checked_in", "removed"],
    )
    .outerjoin_from(entrants, accounts)
    .order_by(entrants.c.seed, entrants.c.rating.desc(), entrants.c.id)
)
_PAIRINGS = select(*tables.pairings.c[Pairing._fields]).order_by(tables.pairings.c.number)
_SAVE_PAIRING = (
    f"INSERT INTO tournament_pairings (tournament_id, {', '.join(Pairing._fields)})"
    f" VALUES (?{', ?' * len(Pairing._fields)}) ON CONFLICT (tournament_id, number) DO UPDATE"
    f" SET {', '.join(f'{name} = excluded.{name}' for name in Pairing._fields[1:])}"
)


def find(connection: Connection, number: int) -> Header:
    """Return a tournament's header, or refuse."""
    row = connection.execute(select(*_HEADER).where(tournaments.c.id == number)).first()
    if row is None:
        raise Refusal(Status.NOT_FOUND, "There is no such tournament.")
    return Header(*row)


def change(connection: Connection, number: int) -> Header:
    """Like `find`, but lock the tournament and give it a new version."""
    raising = update(tournaments).values(version=tournaments.c.version + 1)
    connection.execute(raising.where(tournaments.c.id == number))
    return find(connection, number)


def touch(connection: Connection, account_id: int) -> None:
    """Have an account's tournaments looked at again: it is being renamed, banned or deleted."""
    entered = select(entrants.c.tournament_id).where(entrants.c.account_id == account_id)
    for number in sorted(connection.scalars(entered)):
        change(connection, number)


def read(connection: Connection, header: Header) -> Tournament:
    # Pairings come first. Another world may start it meanwhile, and none may lack its entrants.
    pairings = read_pairings(connection, header.id)
    return Tournament(header, read_entrants(connection, header.id), pairings)


def read_entrants(
    connection: Connection, number: int, seeds: Iterable[int] | None = None
) -> list[Entrant]:
    query = _ENTRANTS.where(entrants.c.tournament_id == number)
    if seeds is not None:
        query = query.where(entrants.c.seed.in_(seeds))
    return list(map(Entrant._make, connection.execute(query)))


def read_pairings(
    connection: Connection, number: int, only: Iterable[int] | None = None
) -> list[Pairing]:
    query = _PAIRINGS.where(tables.pairings.c.tournament_id == number)
    if only is not None:
        query = query.where(tables.pairings.c.number.in_(only))
    return list(map(Pairing._make, connection.execute(query)))


def save_pairings(connection: Connection, number: int, pairings: Iterable[Pairing]) -> None:
    bulk.execute(connection, _SAVE_PAIRING, [(number, *each) for each in pairings])


def set_header(connection: Connection, number: int, **values: object) -> None:
    connection.execute(update(tournaments).where(tournaments.c.id == number).values(values))


def barred(number: int, now: float) -> Select[int]:
    """The ids of the entrants whose accounts are deleted or banned."""
    in_force = or_(bans.c.expires_at.is_(None), bans.c.expires_at > now)
    is_banned = exists().where(bans.c.account_id == entrants.c.account_id, in_force)
    return select(entrants.c.id).where(
        entrants.c.tournament_id == number, entrants.c.account_id.is_(None) | is_banned
    )


def page(connection: Connection, index: int) -> list[TournamentInfo]:
    """Those that are not over come first, and then the newest."""
    own = entrants.c.tournament_id == tournaments.c.id
    count = select(func.count()).where(own).scalar_subquery()
    winner = (
        select(func.coalesce(accounts.c.login, DELETED))
        .outerjoin_from(entrants, accounts)
        .where(and_(own, entrants.c.seed == tournaments.c.winner, tournaments.c.winner > 0))
        .scalar_subquery()
    )
    query = select(count, winner, *_HEADER).order_by(IS_UNFINISHED.desc(), tournaments.c.id.desc())
    rows = connection.execute(paged(query, index))
    return [_info(Header(*rest), size, login or "") for size, login, *rest in rows]


def decision(header: Header, pairing: Pairing, first: str, second: str) -> TournamentNews:
    winner = {pairing.first: first, pairing.second: second}.get(pairing.winner, "")
    outcome = winner, pairing.round, (first, second), pairing.decided_by
    return TournamentNews("decided", header.id, header.name, header.game, *outcome)


def _info(header: Header, size: int, winner: str) -> TournamentInfo:
    number, name, game, format, options, seconds, _, stage, *_ = header
    return TournamentInfo(number, name, game, format, stage, size, seconds, winner, options)

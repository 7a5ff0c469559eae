"""Entering a tournament, checking in and leaving it."""

from sqlalchemy import Connection, delete, func, insert, select, update

from linbound.store import accounts, authority, people
from linbound.store.authority import Actor, Subject
from linbound.store.schema.tournaments import entrants, tournaments
from linbound.store.tournaments import records
from linbound.store.tournaments.records import Header
from linbound.wire.codes import Refusal, Status
from linbound.wire.tournament_events import Format, Stage

MOST_ENTRANTS: dict[str, int] = {Format.KNOCKOUT: 2048, Format.ROUND_ROBIN: 128}

_TOO_LATE: dict[str, str] = {
    Stage.OPEN: "That tournament has not begun.",
    Stage.RUNNING: "That tournament has begun.",
    Stage.FINISHED: "That tournament is over.",
    Stage.CANCELLED: "That tournament was cancelled.",
}


def require_stage(header: Header, *stages: Stage) -> None:
    if header.stage not in stages:
        raise Refusal(Status.INVALID, _TOO_LATE[header.stage])


def enter(connection: Connection, number: int, account_id: int, check_in: bool, now: float) -> None:
    """Enter an account, and perhaps check it in. Doing so again does no harm."""
    _enter(connection, number, account_id, check_in, now, may_return=False)


def enter_others(
    connection: Connection, actor: Actor, number: int, logins: list[str], now: float
) -> None:
    """As a referee, enter players and check them in, or undo their removal. It is all or none."""
    authority.rank_of(connection, actor)
    records.find(connection, number)
    for login in logins:
        try:
            person = people.named(connection, login)
        except Refusal as refusal:
            raise Refusal(refusal.status, f"There is no player called {login}.") from None
        _enter(connection, number, person.id, True, now, may_return=True)
        subject = Subject(person.login, person.id)
        authority.record(connection, actor, "enter", subject, f"tournament {number}", now)


def withdraw(connection: Connection, number: int, account_id: int) -> None:
    """After the start, the entrant's results stand and their other pairings are lost."""
    header = records.change(connection, number)
    require_stage(header, Stage.OPEN, Stage.RUNNING)
    own = entrants.c.tournament_id == number, entrants.c.account_id == account_id
    leaving = (
        delete(entrants) if header.stage == Stage.OPEN else update(entrants).values(removed=True)
    )
    if not connection.execute(leaving.where(*own)).rowcount:
        raise Refusal(Status.NOT_FOUND, "That player is not in the tournament.")


def remove(connection: Connection, actor: Actor, number: int, login: str, now: float) -> None:
    """As a referee, withdraw an entrant."""
    authority.rank_of(connection, actor)
    person = people.named(connection, login)
    withdraw(connection, number, person.id)
    subject = Subject(person.login, person.id)
    authority.record(connection, actor, "remove entrant", subject, f"tournament {number}", now)


def require_free(connection: Connection, number: int, account_id: int, login: str) -> None:
    """Refuse one whom another tournament may call too, since they could not play in both."""
    others = (
        select(tournaments.c.id)
        .join(entrants)
        .where(records.IS_UNFINISHED, tournaments.c.id != number)
        .where(entrants.c.account_id == account_id, entrants.c.checked_in, ~entrants.c.removed)
    )
    for other in connection.scalars(others).all():
        tournament = records.read(connection, records.find(connection, other))
        place = tournament.standings()[tournament.seed_of(account_id) or 0].place
        if not (place and tournament.header.format == Format.KNOCKOUT):
            raise Refusal(Status.INVALID, f"The player {login} is still in tournament {other}.")


def _enter(
    connection: Connection,
    number: int,
    account_id: int,
    check_in: bool,
    now: float,
    may_return: bool,
) -> None:
    account = accounts.lock(connection, [account_id], now).get(account_id)
    if account is None:
        raise Refusal(Status.NOT_FOUND, "There is no player of that name.")
    header = records.change(connection, number)
    here = entrants.c.tournament_id == number
    query = select(*entrants.c["id", "removed"]).where(here, entrants.c.account_id == account_id)
    entry = connection.execute(query).first()
    if not (may_return and entry and entry.removed and header.stage == Stage.RUNNING):
        require_stage(header, Stage.OPEN)
    if account.ban:
        raise Refusal(Status.INVALID, f"The player {account.login} is banned.")
    if check_in:
        require_free(connection, number, account_id, account.login)
    if entry is None:
        most = MOST_ENTRANTS[header.format]
        if connection.execute(select(func.count()).where(here)).scalar_one() >= most:
            raise Refusal(Status.FULL, f"That tournament is full, with {most:,} entrants.")
        row = {"tournament_id": number, "account_id": account_id, "seed": 0, "removed": False}
        rating = account.rating_in(header.game)
        connection.execute(insert(entrants), row | {"rating": rating, "checked_in": check_in})
    elif check_in:
        checking = update(entrants).values(checked_in=True, removed=False)
        connection.execute(checking.where(entrants.c.id == entry.id))

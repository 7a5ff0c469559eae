"""Players' complaints about each other, and the chat that goes with them."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, func, insert, select, update

from linbound.store import authority, people
from linbound.store.authority import Actor, Subject
from linbound.store.people import RANK, Person
from linbound.store.schema import accounts
from linbound.store.schema.community import report_lines, reports, staff
from linbound.wire.codes import Refusal, Status
from linbound.wire.community_events import ReportInfo, ReportLine

MAX_OPEN_PER_REPORTER = 10
DELETED_REPORTER = "#deleted"

_OPEN = reports.c.closed_at.is_(None)
_REPORTER = accounts.alias("reporter")
_REPORTS = (
    select(
        *reports.c["id", "created_at"],
        func.coalesce(_REPORTER.c.login, DELETED_REPORTER),
        accounts.c.login,
        _OPEN,
        reports.c.reason,
    )
    .join_from(reports, accounts, accounts.c.id == reports.c.account_id)
    .outerjoin(_REPORTER, _REPORTER.c.id == reports.c.reporter_id)
    .outerjoin(staff, staff.c.account_id == reports.c.account_id)
)


def vet(connection: Connection, reporter_id: int, login: str) -> Person:
    """Return the account with a login, or refuse as `file` would."""
    reported = people.named(connection, login)
    _require_fit(connection, reporter_id, reported)
    return reported


def file(
    connection: Connection,
    reporter_id: int,
    reported: Person,
    reason: str,
    lines: Sequence[ReportLine],
    now: float,
) -> tuple[int, list[int]]:
    """Open a report. Returns its number, and the accounts that may deal with it."""
    people.lock(connection, reporter_id)
    _require_fit(connection, reporter_id, reported)
    number = connection.execute(
        insert(reports)
        .values(account_id=reported.id, reporter_id=reporter_id, reason=reason, created_at=now)
        .returning(reports.c.id)
    ).scalar_one()
    rows = [
        {"position": position, "said_at": line.time, "scope": line.scope, "text": line.text}
        for position, line in enumerate(lines)
    ]
    if rows:
        connection.execute(insert(report_lines).values(report_id=number), rows)
    return number, authority.above(connection, reported.rank)


def waiting(connection: Connection, actor: Actor, page: int) -> list[ReportInfo]:
    """A page of the open reports about accounts below the actor's rank, oldest first."""
    query = _REPORTS.where(_OPEN, authority.rank_of(connection, actor) > RANK)
    rows = connection.execute(authority.paged(query.order_by(reports.c.id), page))
    return [_info(row) for row in rows]


def read(connection: Connection, actor: Actor, number: int) -> tuple[ReportInfo, list[ReportLine]]:
    """One report, open or closed, and its chat."""
    report = _find(connection, actor, number)
    rows = connection.execute(
        select(*report_lines.c["said_at", "scope", "text"])
        .where(report_lines.c.report_id == number)
        .order_by(report_lines.c.position)
    )
    return report, [ReportLine(int(time), scope, text) for time, scope, text in rows]


def close(connection: Connection, actor: Actor, number: int, note: str, now: float) -> None:
    """Mark a report as dealt with."""
    report = _find(connection, actor, number)
    closing = update(reports).where(reports.c.id == number, _OPEN).values(closed_at=now)
    reported_id = connection.scalar(closing.returning(reports.c.account_id))
    if reported_id is None:
        raise Refusal(Status.INVALID, "That report is closed already.")
    detail = f"{number}: {note}" if note else str(number)
    subject = Subject(report.login, reported_id)
    authority.record(connection, actor, "close report", subject, detail, now)


def _require_fit(connection: Connection, reporter_id: int, reported: Person) -> None:
    if reported.id == reporter_id:
        raise Refusal(Status.INVALID, "That is your own name.")
    waiting = connection.scalars(
        select(reports.c.account_id).where(reports.c.reporter_id == reporter_id, _OPEN)
    ).all()
    if reported.id in waiting:
        raise Refusal(Status.INVALID, "Your earlier report of that player is still waiting.")
    if len(waiting) >= MAX_OPEN_PER_REPORTER:
        raise Refusal(Status.FULL, "Too many of your reports are still waiting.")


def _find(connection: Connection, actor: Actor, number: int) -> ReportInfo:
    query = _REPORTS.where(reports.c.id == number, authority.rank_of(connection, actor) > RANK)
    found = connection.execute(query).first()
    if found is None:
        raise Refusal(Status.NOT_FOUND, "There is no such report.")
    return _info(found)


def _info(row: Row[*tuple[Any, ...]]) -> ReportInfo:
    number, created_at, *rest = row
    return ReportInfo(number, int(created_at), *rest)

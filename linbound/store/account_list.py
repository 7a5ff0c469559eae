"""The list of all accounts. A page starts from a name, so it costs the same wherever it lies."""

from sqlalchemy import Connection, exists, func, select

from linbound.store import authority, names
from linbound.store.authority import Actor
from linbound.store.identity.levels import level_for
from linbound.store.identity.names import fold, name_key, search_key
from linbound.store.people import RANK, ROLES
from linbound.store.schema import accounts, bans
from linbound.store.schema.community import last_seen, mutes, staff
from linbound.store.standing import in_force
from linbound.wire.community_events import Role
from linbound.wire.operator_events import AccountInfo

_LAST_CHARACTER = "\U0010ffff"


def page(
    connection: Connection, actor: Actor, search: str, after: str, now: float
) -> list[AccountInfo]:
    """The next accounts, by name, whose logins begin with `search`."""
    authority.rank_of(connection, actor, Role.ADMIN)
    start, passed, key = search_key(search), _key_of(connection, after), accounts.c.key
    banned, muted = (
        exists().where(table.c.account_id == accounts.c.id, in_force(table, now))
        for table in (bans, mutes)
    )
    query = (
        select(
            *accounts.c["login", "off_boards", "points", "created_at"],
            RANK.label("rank"),
            accounts.c.password_hash.is_(None).label("guest"),
            accounts.c.marked_by.is_not(None).label("program"),
            func.coalesce(last_seen.c.seen_at, 0).label("seen_at"),
            banned.label("banned"),
            muted.label("muted"),
        )
        .outerjoin_from(accounts, staff)
        .outerjoin(last_seen)
        # Of two lower bounds, SQLite might seek to the wrong one and scan from there.
        .where(key > passed if passed >= start else key >= start, key < start + _LAST_CHARACTER)
        .order_by(key)
        .limit(authority.PAGE_SIZE)
    )
    return [
        AccountInfo(
            row.login,
            ROLES[row.rank],
            row.guest,
            row.program,
            not row.off_boards,
            level_for(row.points),
            int(row.created_at),
            int(row.seen_at),
            row.banned,
            row.muted,
        )
        for row in connection.execute(query)
    ]


def _key_of(connection: Connection, login: str) -> str:
    """Where a login stands in the list, even if its account has gone since."""
    key = name_key(login)
    stored = connection.scalar(
        select(accounts.c.key).where(names.key_matches(accounts)), names.keys(key)
    )
    return stored or (fold(key) if key else search_key(login))
